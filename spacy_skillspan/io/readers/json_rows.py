"""Rows from JSON and JSON lines: postings, lists of them, replies around lists, and data frames."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, tee
from typing import Any

from ...errors import SkillSpanError
from ..files import InputFile, LeftOut, Notify, ignore
from .columns import LONGEST_LIST, BadRow, Row, is_id_name, leaves, name_key, size_of
from .json_values import TOO_DEEP, Piece, json_values
from .names import holds_posting_text, is_aside, is_part_name, may_be_part_name

IsTextPath = Callable[[str], bool]
TOP_LEVEL = "."  # what --sheet calls the objects at the top of the file

_JOB_LIST = re.compile(
    "(?:jobs|postings|posts|vacancies|offers|positions|openings|listings|adverts|results|hits)$"
)
_ANY_LIST = re.compile("(?:items|data|records|rows|content|edges|nodes|value|docs|elements|list)$")
_SAMPLE_VALUES, _SAMPLE_PIECES, _SAMPLE_CHARACTERS = 200, 5_000, 5_000_000
_PHRASE_WORDS, _POSTING_WORDS = 3, 30
_DEEPEST_LIST = 10


def jsonl_rows(
    file: InputFile,
    is_text_path: IsTextPath | None = None,
    wanted: str | None = None,
    notify: Notify = ignore,
) -> Iterator[Row]:
    """As `json_rows`, but a line that is not JSON spoils only its own row."""
    first = next((line.strip() for line in file.lines() if line.strip()), "")
    is_indented = first in ("[", "{", "[{") or first.startswith("[{") and first.endswith(",")
    values = json_values if is_indented else _lines
    yield from _rows(file, values, is_text_path, wanted, notify)


def json_rows(
    file: InputFile,
    is_text_path: IsTextPath | None = None,
    wanted: str | None = None,
    notify: Notify = ignore,
) -> Iterator[Row]:
    """With `is_text_path`, the rows may be nested. Without it they are the top level's.

    wanted: the path of the list to read, where several could be meant.
    """
    yield from _rows(file, json_values, is_text_path, wanted, notify)


def _lines(file: InputFile) -> Iterator[Any]:
    for number, line in enumerate(file.lines(), start=1):
        line = line.lstrip("\ufeff").strip()
        if len(line) > LONGEST_LIST and line.count("[") + line.count("{") > LONGEST_LIST:
            limit = f"{LONGEST_LIST:,} lists and objects"
            yield BadRow(f"Line {number} is over the limit of {limit}. Split it.")
        elif line:
            try:
                yield json.loads(line, strict=False)
            except ValueError as error:
                yield BadRow(f"Line {number} is not valid JSON ({error}). Correct the line.")
            except RecursionError:
                yield BadRow(f"Line {number} {TOO_DEEP}. Remove that field.")


def _rows(
    file: InputFile,
    values: Callable[[InputFile], Iterator[Any]],
    is_text_path: IsTextPath | None,
    wanted: str | None,
    notify: Notify,
) -> Iterator[Row]:
    if is_text_path is None:
        return map(_as_row, _whole(values(file)))
    stream = values(file)
    first = list(islice(stream, 2))
    shape = _Shape(is_text_path, is_one_value=len(first) == 1)
    found: Iterator[Any]
    found, sampled = tee(shape.flattened(chain(first, stream)))
    sample = _sample(sampled)
    del sampled  # or it would keep every value that `found` gives
    paths: list[str] = []
    while wanted != TOP_LEVEL and len(paths) < _DEEPEST_LIST:
        if (path := shape.postings_list(sample, wanted, is_top=not paths)) is None:
            break
        paths.append(path)
        sample = _sample(shape.items(sample, path, ignore))
        found = shape.items(found, path, notify)
    if wanted and wanted != TOP_LEVEL and name_key(wanted) not in map(name_key, paths):
        raise SkillSpanError(f"{file.name} has no list {wanted!r}. Correct --sheet, or drop it.")
    return map(_as_row, found)


def _whole(values: Iterable[Any]) -> Iterator[Any]:
    """Puts the pieces of a large object back, for a caller that wants it as one row."""
    pieces = []
    for value in values:
        if isinstance(value, Piece):
            pieces.append(value)
            continue
        for piece in pieces:
            target, source = value, piece
            while isinstance(source, dict):
                ((key, source),) = source.items()
                target = target[key]
            target += source
        pieces.clear()
        yield value


def _as_row(value: Any) -> Row:
    if isinstance(value, str):
        return {"text": value}
    if isinstance(value, dict | BadRow):
        return value
    return BadRow("The row is not a JSON object or string.")


def _sample(values: Iterable[Any]) -> list[Any]:
    """The first values, and in a large object the first of each of its lists."""
    sample, counts, size = [], Counter[str](), 0
    for value in islice(values, _SAMPLE_PIECES):
        path = next(iter(_lists(value))) if isinstance(value, Piece) else ""
        counts[path] += 1
        if counts[path] <= _SAMPLE_VALUES:
            sample.append(value)
        size += size_of(value)
        is_telling = not path or _JOB_LIST.search(name_key(path))
        if size > _SAMPLE_CHARACTERS or counts[path] == _SAMPLE_VALUES and is_telling:
            break
    return sample


def _is_keyed(value: dict[str, Any]) -> bool:
    """Whether this is a list in all but name: objects under their ids or addresses."""
    return bool(value) and all(
        isinstance(child, dict) and re.search(r"\d|://", key) for key, child in value.items()
    )


def _lists(value: dict[str, Any]) -> dict[str, list[Any]]:
    """The lists that are reached through objects alone, by their paths."""
    lists, pending = {}, list(reversed(value.items()))
    while pending:
        path, child = pending.pop()
        if isinstance(child, list):
            lists[path] = child
        elif isinstance(child, dict) and _is_keyed(child):
            lists[path] = [item | {"(key)": key} for key, item in child.items()]
        elif isinstance(child, dict):
            pending += [(f"{path}.{key}", item) for key, item in reversed(child.items())]
    return lists


class _Shape:
    """Tells postings from the replies, pages and frames that hold them."""

    def __init__(self, is_text_path: IsTextPath, is_one_value: bool) -> None:
        self._is_text_path, self._is_one_value = is_text_path, is_one_value

    def flattened(self, values: Iterable[Any]) -> Iterator[Any]:
        for value in values:
            if isinstance(value, list) and all(isinstance(item, dict) for item in value):
                yield from value
            elif isinstance(value, list):
                yield {f"column {number}": cell for number, cell in enumerate(value, start=1)}
            elif isinstance(value, dict) and (rows := self._frame_rows(value)) is not None:
                yield from rows
            else:
                yield value

    def _frame_rows(self, frame: dict[str, Any]) -> Iterable[dict[str, Any]] | None:
        """The rows of a data frame that pandas or R saved by columns, by index or split."""
        names, data, columns = frame.get("columns"), frame.get("data"), list(frame.values())
        if isinstance(names, list) and isinstance(data, list):
            if all(isinstance(row, list) and len(row) == len(names) for row in data):
                return (dict(zip(map(str, names), row, strict=True)) for row in data)
        elif columns and all(isinstance(column, dict) for column in columns):
            keys, has_text = columns[0].keys(), any(map(self._is_named, frame))
            if all(column.keys() == keys for column in columns) and (
                all(map(str.isdigit, keys))
                and not any(map(self._is_named, keys))
                or (has_text and len(columns) > 1 and not any(map(self._is_named, keys)))
            ):
                return ({name: frame[name][key] for name in frame} for key in keys)
            if _is_keyed(frame):
                return (row | {"(key)": key} for key, row in frame.items())
        elif len(columns) > 1 and all(isinstance(column, list) for column in columns):
            is_even = all(len(column) == len(columns[0]) > 1 for column in columns)
            # Scrapy writes each field of each posting as a list, so this must be the whole file.
            if self._is_one_value and is_even and any(map(self._is_text_path, frame)):
                return (dict(zip(frame, row, strict=True)) for row in zip(*columns, strict=True))
        return None

    def _is_named(self, path: str) -> bool:
        return self._is_text_path(path) or holds_posting_text(path)

    def _words(self, values: Iterable[Any], outside: Iterable[str] = ()) -> tuple[int, int]:
        """How many words the values have under known names, and in all."""
        prefixes = tuple(f"{path}." for path in outside)
        named = total = 0
        for path, leaf in leaves(list(values)):
            if isinstance(leaf, str) and not f"{path}.".startswith(prefixes):
                words = len(leaf[:5000].split())
                is_named = self._is_named(path) or is_part_name(path.rpartition(".")[0])
                named += words if is_named or may_be_part_name(path) else 0
                total += words
        return named, total

    def postings_list(self, sample: list[Any], wanted: str | None, is_top: bool) -> str | None:
        """The path of the list that holds the postings, or None if the sample's values are."""
        objects = [value for value in sample if isinstance(value, dict)]
        count = sum(not isinstance(value, Piece) for value in objects)
        is_lone = is_top and count <= 1  # a file of one object is a reply, unless it is a posting
        has_id = any(is_id_name(key) for value in objects for key in value)
        has_title = any("title" in name_key(key) for value in objects for key in value)
        is_bare = is_lone and not has_id and not has_title
        lists: dict[str, list[Any]] = defaultdict(list)
        for value in objects:
            for path, items in _lists(value).items():
                if wanted and name_key(path) == name_key(wanted):
                    return path
                kinds = (dict, list, str) if is_bare else dict
                if is_bare or not is_part_name(path):
                    lists[path] += [i for i in items[:_SAMPLE_VALUES] if isinstance(i, kinds)]
        own_named, own_total = self._words(objects, outside=lists)
        words = {path: self._words(items) for path, items in lists.items() if not is_aside(path)}
        own_words = own_named / max(count, 1)
        is_posting = own_words >= (_PHRASE_WORDS if has_id else _POSTING_WORDS)
        is_posting = is_posting or own_words > 0 and not is_lone

        def is_likely(path: str) -> bool:
            named, total = words[path]
            if named and _JOB_LIST.search(name_key(path)):
                return True
            has_ids = any(is_id_name(str(key)) for item in lists[path][:1] for key in item)
            is_only_text = is_bare and total and not own_named
            if (
                (named or is_only_text)
                and _ANY_LIST.search(name_key(path))
                and (has_ids or not is_posting)
            ):
                return True
            if is_posting or own_named and (not named or is_part_name(path)):
                return False
            return total > own_total or is_lone and named > own_named

        likely = list(filter(is_likely, words))
        if not likely and not own_named:  # a reply that found nothing
            likely = [
                p for p in words if _JOB_LIST.search(name_key(p)) and not lists[p] and is_lone
            ]
        ranks = {
            path: (*(bool(n.search(name_key(path))) for n in (_JOB_LIST, _ANY_LIST)), words[path])
            for path in likely
        }
        return max(ranks, key=ranks.__getitem__, default=None)

    def items(self, pages: Iterable[Any], path: str, notify: Notify) -> Iterator[Any]:
        for page in pages:
            if not isinstance(page, dict):
                yield page
                continue
            lists = _lists(page)
            if path not in lists and not isinstance(page, Piece):
                is_posting = self._words([page], outside=lists)[0] >= _PHRASE_WORDS
                shown = ", ".join(map(repr, islice(page, 5)))
                yield page if is_posting else BadRow(f"A reply has no list {path!r}, only {shown}.")
            elif self._words([page], outside=lists)[0] >= _POSTING_WORDS:
                notify(LeftOut(f"not read: the text beside the list {path!r}; see --sheet"))
            for other, items in lists.items():
                if other != path and self._words(items[:5])[0] >= _PHRASE_WORDS:
                    notify(LeftOut(f"not read: the list {other!r}; --sheet can choose it"))
            yield from self.flattened(lists.get(path, []))
