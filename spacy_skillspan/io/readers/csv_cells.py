"""The cells of a delimited file, where a stray quotation mark spoils no row but its own."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice

from ...errors import SkillSpanError
from ..files import LONGEST_ROW, InputFile
from .columns import BadRow
from .header import Cells, IsColumnName, filled, first_rows, header_index

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"
_MOST_COLUMNS, _MOST_LINES = 100_000, 200_000  # in one row
_MOST_REREADS = 20  # times the file's length; each stray quotation mark has some lines read again
_SAMPLE_CHARACTERS = 1_000_000
_SPARK_ESCAPE = re.compile(r'\\([\\"])')
_THOUSANDS = re.compile(r"\d{1,3},\d{3}(?!\w|,\S)")
_ID = re.compile(r'"?[^\s"]*\d[^\s"]*"?')


def csv_cells(file: InputFile, is_column_name: IsColumnName) -> Iterator[Cells]:
    csv.field_size_limit(max(csv.field_size_limit(), LONGEST_ROW))
    head, size = [], 0
    for line in file.lines():
        head.append(line[:_SAMPLE_CHARACTERS])
        if (size := size + len(line)) > _SAMPLE_CHARACTERS or len(head) > 5000:
            break
    delimiters = "\t" if file.format == "tsv" and "\t" in "".join(head) else _DELIMITERS
    fits = {d: _fit(file, head, d, is_column_name) for d in delimiters + _NO_DELIMITER}
    delimiter = max(fits, key=fits.__getitem__)
    if file.format == "tsv" and not fits[delimiter][0]:
        delimiter = "\t"
    return iter(_Reader(file, file.lines(), delimiter, fits[delimiter][2]))


def _fit(
    file: InputFile, head: list[str], delimiter: str, is_column_name: IsColumnName
) -> tuple[bool, int, int]:
    """Whether the header has a known name, how many rows are as wide as it, and that width."""
    sample = first_rows(filled(_Reader(file, iter(head), delimiter, width=0)))
    index = header_index(sample, is_column_name)
    rows = [row for row in sample[index or 0 :] if isinstance(row, list)]
    if not rows:
        return False, 0, 0
    width, is_known = len(rows[0]), index is not None and any(map(is_column_name, rows[0]))
    if delimiter == _NO_DELIMITER:
        return is_known, 1, 1
    even = sum(len(row) == width for row in rows)
    # In a list of bare sentences, every comma is followed by a space.
    is_prose = index is None and not re.search(rf"\t|[{delimiter}][^ ]", head[0])
    return (False, 0, width) if width < 2 or is_prose else (is_known, even, width)


class _Reader:
    """Each row is read as standard CSV. One that does not come out `width` cells wide is tried
    with Spark's backslashes, then with its quotation marks as text, and is else an error.

    width: 0 while it is not known yet.
    """

    def __init__(self, file: InputFile, lines: Iterator[str], delimiter: str, width: int) -> None:
        self._file, self._lines, self._delimiter, self._width = file, lines, delimiter, width
        self._ahead: deque[str] = deque()  # the current row's first line, and any read after it
        self._number, self._is_spark = 1, False
        self._read = self._scanned = 0

    def __iter__(self) -> Iterator[Cells]:
        while first := self._ahead[0] if self._ahead else next(self._upcoming(), None):
            cells, count = ([], 1) if first == "\n" else self._row(first)
            if cells and (self._number > 1 or not first.lstrip('"').startswith("sep=")):
                yield cells
            for _ in range(count):
                self._ahead.popleft()
            self._number += count

    def _upcoming(self) -> Iterator[str]:
        """The lines from the current row on. They stay in `_ahead`."""
        size = 0
        for line in self._ahead:
            size += len(line)
            self._count_reread(line)
            yield line
        while (
            size <= LONGEST_ROW
            and len(self._ahead) <= _MOST_LINES
            and (line := next(self._lines, ""))
        ):
            if len(line) > _MOST_COLUMNS and self._delimiter * _MOST_COLUMNS in line:
                raise self._too_large(f"{_MOST_COLUMNS:,} cells")
            size += len(line)
            self._read += len(line)
            self._ahead.append(line)
            yield line

    def _count_reread(self, line: str) -> None:
        self._scanned += len(line)
        if self._scanned > _MOST_REREADS * (self._read + _SAMPLE_CHARACTERS):
            raise SkillSpanError(
                f"{self._file.name} has too many stray quotation marks to tell its rows apart, "
                f"from line {self._number:,} or earlier. Export it again."
            )

    def _too_large(self, limit: str) -> SkillSpanError:
        return SkillSpanError(
            f"{self._file.name}: the row at line {self._number:,} is over the limit of {limit}. "
            "Remove it, or split it."
        )

    def _row(self, first: str) -> tuple[Cells, int]:
        """The cells, and how many lines they take."""
        cells, count = self._parse(self._upcoming())
        if cells and len(cells) > _MOST_COLUMNS and self._width:
            raise self._too_large(f"{_MOST_COLUMNS:,} cells")
        if cells is not None and '"' not in first:
            return cells, count
        is_sound = cells is not None and self._is_sound(cells, first, count)
        if any('\\"' in line for line in islice(self._ahead, count)):
            escaped, longer = self._parse(map(_without_backslashes, self._upcoming()))
            # Read as standard CSV, a line that ends in an escaped mark ends its cell too soon.
            is_better = not is_sound or longer > count and self._has_no_row(first, count, longer)
            if escaped is not None and self._fits(escaped) and (is_better or self._is_spark):
                self._is_spark = True
                return escaped, longer
        if cells is not None and is_sound:
            return cells, count
        return self._damaged(first) if self._width else (BadRow("Not valid CSV."), count)

    def _is_sound(self, cells: list[str], first: str, count: int) -> bool:
        if self._fits(cells):
            return count == 1 or not self._holds_rows(first, count)
        # A row may leave out its last, empty cells.
        is_unquoted = self._delimiter == "\t" and self._fits(self._unquoted(first))
        return len(cells) < self._width and not is_unquoted and self._has_no_row(first, 1, count)

    def _has_no_row(self, first: str, start: int, end: int) -> bool:
        return not any(self._starts_row(line, first) for line in islice(self._ahead, start, end))

    def _parse(self, lines: Iterator[str]) -> tuple[list[str] | None, int]:
        reader = csv.reader(lines, delimiter=self._delimiter, strict=True, skipinitialspace=True)
        try:
            return next(reader), reader.line_num
        except csv.Error:
            return None, reader.line_num

    def _fits(self, cells: list[str]) -> bool:
        return not self._width or len(cells) >= self._width and not any(cells[self._width :])

    def _unquoted(self, line: str) -> list[str]:
        cells = line.rstrip("\n").split(self._delimiter)
        return [c[1:-1] if len(c) > 1 and c[0] == c[-1] == '"' else c for c in cells]

    def _holds_rows(self, first: str, count: int) -> bool:
        """Whether a cell of several lines is really whole rows between two stray marks."""
        lines = [line for line in islice(self._ahead, count) if line.strip()]
        if len(lines) < 2 or self._width < 2:
            return False
        is_telling = self._delimiter == "\t" or self._starts_with_id(first) or self._width > 3
        return is_telling and all(
            len(self._unquoted(line)) == self._width and self._starts_row(line, first)
            for line in lines
        )

    def _damaged(self, first: str) -> tuple[Cells, int]:
        """The row goes on until a line that starts as it does."""
        count, size, is_last = 1, 0, True
        for number, line in enumerate(islice(self._upcoming(), 1, None), start=2):
            if self._width > 1 and self._starts_row(line, first) or self._ends_alone(line, count):
                is_last = False
                break
            size += len(line)
            count = number if line.strip() and self._continues(line) else count
        if size + len(first) > LONGEST_ROW or is_last and len(self._ahead) > _MOST_LINES:
            raise self._too_large(f"{LONGEST_ROW:,} characters or {_MOST_LINES:,} lines")
        # Unless it is a stray one, a mark that is never closed shows that the file was cut off.
        is_cut_off = is_last and first.count('"') % 2 and not first.endswith("\n")
        row = "".join(islice(self._ahead, count)).rstrip("\n")
        if mended := self._with_inner_marks(row):
            return mended, count
        if count == 1 and self._fits(cells := self._unquoted(first)) and not is_cut_off:
            return cells, 1
        last = self._number + count - 1
        lines = f"Lines {self._number} to {last} are" if count > 1 else f"Line {last} is"
        return BadRow(
            f"{lines} not valid CSV. Look for a stray quotation mark or delimiter."
        ), count

    def _with_inner_marks(self, row: str) -> list[str] | None:
        """The cells, if the only fault is a mark that was not doubled, as in "a 24" screen"."""
        mark = re.escape(self._delimiter)
        cell = re.compile(rf'(?:"(.*?)"|((?!")[^{mark}\n]*)){mark}', re.S)
        row, cells, position = row + self._delimiter, [], 0
        while match := cell.match(row, position):
            cells.append(match[2] if match[1] is None else match[1].replace('""', '"'))
            position = match.end()
        return cells if position == len(row) and len(cells) == self._width else None

    def _continues(self, line: str) -> bool:
        # With one column, only a closing mark shows that the lines before it were one cell.
        return self._width > 1 or line.rstrip().endswith('"')

    def _ends_alone(self, line: str, count: int) -> bool:
        return self._width == 1 and (count > 1 or line.startswith('"'))

    def _starts_with_id(self, line: str) -> bool:
        first_cell = line[:500].partition(self._delimiter)[0]
        return bool(_ID.fullmatch(first_cell)) and not _THOUSANDS.match(line)

    def _starts_row(self, line: str, model: str) -> bool:
        """Unlike prose, a row has enough delimiters, and they are spaced as in the model row."""
        if self._delimiter not in line or self._starts_with_id(model) > self._starts_with_id(line):
            return False
        reader = csv.reader([line, ""], delimiter=self._delimiter, skipinitialspace=True)
        cells, goes_on = next(reader), reader.line_num > 1
        if len(cells) < self._width and not goes_on and len(self._unquoted(line)) != self._width:
            return False
        packed = re.compile(rf"\t|[{self._delimiter}][^ ]")
        return bool(packed.search(line)) or not packed.search(model)


def _without_backslashes(line: str) -> str:
    return _SPARK_ESCAPE.sub(lambda escape: '""' if escape[1] == '"' else "\\", line)
