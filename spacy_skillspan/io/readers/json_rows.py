"""Rows from JSON lines, and from JSON that is one posting, a list, or a reply around a list."""

import json
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from types import SimpleNamespace
from typing import Any

import ijson

from ...errors import SkillSpanError
from ..files import InputFile
from .columns import BadRow, Row

_EVENTS_TO_FIND_LIST = 50_000
_SHORTEST_POSTING = 200


def jsonl_rows(file: InputFile) -> Iterator[Row]:
    with file.open() as lines:
        for number, line in enumerate(lines, start=1):
            if line.strip():
                try:
                    yield _as_row(json.loads(line, strict=False))
                except (ValueError, RecursionError) as error:
                    yield BadRow(f"Line {number} is not valid JSON ({error}). Correct the line.")


def json_rows(file: InputFile, is_text_path: Callable[[str], bool] | None = None) -> Iterator[Row]:
    """With `is_text_path`, the rows may be nested. Without it they are the top level's."""
    prefix = _postings_prefix(file, is_text_path)
    with _utf8(file) as content:
        yield from map(_as_row, ijson.items(content, prefix, multiple_values=True))


def _as_row(value: Any) -> Row:
    if isinstance(value, str):
        return {"text": value}
    return value if isinstance(value, dict) else BadRow("The row is not a JSON object or string.")


@contextmanager
def _utf8(file: InputFile) -> Iterator[Any]:
    try:
        with file.open() as text:
            yield SimpleNamespace(read=lambda size: text.read(size).encode())
    except ijson.JSONError as error:
        reason = " ".join(str(error).split("\n")[:2]).strip()
        raise SkillSpanError(
            f"{file.name} is not valid JSON ({' '.join(reason.split())}). Correct it, or if it "
            "has one posting a line, give --input-format jsonl to skip the bad ones."
        ) from error


def _postings_prefix(file: InputFile, is_text_path: Callable[[str], bool] | None) -> str:
    """ijson's path to the postings: the outermost list with most text, or "" for the top."""
    named: Counter[str] = Counter()
    any_text: Counter[str] = Counter()
    with _utf8(file) as content:
        events = islice(ijson.parse(content, multiple_values=True), _EVENTS_TO_FIND_LIST)
        for path, event, value in events:
            if not path and event == "start_array":
                return "item"
            if not is_text_path:
                return ""
            if event == "string":
                parts = path.split(".")
                depth = parts.index("item") + 1 if "item" in parts else 0
                prefix = ".".join(parts[:depth])
                any_text[prefix] += len(value)
                if is_text_path(".".join(part for part in parts[depth:] if part != "item")):
                    named[prefix] += len(value)
    if named[""] >= _SHORTEST_POSTING:
        return ""
    return max(+named or any_text, key=(+named or any_text).__getitem__, default="")
