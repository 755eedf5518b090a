"""Results as a table with one row per span: CSV, Excel and Parquet."""

import csv
import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ...records import SPAN_FIELDS, Record
from ...text.highlight import context
from ..files import Notify

_COLUMN_TYPES = {int: "int32", int | None: "int32", float: "double"}
SPAN_COLUMNS = {
    field.name: _COLUMN_TYPES.get(field.type, "string")
    for field in SPAN_FIELDS
    if not field.needs_taxonomy and not field.column
}
LINK_COLUMNS = {
    "concept_label": "string",
    "concept_uri": "string",
    "concept_score": "double",
    "candidates": "string",
}
POSTING_COLUMNS = {
    "error": "string",
    "posting": "int64",
    "text_hash": "string",
    "model": "string",
    "format": "int32",
}
POSTING_TEXT = "posting_text"
LIST_SEPARATOR = " | "
# These follow all the columns of the first release, which programs may read by position.
_LATER_FIELDS = {field.column: field for field in SPAN_FIELDS if field.column}
_LATER_COLUMNS = {
    **{name: _COLUMN_TYPES.get(field.type, "string") for name, field in _LATER_FIELDS.items()},
    "posting_warnings": "string",
    "span_item_kinds": "string",
    "span_item_uris": "string",
}
_OURS = {"id", "context", POSTING_TEXT, *SPAN_COLUMNS, *LINK_COLUMNS, *POSTING_COLUMNS}
_OURS.update(_LATER_COLUMNS)

EXCEL_ROWS, EXCEL_CELL = 1_048_576, 32_767
_NO_SPACING = str.maketrans("", "", " \t\r\n")
_WIDE_COLUMNS = ("text", "context", "span_items")
_PARQUET_ROWS = 2000
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"-\d+(?:\.\d+)?")


def kept_column(name: str) -> str:
    return f"meta_{name}" if name.lower() in _OURS else name


def text_hash(text: str) -> str:
    """Equal for reposts, whatever their spacing and case. Empty for an empty text."""
    letters = text.lower().translate(_NO_SPACING).encode(errors="replace")
    # The letter keeps spreadsheets from reading a hash such as 12e34 as a number.
    return "h" + hashlib.md5(letters, usedforsecurity=False).hexdigest() if letters else ""


class SpanTable:
    """A posting without spans keeps one row, so that postings can be counted."""

    def __init__(self, records: Iterable[Record], keep: Sequence[str], linked: bool) -> None:
        self.records, self.keep = records, keep
        self.columns = {
            "id": "string",
            **SPAN_COLUMNS,
            **(LINK_COLUMNS if linked else {}),
            "context": "string",
            **{kept_column(name): "string" for name in keep},
            **POSTING_COLUMNS,
            **{
                name: column_type
                for name, column_type in _LATER_COLUMNS.items()
                if linked or name not in _LATER_FIELDS or not _LATER_FIELDS[name].needs_taxonomy
            },
        }

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for number, record in enumerate(self.records, start=1):
            posting = {
                **{key: record[key] for key in ("id", "error", "model", "format")},
                **{kept_column(name): record["meta"].get(name) for name in self.keep},
                "posting": number,
                "text_hash": text_hash(record["text"]),
                POSTING_TEXT: record["text"],
                "posting_warnings": _cell(record.get("warnings")),
            }
            if not record["spans"]:
                yield posting
            for span in record["spans"]:
                sentence = context(record["text"], span["start"], span["end"])
                yield posting | _span_cells(span) | {"context": sentence}

    def rows(self) -> Iterator[list[Any]]:
        return ([row.get(name) for name in self.columns] for row in self)


def _span_cells(span: dict[str, Any]) -> dict[str, Any]:
    """A record of an earlier release lacks the later fields, whose cells then stay empty."""
    items = span.get("items") or []
    return {
        **{name: span.get(name) for name in SPAN_COLUMNS},
        **{f"concept_{key}": value for key, value in (span.get("concept") or {}).items()},
        "candidates": LIST_SEPARATOR.join(c["label"] for c in span.get("candidates", [])),
        **{name: _cell(span.get(field.name)) for name, field in _LATER_FIELDS.items()},
        # The dash tells a span whose items were all blocked from one saved without items.
        "span_item_kinds": _cell([item["kind"] for item in items])
        or ("-" if "items" in span else None),
        "span_item_uris": _cell([item["uri"] or "-" for item in items])
        if any(item["uri"] for item in items)
        else None,
    }


def _cell(value: Any) -> Any:
    """An item or a category is shown by its name, and a list as its parts with bars between."""
    if isinstance(value, list):
        parts = (_cell(part).replace(LIST_SEPARATOR, " / ") for part in value)
        return LIST_SEPARATOR.join(parts) or None
    return value.get("name") or value.get("label") if isinstance(value, dict) else value


def write_csv(rows: Iterable[Sequence[Any]], path: Path, delimiter: str = ",") -> None:
    # Excel needs the byte-order mark to read UTF-8.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(map(defuse, row) for row in rows)


def defuse(cell: Any) -> Any:
    """An apostrophe keeps a spreadsheet from running the cell as a formula."""
    is_formula = isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell)
    return f"'{cell}" if is_formula else cell


def write_parquet(table: SpanTable, path: Path) -> None:
    import pyarrow
    from pyarrow.parquet import ParquetWriter

    # As a dictionary, a posting's text is held once and not once per span.
    text_type = pyarrow.dictionary(pyarrow.int32(), pyarrow.string())
    schema = pyarrow.schema(table.columns)
    schema = schema.insert(schema.names.index("format") + 1, pyarrow.field(POSTING_TEXT, text_type))
    rows = iter(table)
    with ParquetWriter(path, schema, compression="zstd") as writer:
        while batch := list(islice(rows, _PARQUET_ROWS)):
            writer.write_table(pyarrow.Table.from_pylist(batch, schema))


def write_xlsx(table: SpanTable, path: Path, notify: Notify) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    options = {"constant_memory": True, "use_zip64": True}
    try:
        # The rows wait beside the output, since the system's temporary folder may be small.
        with (
            TemporaryDirectory(dir=path.parent, ignore_cleanup_errors=True) as scratch,
            Workbook(path, options | {"tmpdir": scratch}) as workbook,
        ):
            spans = _Sheets(workbook, "spans", list(table.columns))
            long_cells = _Sheets(workbook, "long cells", ["posting", "column", "part", "text"])
            spans.add_sheet()
            moved = set()
            for row in table:
                cells = [row.get(name) for name in table.columns]
                for index, (name, cell) in enumerate(zip(table.columns, cells, strict=True)):
                    # Excel counts an emoji as two characters.
                    if isinstance(cell, str) and len(cell.encode("utf-16-le")) > 2 * EXCEL_CELL:
                        cells[index] = f"{cell[:200]}… (whole on the sheet 'long cells')"
                        if (row["posting"], name, hash(cell)) not in moved:
                            moved.add((row["posting"], name, hash(cell)))
                            size = EXCEL_CELL // 2
                            for part, start in enumerate(range(0, len(cell), size), start=1):
                                long_cells.add(
                                    [row["posting"], name, part, cell[start : start + size]]
                                )
                spans.add(cells)
    except FileCreateError as error:
        raise OSError(str(error)) from error
    if spans.count > 1:
        notify(
            f"Excel allows {EXCEL_ROWS:,} rows per sheet, so the spans fill {spans.count} sheets."
        )
    if moved:
        notify(
            f"Excel allows {EXCEL_CELL:,} characters per cell. {len(moved):,} longer ones are "
            "in parts on the sheet 'long cells'."
        )


class _Sheets:
    """Rows under one header, going on to a new sheet when one is full."""

    def __init__(self, workbook: Any, name: str, header: list[str]) -> None:
        self.workbook, self.name, self.header = workbook, name, header
        self.count, self.row = 0, EXCEL_ROWS

    def add_sheet(self) -> None:
        self.count, self.row = self.count + 1, 0
        self.sheet = self.workbook.add_worksheet(self.name + f" {self.count}" * (self.count > 1))
        self.sheet.freeze_panes(1, 0)
        for index, name in enumerate(self.header):
            self.sheet.set_column(index, index, 40 if name in _WIDE_COLUMNS else 14)
        self.add(self.header)

    def add(self, cells: Sequence[Any]) -> None:
        if self.row == EXCEL_ROWS:
            self.add_sheet()
        for column, cell in enumerate(cells):
            if isinstance(cell, str):
                self.sheet.write_string(self.row, column, cell)  # never a formula or a link
            elif cell is not None:
                self.sheet.write_number(self.row, column, cell)
        self.row += 1
