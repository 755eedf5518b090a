"""The model-labelled lines from trades that SkillSpan lacks, as `corpus/labels` holds them."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

import srsly

from ..errors import SkillSpanError
from ..tagging.bio import GROUPS, Range, spans_to_tags
from ..text.tokens import split_tokens
from .postings import Sentence

_MARK = re.compile(r"(\{\{|\}\}|\[\[|\]\])")
_OPENS = {"{{": "skill", "[[": "knowledge"}
_CLOSES = {"}}": "skill", "]]": "knowledge"}


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def labelled_postings(labels: Path, postings: Path) -> Iterator[tuple[dict[str, Any], str]]:
    """Each row of `labels`, which holds only offsets, with its text from the folder `postings`."""
    rows = list(srsly.read_jsonl(labels))
    wanted, texts = {row["sha256"] for row in rows}, {}
    for path in sorted(postings.glob("*.jsonl.gz")):
        for posting in srsly.read_gzip_jsonl(path):
            if (digest := text_digest(posting["text"])) in wanted:
                texts[digest] = posting["text"]
    for row in rows:
        if row["sha256"] not in texts:
            raise SkillSpanError(
                f"{postings} lacks the {row['source']} posting {row['id']}, or has another text "
                f"for it than {labels} was made from. docs/training.md lists the data."
            )
        yield row, texts[row["sha256"]]


def real_lines(row: Mapping[str, Any], text: str) -> list[Sentence]:
    return [_sentence(text, start, end, row) for start, end in row["lines"]]


def written_adverts(paths: Iterable[Path]) -> Iterator[list[Sentence]]:
    for path in paths:
        for advert in path.read_text(encoding="utf-8").split("\n\n"):
            if lines := [_marked_line(line) for line in advert.splitlines() if line.strip()]:
                yield lines


def _marked_line(line: str) -> Sentence:
    text, opened = "", {}
    spans: dict[str, list[Range]] = {group: [] for group in GROUPS}
    for part in _MARK.split(line):
        if part in _OPENS:
            opened[_OPENS[part]] = len(text)
        elif part in _CLOSES:
            spans[_CLOSES[part]].append((opened.pop(_CLOSES[part]), len(text)))
        else:
            text += part
    return _sentence(text, 0, len(text), spans)


def _sentence(text: str, start: int, end: int, spans: Mapping[str, Sequence[Range]]) -> Sentence:
    """A span takes every token that it touches."""
    tokens, spaces = split_tokens(text[start:end])
    widths = (len(token) + space for token, space in zip(tokens, spaces, strict=True))
    places = zip(accumulate(widths, initial=start), tokens, strict=False)
    words = [(offset, token) for offset, token in places if not token.isspace()]
    tags = {}
    for group in GROUPS:
        touched = (
            [i for i, (offset, word) in enumerate(words) if offset < b and a < offset + len(word)]
            for a, b in spans[group]
        )
        tags[group] = spans_to_tags([(r[0], r[-1] + 1) for r in touched if r], len(words))
    return Sentence([word for _, word in words], tags)
