"""How much one command reads. Labels are held in memory, unlike postings for extraction."""

import gzip
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..errors import SkillSpanError
from ..io.archives import HIGHEST_RATIO, RATIO_APPLIES_FROM
from ..io.files import InputFile
from ..records import MAX_CHARACTERS
from .rows import Labelled, Skipped

LARGEST_FILE = 500 * 10**6  # bytes, once unpacked; for a zip, of all its files
MOST_LINES = 3_000_000
MOST_POSTINGS, MOST_CHARACTERS, MOST_SPANS = 250_000, 50_000_000, 1_000_000
_CHUNK = 2**22


def check_size(file: InputFile, *, by_line: bool) -> None:
    """Reads through the file, which is far quicker than parsing it."""
    packed, size, lines = file.path.stat().st_size, 0, 0
    try:
        for chunk in _chunks(file.path):
            size, lines = size + len(chunk), lines + by_line * chunk.count(b"\n")
            if max(size, packed) > LARGEST_FILE:
                raise _too_much(file.name, f"{LARGEST_FILE // 10**6:,} MB")
            if size > max(RATIO_APPLIES_FROM, HIGHEST_RATIO * packed):
                raise _too_much(file.name, f"{HIGHEST_RATIO} times its packed size")
            if lines > MOST_LINES:
                raise _too_much(file.name, f"{MOST_LINES:,} lines")
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise SkillSpanError(f"{file.name} is damaged ({error}). Copy it again.") from error


@dataclass
class Tally:
    postings: int = 0
    characters: int = 0
    spans: int = 0

    def add(self, row: Labelled | Skipped, name: str) -> None:
        self.postings += 1
        if isinstance(row, Labelled):
            if len(row.text) > MAX_CHARACTERS:
                raise SkillSpanError(
                    f"{name}: {row.id} has over {MAX_CHARACTERS:,} characters. Split the text."
                )
            self.characters += len(row.text)
            self.spans += len(row.marks)
        for count, most, unit in (
            (self.postings, MOST_POSTINGS, "postings"),
            (self.characters, MOST_CHARACTERS, "characters"),
            (self.spans, MOST_SPANS, "spans"),
        ):
            if count > most:
                raise _too_much(name, f"{most:,} {unit} in one command")


def _chunks(path: Path) -> Iterator[bytes]:
    suffix = path.suffix.lower()
    with gzip.open(path) if suffix == ".gz" else path.open("rb") as file:
        chunks = iter(partial(file.read, _CHUNK), b"")
        if suffix != ".spacy":
            yield from chunks
            return
        inflater = zlib.decompressobj()
        for chunk in chunks:
            while chunk and not inflater.eof:
                yield inflater.decompress(chunk, _CHUNK)
                chunk = inflater.unconsumed_tail


def _too_much(name: str, limit: str) -> SkillSpanError:
    return SkillSpanError(f"{name} goes over the limit for labels of {limit}. Give a part of it.")
