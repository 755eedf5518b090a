"""From a table's cells to rows: finding the header, and naming the columns."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, repeat

from ..files import LeftOut, Notify
from .columns import BadRow, Row, name_key

Cells = list[str] | BadRow
IsColumnName = Callable[[str], bool]

_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 30, 2_000_000
_LONGEST_NAME_WORDS, _SHORTEST_SENTENCE_WORDS = 12, 4
_DATE = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d")
_NUMBER = re.compile(r"[-+]?\d[\d.,/:-]*")


def filled(rows: Iterable[Cells]) -> Iterator[Cells]:
    return (row for row in rows if isinstance(row, BadRow) or any(map(str.strip, row)))


def first_rows(rows: Iterator[Cells]) -> list[Cells]:
    sample, size = [], 0
    for row in rows:
        sample.append(row)
        size += sum(map(len, row)) + len(row) if isinstance(row, list) else 0
        if len(sample) == _SAMPLE_ROWS or size > _SAMPLE_CHARACTERS:
            break
    return sample


def header_index(sample: Sequence[Cells], is_column_name: IsColumnName) -> int | None:
    """The first row that fills the table's width, or None if that row is already data.

    A later row is the header only if it has a known name, and all rows above it are titles.
    """
    rows = [row if isinstance(row, list) else [] for row in sample]
    widths = [sum(bool(cell.strip()) for cell in row) for row in rows]
    first = next((index for index, width in enumerate(widths) if 2 * width > max(widths)), None)
    for index, row in enumerate(rows):
        named = [column for column, cell in enumerate(row) if is_column_name(cell)]
        if not named or index and not _are_names(row):
            continue
        if _is_data(rows, index) and not any(_starts_prose(rows, index, c) for c in named):
            continue
        above = [
            r for r, width in zip(rows[:index], widths, strict=False) if width >= widths[index]
        ]
        if not above or _starts_prose(rows, index, named[0]):
            return index
    if first is None or _is_data(rows, first):
        return None
    return first if _are_names(rows[first]) or not _has_numbers_below(rows, first) else None


def _words(cell: str) -> int:
    return len(cell[:500].split())


def _is_sentence(cell: str) -> bool:
    if cell.rstrip().endswith(("?", ":")):  # a form's question
        return _words(cell) > 4 * _LONGEST_NAME_WORDS
    is_finished = cell.rstrip().endswith((".", "!", "</p>"))
    return _words(cell) > (_SHORTEST_SENTENCE_WORDS - 1 if is_finished else _LONGEST_NAME_WORDS)


def _are_names(row: Sequence[str]) -> bool:
    return not any(_NUMBER.fullmatch(cell.strip()) or _is_sentence(cell) for cell in row)


def _is_data(rows: Sequence[list[str]], index: int) -> bool:
    """A row with a sentence is data, unless it is a form's questions above a date."""
    below = zip(rows[index], rows[index + 1] if index + 1 < len(rows) else [], strict=False)
    heads_date = any(_DATE.match(b) and a.strip() and not re.search(r"\d", a) for a, b in below)
    return any(map(_is_sentence, rows[index])) and not heads_date


def _has_numbers_below(rows: Sequence[list[str]], index: int) -> bool:
    """Whether the row starts with a number as the next does. pandas names columns 0, 1, 2."""
    if [cell for cell in rows[index] if cell] == list(map(str, range(sum(map(bool, rows[index]))))):
        return False
    return all(row and _NUMBER.fullmatch(row[0]) for row in rows[index : index + 2])


def _starts_prose(rows: Sequence[list[str]], index: int, column: int) -> bool:
    is_prose = [column < len(row) and _is_sentence(row[column]) for row in rows]
    return any(is_prose[index + 1 : index + 4]) and not any(is_prose[:index])


def with_header(
    cells: Iterable[Cells], is_column_name: IsColumnName, notify: Notify, *, is_grid: bool = False
) -> Iterator[Row]:
    """is_grid: in a sheet, a row's length means nothing. In CSV, a wrong one shows damage."""
    rows = filled(cells)
    sample = first_rows(rows)
    if not sample:
        return
    index = header_index(sample, is_column_name)
    header = [] if index is None else sample[index]
    assert isinstance(header, list)
    if index is None:
        notify("there is no header row, so the columns are called 'column 1' and so on")
        lengths = Counter(len(row) for row in sample if isinstance(row, list))
        names = unique_names([""] * max(lengths, key=lengths.__getitem__, default=1))
    else:
        names = unique_names(header)
        if index:
            titles = (" ".join(r) if isinstance(r, list) else r.problem for r in sample[:index])
            shown = ", ".join(repr(" ".join(title[:60].split())) for title in titles)
            notify(LeftOut(f"left out what stands above the header: {shown}"))
    for row in chain(sample[0 if index is None else index + 1 :], rows):
        if isinstance(row, BadRow):
            yield row
        elif not is_grid and any(map(str.strip, row[len(names) :])):
            yield BadRow(
                f"The row has {len(row)} cells and the header {len(names)}. "
                "Put text that holds the delimiter in quotation marks."
            )
        elif not _repeats(row, header):
            beyond = enumerate(row[len(names) :], start=len(names) + 1)
            padded = chain(row, repeat("" if is_grid else None))
            yield dict(zip(names, padded, strict=False)) | {
                f"column {number}": cell for number, cell in beyond if cell.strip()
            }


def _repeats(row: list[str], header: list[str]) -> bool:
    """Files that were pasted together repeat their header, with its byte-order mark."""
    return row[1:] == header[1:] and [row[0].lstrip("\ufeff").strip('"')] == header[:1]


def unique_names(header: Sequence[str]) -> list[str]:
    seen: Counter[str] = Counter()
    names = []
    for number, cell in enumerate(header, start=1):
        name = " ".join(cell.split()) or f"column {number}"
        seen[name_key(name)] += 1
        names.append(name if seen[name_key(name)] == 1 else f"{name} {seen[name_key(name)]}")
    return names
