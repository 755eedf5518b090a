"""From input files to postings: choosing the sheet and the columns, and naming each row."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ...errors import SkillSpanError
from ...records import Posting
from ...text.markup import LONGEST_MARKUP, page_to_text
from ..files import InputFile, Notify, find_files
from .columns import BadRow, Columns, Row, cell_text, is_text_name, lookup, name_key
from .json_rows import json_rows, jsonl_rows
from .tables import csv_rows, parquet_rows, sheet_names, xlsx_rows

_SAMPLE_ROWS = 200


@dataclass(frozen=True)
class ReadOptions:
    text_columns: Sequence[str] = ()
    id_column: str | None = None
    keep: Sequence[str] = ()
    sheet: str | None = None

    def is_text_column(self, name: str) -> bool:
        if len(name) > 200:
            return False
        return name_key(name) in map(name_key, self.text_columns) or is_text_name(name)


def rows_of(file: InputFile, sheet: str | None, options: ReadOptions) -> Iterator[Row]:
    match file.format:
        case "csv" | "tsv":
            return csv_rows(file, options.is_text_column)
        case "xlsx":
            return xlsx_rows(file, sheet or next(iter(sheet_names(file))), options.is_text_column)
        case "parquet":
            return parquet_rows(file)
        case "json":
            return json_rows(file, options.is_text_column)
        case "jsonl":
            return jsonl_rows(file)
    raise SkillSpanError(f"{file.name} is not a table. Use CSV, xlsx, Parquet or JSON.")


class DocumentSource:
    """A text or HTML file, which is one posting."""

    note = None

    def __init__(self, file: InputFile, options: ReadOptions) -> None:
        self.file, self.options = file, options

    def __iter__(self) -> Iterator[Posting]:
        with self.file.open() as content:
            text = content.read(LONGEST_MARKUP + 1)
        if "\0" in text[1:4] and "\0" in text[5:8]:
            raise SkillSpanError(f"{self.file.name} looks like UTF-16. Give --encoding utf-16-le.")
        posting = Posting(self.file.name, text, dict.fromkeys(self.options.keep))
        if self.file.format == "html" and len(text) <= LONGEST_MARKUP:
            try:
                posting.text, posting.is_plain = page_to_text(text), True
            except SkillSpanError as error:
                posting.text, posting.error = None, str(error)
        yield posting


class TableSource:
    """A file with one posting a row. Wrong or unclear columns fail here, before any work."""

    def __init__(self, file: InputFile, options: ReadOptions) -> None:
        self.file, self.options = file, options
        self.sheet = self._choose_sheet() if file.format == "xlsx" else None
        columns = self._columns(self.sheet)
        self.text_columns, self.id_column = list(options.text_columns), options.id_column
        if not columns.words:
            first = next(rows_of(file, self.sheet, options), None)
            if isinstance(first, BadRow):
                raise SkillSpanError(f"{file.name} has no readable row. {first.problem}")
            self.note = "no rows"
            return
        self._require(columns, options.text_columns, "--text-column")
        self._require(columns, options.keep, "--keep")
        self._require(columns, [options.id_column] if options.id_column else [], "--id-column")
        self.text_columns = self.text_columns or [columns.text_column()]
        self.id_column = self.id_column or columns.id_column()
        self.note = (
            (f"sheet {self.sheet!r}, " if self.sheet else "")
            + f"text from {' + '.join(map(repr, self.text_columns))}, "
            + (f"ids from {self.id_column!r}" if self.id_column else "ids from the row numbers")
        )
        if not options.text_columns and (others := columns.other_prose(self.text_columns[0])):
            self.note += f". Not read: {', '.join(map(repr, others))}; --text-column can join them"

    def _columns(self, sheet: str | None) -> Columns:
        sample = list(islice(rows_of(self.file, sheet, self.options), _SAMPLE_ROWS))
        return Columns(sample, self.file.name)

    def _require(self, columns: Columns, names: Iterable[str], flag: str) -> None:
        for name in names:
            # In JSON a field may first appear after the sample.
            rows = rows_of(self.file, None, self.options) if "json" in self.file.format else []
            if name not in columns and all(lookup(row, name) is None for row in rows):
                raise columns.missing(name, flag)

    def _choose_sheet(self) -> str:
        sheets = sheet_names(self.file)
        if self.options.sheet:
            chosen = [name for name in sheets if name_key(name) == name_key(self.options.sheet)]
        else:
            fits = {name: self._sheet_fit(name) for name in sheets if sheets[name]}
            chosen = [name for name, fit in fits.items() if fit == max(fits.values())]
        if len(chosen) != 1:
            raise SkillSpanError(
                f"{self.file.name}: choose the sheet with --sheet. "
                f"Candidates: {', '.join(map(repr, chosen or sheets))}."
            )
        return chosen[0]

    def _sheet_fit(self, sheet: str) -> tuple[bool, ...]:
        columns = self._columns(sheet)
        has_named = all(name in columns for name in self.options.text_columns)
        is_known = any(map(is_text_name, columns.words))
        return (
            has_named,
            is_known and bool(columns.prose()),
            is_known,
            bool(columns.prose()),
            bool(columns.words),
        )

    def __iter__(self) -> Iterator[Posting]:
        for number, row in enumerate(rows_of(self.file, self.sheet, self.options), start=1):
            place = f"{self.file.name}:{number}"
            meta = {name: cell_text(lookup(row, name)) for name in self.options.keep}
            if isinstance(row, BadRow):
                yield Posting(place, None, meta, row.problem)
                continue
            given_id = cell_text(lookup(row, self.id_column)) if self.id_column else None
            values = [lookup(row, name) for name in self.text_columns]
            parts = [cell_text(value) for value in values if isinstance(value, str | list | bytes)]
            text = "\n\n".join(filter(None, parts)) if parts else None
            yield Posting((given_id or "").strip() or place, text, meta)


Source = DocumentSource | TableSource


def open_sources(files: Sequence[InputFile], options: ReadOptions, notify: Notify) -> list[Source]:
    sources: list[Source] = []
    said = set()
    for file in files:
        kind = DocumentSource if file.format in ("txt", "html") else TableSource
        sources.append(source := kind(file, options))
        if source.note and source.note not in said:
            said.add(source.note)
            notify(f"{file.name}: {source.note}")
    return sources


def read_postings(
    *paths: str | Path,
    text_columns: Sequence[str] = (),
    id_column: str | None = None,
    keep: Sequence[str] = (),
    sheet: str | None = None,
    input_format: str | None = None,
    encoding: str = "utf-8",
    notify: Notify = lambda message: None,
) -> Iterator[Posting]:
    """The postings in files and folders, as `skillspan extract` reads them.

    notify: is told which sheet and columns were taken.
    """
    files = find_files(paths, format=input_format, encoding=encoding, notify=notify)
    sources = open_sources(files, ReadOptions(text_columns, id_column, keep, sheet), notify)
    return (posting for source in sources for posting in source)
