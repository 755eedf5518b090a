"""Rows from Excel workbooks."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from ...errors import SkillSpanError
from ..archives import check_size
from ..files import InputFile, LeftOut, Notify, ignore
from .columns import Row, UnsavedFormula, cell_text
from .header import Cells, IsColumnName, with_header

_MERGED = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3})(\d+):[A-Z]{1,3}(\d+)""")
_CHUNK = 2**22


@contextmanager
def _workbook(file: InputFile) -> Iterator[Any]:
    from zipfile import ZipFile

    from openpyxl import load_workbook

    with file.path.open("rb") as content:
        try:
            with ZipFile(file.path) as archive:
                check_size(archive, file.name)
            with warnings.catch_warnings(action="ignore"):  # about styles and extensions
                workbook = load_workbook(content, read_only=True, data_only=True, keep_links=False)
            yield workbook
        except (SkillSpanError, MemoryError):
            raise
        except Exception as error:  # openpyxl passes on whatever the damage happens to cause
            raise SkillSpanError(
                f"{file.name} is not a readable workbook ({' '.join(str(error).split())[:200]}). "
                "It is damaged, in the old .xls format, or has a password. Save it again as .xlsx."
            ) from error


def sheet_names(file: InputFile) -> dict[str, bool]:
    """Each sheet's name, and whether it is visible."""
    with _workbook(file) as workbook:
        return {sheet.title: sheet.sheet_state == "visible" for sheet in workbook.worksheets}


def _note_later_sheets(file: InputFile, notify: Notify) -> None:
    """For the tables that are always taken from a workbook's first sheet."""
    if file.format != "xlsx":
        return
    with _workbook(file) as workbook:
        filled = [sheet.title for sheet in workbook.worksheets[1:] if any(_filled_cells(sheet))]
    if filled:
        names = ", ".join(map(repr, filled))
        notify(LeftOut(f"{file.name}: not read: the sheet {names}. Only the first sheet is read."))


def xlsx_rows(
    file: InputFile, sheet_name: str, is_column_name: IsColumnName, notify: Notify = ignore
) -> Iterator[Row]:
    with _workbook(file) as workbook:
        yield from with_header(_cells(workbook[sheet_name]), is_column_name, notify, is_grid=True)


def _cells(sheet: Any) -> Iterator[Cells]:
    """A cell that is merged over several rows counts in each of them."""
    with sheet._get_source() as source:
        last_rows = _merged_downwards(source)
    merged: dict[int, tuple[int, str]] = {}  # by column: the last row covered, and the text
    for number, texts in _filled_cells(sheet):
        merged = {column: cell for column, cell in merged.items() if cell[0] >= number}
        for column, text in texts.items():
            if (number, column) in last_rows:
                merged[column] = last_rows[number, column], text
        texts |= {column: text for column, (_, text) in merged.items()}
        yield [texts.get(column, "") for column in range(1, max(texts) + 1)]


def _merged_downwards(source: IO[bytes]) -> dict[tuple[int, int], int]:
    """A sheet lists its merged cells only after all its rows, so they take a pass of their own."""
    from openpyxl.utils import column_index_from_string

    last_rows, tail = {}, b""
    while chunk := source.read(_CHUNK):
        for column, first, last in _MERGED.findall(tail + chunk):
            last_rows[int(first), column_index_from_string(column.decode())] = int(last)
        tail = chunk[-100:]
    return last_rows


def _filled_cells(sheet: Any) -> Iterator[tuple[int, dict[int, str]]]:
    """Through openpyxl's parser, since `iter_rows` pads each row up to its last formatted cell,
    and cannot tell an empty cell from a formula that was never calculated."""
    from openpyxl.cell.read_only import ReadOnlyCell
    from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

    class Parser(WorkSheetParser):
        def parse_cell(self, element: Any) -> tuple[int, str]:
            cell = super().parse_cell(element)
            text = "" if cell["value"] is None else _text(ReadOnlyCell(sheet, **cell))
            # XlsxWriter saves 0 for every formula.
            is_unsaved = text in ("", "0") and element.get("t", "n") == "n"
            if is_unsaved and element.find(FORMULA_TAG) is not None:
                text = UnsavedFormula(text)
            return cell["column"], text

    book = sheet.parent
    with sheet._get_source() as source:
        formats = book._date_formats, book._timedelta_formats
        rows = Parser(source, sheet._shared_strings, True, book.epoch, *formats).parse()
        while True:
            with warnings.catch_warnings(action="ignore"):  # about odd dates and extensions
                number, cells = next(rows, (None, []))
            if number is None:
                return
            if texts := {n: text for n, text in cells if text or isinstance(text, UnsavedFormula)}:
                yield number, texts


def _text(cell: Any) -> str:
    from openpyxl.utils.escape import unescape

    text = cell_text(cell.value) or ""
    # Excel keeps the id 00123 as the number 123, shown with five digits.
    if text.isdigit() and cell.data_type == "n" and re.fullmatch("0+", cell.number_format):
        return text.zfill(len(cell.number_format))
    return str(unescape(text)).replace("\r\n", "\n")
