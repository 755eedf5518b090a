"""Input files: which there are, their formats, and their text."""

import gzip
import hashlib
import io
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from ..errors import SkillSpanError

FORMATS = {
    **{name: name for name in ("csv", "tsv", "xlsx", "parquet", "json", "jsonl", "txt", "html")},
    "xlsm": "xlsx",
    "ndjson": "jsonl",
    "md": "txt",
    "markdown": "txt",
    "text": "txt",
    "htm": "html",
    **dict.fromkeys(("xml", "rss", "atom"), "xml"),
    "pdf": "pdf",
    "docx": "docx",
}
LONGEST_ROW = 50_000_000  # characters in a line, a cell, or a JSON value that is read whole
_MOST_BLANK_LINES = 1_100_000  # more than a sheet of Excel can hold
_SPARK_MARKER = re.compile(r"_SUCCESS|_(?:common_)?metadata|_(?:started|committed)_\d+")
Notify = Callable[[str], None]


class LeftOut(str):
    """A notice that names a part of the input that was not read."""


def ignore(message: str) -> None:
    """For a caller that wants no notices."""


@dataclass(frozen=True)
class InputFile:
    path: Path
    name: str  # what ids and messages call it
    format: str
    encoding: str = "utf-8"

    @contextmanager
    def open(self) -> Iterator[IO[str]]:
        encoding = "utf-8-sig" if self.encoding.lower() in ("utf-8", "utf8") else self.encoding
        try:
            with self.open_bytes() as content, io.TextIOWrapper(content, encoding) as file:
                yield file
        except UnicodeError as error:
            raise SkillSpanError(
                f"{self.name} is not {self.encoding} text. Name its encoding with --encoding: "
                "files from Excel or Windows are often cp1252 or utf-16."
            ) from error

    @contextmanager
    def open_bytes(self) -> Iterator[Any]:
        opener = gzip.open if self.path.suffix.lower() == ".gz" else open
        try:
            with opener(self.path, "rb") as content:
                yield content
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise SkillSpanError(f"{self.name} is damaged ({error}). Copy it again.") from error

    def lines(self) -> Iterator[str]:
        """The lines with their ends. One past the limit is refused before it fills the memory."""
        filled = 0
        with self.open() as text:
            for number, line in enumerate(iter(lambda: text.readline(LONGEST_ROW + 1), ""), 1):
                if len(line) > LONGEST_ROW:
                    raise self.too_long(f"line {number:,}")
                if not line.isspace():
                    filled = number
                elif number - filled > _MOST_BLANK_LINES:
                    raise SkillSpanError(
                        f"{self.name} has over {_MOST_BLANK_LINES:,} blank lines in a row, from "
                        f"line {filled + 1:,}. Remove them."
                    )
                yield line

    def too_long(self, part: str) -> SkillSpanError:
        return SkillSpanError(
            f"{self.name}: {part} is over the limit of {LONGEST_ROW:,} characters. "
            "Remove it, or split it."
        )


def format_of(path: Path) -> str | None:
    return FORMATS.get(Path(path.name.lower().removesuffix(".gz")).suffix[1:])


def find_files(
    paths: Iterable[str | Path], *, format: str | None, encoding: str, notify: Notify
) -> list[InputFile]:
    """The files named, and those of a known format in the folders named, in name order."""
    if format and format not in FORMATS:
        raise SkillSpanError(f"Unknown --input-format {format!r}. Use one of {', '.join(FORMATS)}.")
    check_encoding(encoding)
    files = []
    for given in map(Path, paths):
        if not given.exists():
            raise SkillSpanError(f"{given} does not exist. Check the path.")
        for path in _folder_files(given, format, notify) if given.is_dir() else [given]:
            kind = FORMATS[format] if format else format_of(path)
            if kind is None:
                raise SkillSpanError(
                    f"Cannot tell the format of {path}. Save it as CSV, xlsx or text, or give "
                    f"--input-format ({', '.join(sorted(set(FORMATS.values())))})."
                )
            files.append(InputFile(path, path.as_posix(), kind, encoding))
    return files


def check_encoding(encoding: str) -> None:
    try:
        "".encode(encoding)
    except LookupError as error:
        raise SkillSpanError(f"Unknown --encoding {encoding!r}. Try cp1252 or utf-16.") from error


def visible_files(folder: Path) -> list[Path]:
    def is_hidden(part: str) -> bool:
        return part.startswith((".", "~$", "__MACOSX")) or part.endswith(".partial")

    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file() and not any(map(is_hidden, path.relative_to(folder).parts))
    )


def _folder_files(folder: Path, format: str | None, notify: Notify) -> list[Path]:
    paths = [path for path in visible_files(folder) if not _SPARK_MARKER.fullmatch(path.name)]
    readable = [path for path in paths if format or format_of(path)]
    if not readable:
        raise SkillSpanError(f"{folder} has no file ending in .{', .'.join(FORMATS)}.")
    if skipped := sorted(set(paths) - set(readable)):
        count = f"{len(skipped):,} files"
        notify(LeftOut(f"{folder}: left out {count} of other formats, such as {skipped[0]}"))
    return readable


def digest(paths: Iterable[Path]) -> str:
    """Changes when any of the files does."""
    combined = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            combined.update(hashlib.file_digest(file, "sha256").digest())
    return combined.hexdigest()


def folder_digest(folder: Path) -> str:
    return digest(sorted(filter(Path.is_file, folder.rglob("*"))))
