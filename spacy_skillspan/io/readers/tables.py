"""Rows from CSV, Excel and Parquet files."""

import csv
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice, zip_longest
from typing import Any
from zipfile import BadZipFile

from ...errors import SkillSpanError
from ...records import MAX_CHARACTERS
from ..files import InputFile
from .columns import BadRow, Row, cell_text, name_key

Cells = list[str] | BadRow
IsColumnName = Callable[[str], bool]

_DELIMITERS = ",;\t|"
_NO_DELIMITER = "\x1f"
_ROWS_TO_FIND_HEADER = 30
_LONGEST_HEADER_WORDS = 12


def csv_rows(file: InputFile, is_column_name: IsColumnName) -> Iterator[Row]:
    # High enough that a posting past the size limit is still one row, with its own error.
    csv.field_size_limit(max(csv.field_size_limit(), 100 * MAX_CHARACTERS))
    delimiter = "\t" if file.format == "tsv" else _delimiter(file, is_column_name)
    yield from _with_header(_csv_cells(file, delimiter), is_column_name)


def _csv_cells(file: InputFile, delimiter: str) -> Iterator[Cells]:
    with file.open() as lines:
        reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=True)
        while True:
            first_line = reader.line_num + 1
            try:
                cells = next(reader)
            except StopIteration:
                return
            except csv.Error as error:
                yield BadRow(
                    f"Lines {first_line} to {reader.line_num} are not valid CSV ({error}). "
                    "Look for a stray quotation mark."
                )
            else:
                if first_line > 1 or not "".join(cells).startswith("sep="):
                    yield cells


def _delimiter(file: InputFile, is_column_name: IsColumnName) -> str:
    """The one that gives a known column name, and most rows as wide as the header."""

    def fit(delimiter: str) -> tuple[bool, int, int]:
        sample = list(islice(_filled(_csv_cells(file, delimiter)), _ROWS_TO_FIND_HEADER))
        header, *rows = sample[_header_index(sample, is_column_name) :] or [[]]
        if isinstance(header, BadRow):
            return False, 0, 0
        is_known = any(map(is_column_name, header))
        if len(header) < 2 and delimiter != _NO_DELIMITER or not _is_header(header):
            return False, int(delimiter == _NO_DELIMITER), 0
        even = sum(isinstance(row, list) and len(row) == len(header) for row in rows)
        return is_known, 1 + even if len(header) > 1 else 1, len(header)

    return max(_DELIMITERS + _NO_DELIMITER, key=fit)


def _filled(rows: Iterable[Cells]) -> Iterator[Cells]:
    return (row for row in rows if isinstance(row, BadRow) or any(cell.strip() for cell in row))


def _is_header(cells: Sequence[str]) -> bool:
    short = [len(cell[:500].split()) <= _LONGEST_HEADER_WORDS for cell in cells if cell.strip()]
    return 2 * sum(short) > len(short)


def _header_index(sample: Sequence[Cells], is_column_name: IsColumnName) -> int:
    """Titles and notes above the header fill fewer cells than the table's rows do."""
    rows = [row if isinstance(row, list) else [] for row in sample]
    widths = [sum(bool(cell.strip()) for cell in row) for row in rows]
    wide = [index for index, width in enumerate(widths) if 2 * width > max(widths)]
    named = [index for index, row in enumerate(rows) if any(map(is_column_name, row))]
    return next(chain((index for index in named if index in wide), named, wide), 0)


def _with_header(cells: Iterable[Cells], is_column_name: IsColumnName) -> Iterator[Row]:
    rows = _filled(cells)
    sample = list(islice(rows, _ROWS_TO_FIND_HEADER))
    if not sample:
        return
    start = _header_index(sample, is_column_name)
    header = sample[start]
    if isinstance(header, list) and _is_header(header):
        start += 1
    else:
        start, header = 0, [""] * max(len(row) if isinstance(row, list) else 1 for row in sample)
    names = _unique_names(header)
    for row in chain(sample[start:], rows):
        if isinstance(row, BadRow):
            yield row
        elif any(cell.strip() for cell in row[len(names) :]):
            yield BadRow(
                f"The row has {len(row)} cells and the header {len(names)}. "
                "Put text that holds the delimiter in quotation marks."
            )
        elif row != header:  # files pasted together repeat their header
            yield dict(zip_longest(names, row[: len(names)], fillvalue=""))


def _unique_names(header: Sequence[str]) -> list[str]:
    seen: Counter[str] = Counter()
    names = []
    for number, cell in enumerate(header, start=1):
        name = " ".join(cell.split()) or f"column {number}"
        seen[name_key(name)] += 1
        names.append(name if seen[name_key(name)] == 1 else f"{name} {seen[name_key(name)]}")
    return names


@contextmanager
def _workbook(file: InputFile) -> Iterator[Any]:
    from openpyxl import load_workbook

    try:
        with file.path.open("rb") as content:
            with warnings.catch_warnings(action="ignore"):  # about styles and extensions
                workbook = load_workbook(content, read_only=True, data_only=True)
            yield workbook
    except (BadZipFile, KeyError, SyntaxError) as error:
        raise SkillSpanError(
            f"{file.name} is not a readable workbook ({error}). Save it again as .xlsx, "
            "with no password."
        ) from error


def sheet_names(file: InputFile) -> dict[str, bool]:
    """Each sheet's name, and whether it is visible."""
    with _workbook(file) as workbook:
        return {sheet.title: sheet.sheet_state == "visible" for sheet in workbook.worksheets}


def xlsx_rows(file: InputFile, sheet_name: str, is_column_name: IsColumnName) -> Iterator[Row]:
    with _workbook(file) as workbook:
        sheet = workbook[sheet_name]
        sheet.reset_dimensions()  # some writers state a wrong size
        width = 0

        def cells() -> Iterator[Cells]:
            nonlocal width
            for row in sheet.iter_rows():
                width = max(width, len(row))
                yield [_xlsx_text(cell) for cell in row] + [""] * (width - len(row))

        yield from _with_header(cells(), is_column_name)


def _xlsx_text(cell: Any) -> str:
    from openpyxl.utils.escape import unescape

    text = cell_text(cell.value) or ""
    # Excel keeps the id 00123 as the number 123, shown with five digits.
    if text.isdigit() and cell.data_type == "n" and re.fullmatch("0+", cell.number_format):
        return text.zfill(len(cell.number_format))
    return str(unescape(text)).replace("\r\n", "\n")


def parquet_rows(file: InputFile) -> Iterator[Row]:
    from pyarrow import ArrowException
    from pyarrow.parquet import ParquetFile

    try:
        with ParquetFile(file.path, pre_buffer=False, buffer_size=2**20) as table:
            for batch in table.iter_batches(batch_size=256, use_threads=False):
                yield from batch.to_pylist()
    except ArrowException as error:
        raise SkillSpanError(
            f"{file.name} is not readable Parquet ({error}) Export it again."
        ) from error
