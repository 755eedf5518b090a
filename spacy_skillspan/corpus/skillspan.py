"""The SkillSpan release as one Doc per posting.

Tokens and tags come from the CoNLL files, which are complete. They do not mark postings, so
the boundaries come from the JSON files, which list the same sentences in the same order.
"""

import json
from collections.abc import Iterator, Mapping
from itertools import groupby
from pathlib import Path

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..errors import SkillSpanError
from .conll import read_conll, read_lines
from .postings import to_doc

SPLITS = ("train", "dev", "test")
SOURCES = ("TECH", "HOUSE")


def read_split(vocab: Vocab, files: Mapping[str, Path], split: str) -> Iterator[Doc]:
    """`files` gives the path of each of the release's file names."""
    sentences = [
        (source, sentence)
        for source in SOURCES
        for sentence in read_conll(files[f"skillspan_{source.lower()}_{split}.conll"])
    ]
    json_path = files[f"{split}.json"]
    numbers = _posting_numbers(json_path)
    if not numbers or len(sentences) - len(numbers) not in (0, 1):
        raise SkillSpanError(
            f"{json_path} lists {len(numbers)} sentences and the CoNLL files {len(sentences)}. "
            "Use files from one release of the corpus."
        )
    # The released JSON files each lack their last sentence.
    numbered = zip([*numbers, numbers[-1]], sentences, strict=False)
    for (number, source), rows in groupby(numbered, key=lambda row: (row[0], row[1][0])):
        doc = to_doc(vocab, [sentence for _, (_, sentence) in rows])
        doc.user_data.update(id=f"{split}-{number}", source=source)
        yield doc


def _posting_numbers(path: Path) -> list[int]:
    numbers = []
    for line_number, line in enumerate(read_lines(path), start=1):
        if line.strip():
            try:
                numbers.append(json.loads(line)["idx"])
            except (ValueError, KeyError, TypeError) as error:
                raise SkillSpanError(
                    f'{path}, line {line_number}: expected a JSON object with an "idx". '
                    "Correct the line, or fetch the file again."
                ) from error
    return numbers
