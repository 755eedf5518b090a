"""From input files to postings: choosing the sheet and the columns, and naming each row."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from ...errors import SkillSpanError
from ...records import Posting
from ...text.repair import is_missing
from ..files import InputFile, LeftOut, Notify, ignore
from . import documents
from .columns import BadRow, Columns, Row, cell_text, is_text_name, lookup, name_key, sample_of
from .finding import posting_files
from .json_rows import json_rows, jsonl_rows
from .json_values import TOO_DEEP
from .layout import Layout
from .tables import csv_rows, parquet_rows, sheet_names, xlsx_rows
from .xml_rows import ID_NAMES, xml_rows

_DOCUMENTS = ("txt", "html", "pdf", "docx")
_LONGEST_PLACEHOLDER, _MOST_PLACEHOLDERS = 80, 1000
_NO_PARTITION = "__HIVE_DEFAULT_PARTITION__"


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

    def named_columns(self) -> list[str]:
        return [*self.text_columns, *filter(None, [self.id_column]), *self.keep]


def rows_of(
    file: InputFile, sheet: str | None, options: ReadOptions, notify: Notify = ignore
) -> Iterator[Row]:
    """sheet: a workbook's sheet, or the path of a list in JSON."""
    is_text = options.is_text_column
    match file.format:
        case "csv" | "tsv":
            return csv_rows(file, is_text, notify)
        case "xlsx":
            return xlsx_rows(file, sheet or next(iter(sheet_names(file))), is_text, notify)
        case "parquet":
            return parquet_rows(file)
        case "json":
            return json_rows(file, is_text, sheet, notify)
        case "jsonl":
            return jsonl_rows(file, is_text, sheet, notify)
        case "xml":
            return xml_rows(file, is_text, notify)
    raise SkillSpanError(f"{file.name} is not a table. Use CSV, xlsx, Parquet or JSON.")


def _partitions(file: InputFile) -> dict[str, str | None]:
    """Spark and Hive keep a column's value in the name of a folder, such as `country=DK`."""
    pairs = (folder.partition("=") for folder in Path(file.name).parent.parts if "=" in folder)
    return {unquote(k): None if v == _NO_PARTITION else unquote(v) for k, _, v in pairs if k}


def _kept(row: Any, names: Iterable[str]) -> dict[str, Any]:
    values = {name: cell_text(lookup(row, name)) for name in names}
    return {name: value and str(value) for name, value in values.items()}


class DocumentSource:
    """A text, PDF or Word file, which is one posting, or a page, which may hold several."""

    def __init__(self, file: InputFile, options: ReadOptions, notify: Notify = ignore) -> None:
        self.file, self.options, self._notify = file, options, notify
        self.note = None
        if options.text_columns or options.id_column:
            self.note = LeftOut(
                "read as one posting, so the column options do not apply. "
                "If it is a table, give --input-format csv or tsv"
            )

    def __iter__(self) -> Iterator[Posting]:
        name, partitions = self.file.name, _partitions(self.file)
        meta = _kept(partitions, self.options.keep)
        if self.file.format == "txt":
            yield Posting(name, documents.text_of(self.file), meta)
            return
        page = documents.page_of(self.file) if self.file.format == "html" else ""
        try:
            found = self._texts(page)
        except SkillSpanError as error:
            yield Posting(name, None, meta, str(error))
            return
        for number, (text, fields) in enumerate(found, start=1):
            place = f"{name}:{number}" if len(found) > 1 else name
            problem = None if text else "The page has no text. It may need a browser to fill it."
            meta = _kept(partitions | fields, self.options.keep)
            yield Posting(place, text, meta, problem, is_plain=True)

    def _texts(self, page: str) -> Sequence[tuple[str, dict[str, Any]]]:
        if self.file.format == "pdf":
            return [(documents.pdf_text(self.file, self._notify), {})]
        if self.file.format == "docx":
            return [(documents.word_text(self.file), {})]
        return documents.postings_of_page(page)


class RowReader:
    """Makes a posting of each row. Wrong or unclear columns fail here, before any work.

    rows: gives the rows afresh on each call.
    is_ragged: whether a column may first appear after the sample, as in JSON.
    """

    def __init__(
        self,
        rows: Callable[[], Iterable[Row]],
        place: str,
        options: ReadOptions,
        *,
        is_ragged: bool = False,
        id_names: tuple[str, ...] = (),
    ) -> None:
        self._options = options
        self.text_columns, self.id_column = list(options.text_columns), options.id_column
        sample = sample_of(rows())
        columns = Columns(sample, place)
        if not columns.words:
            first = next(iter(sample), None)
            if isinstance(first, BadRow):
                raise SkillSpanError(f"{place} has no readable row. {first.problem}")
            self._layout, self.note = Layout([], ["text"], place), "no rows"
            return
        for flag, names in [
            ("--text-column", options.text_columns),
            ("--keep", options.keep),
            ("--id-column", [options.id_column] if options.id_column else []),
        ]:
            for name in names:
                later = rows() if is_ragged and name not in columns else []
                if name not in columns and all(lookup(row, name) is None for row in later):
                    raise columns.missing(name, flag)
        self._layout = Layout(
            (r for r in sample if isinstance(r, dict)), options.text_columns, place
        )
        self.text_columns = self._layout.names
        self.id_column = self.id_column or columns.id_column(self.text_columns[0], id_names)
        self.note = f"text from {' + '.join(map(repr, self.text_columns))}, " + (
            f"ids from {self.id_column!r}" if self.id_column else "ids from the row numbers"
        )
        if unread := ", ".join(map(repr, self._layout.unread)):
            self.note = LeftOut(f"{self.note}. Not read: {unread}; --text-column can join them")

    def posting(self, row: Row, place: str, notify: Notify) -> Posting:
        """place: the id of a row that has none."""
        if isinstance(row, BadRow):
            return Posting(place, None, dict.fromkeys(self._options.keep), row.problem)
        posting = Posting(place, None, dict.fromkeys(self._options.keep))
        try:
            given_id = cell_text(lookup(row, self.id_column)) if self.id_column else None
            posting.id = (given_id or "").strip() or place
            posting.meta = _kept(row, self._options.keep)
            posting.text = self._layout.text(row, notify)
        except RecursionError:
            posting.error = f"The row {TOO_DEEP}. Remove that field."
        except SkillSpanError as error:
            posting.error = str(error)
        if posting.text is None and not posting.error:
            value = lookup(row, self.text_columns[0]) if self.text_columns else None
            posting.text = "" if isinstance(value, str) else None
            is_marked = isinstance(value, str) and is_missing(value)
            posting.error = "The text is missing" + (f": it reads {value!r}." if is_marked else ".")
        return posting


class TableSource:
    """A file with one posting per row."""

    def __init__(self, file: InputFile, options: ReadOptions, notify: Notify = ignore) -> None:
        self.file, self.options, self._notify = file, options, notify
        self.sheet, others = options.sheet if "json" in file.format else None, list[str]()
        if file.format == "xlsx":
            self.sheet, others = self._choose_sheet()
        self._reader = reader = RowReader(
            self._rows,
            file.name,
            options,
            is_ragged=file.format in ("json", "jsonl", "xml"),
            id_names=ID_NAMES if file.format == "xml" else (),
        )
        self.text_columns, self.id_column = reader.text_columns, reader.id_column
        self.note = f"sheet {self.sheet!r}, " * (file.format == "xlsx") + reader.note
        if others:
            self.note += f". Not read: the sheet {', '.join(map(repr, others))}; see --sheet"
        if others or isinstance(reader.note, LeftOut):
            self.note = LeftOut(self.note)

    def _rows(self, notify: Notify = ignore) -> Iterator[Row]:
        named = set(map(name_key, self.options.named_columns()))
        partitions = {k: v for k, v in _partitions(self.file).items() if name_key(k) in named}
        for row in rows_of(self.file, self.sheet, self.options, notify):
            if partitions and isinstance(row, dict):
                row = row | {k: v for k, v in partitions.items() if lookup(row, k) is None}
            yield row

    def _choose_sheet(self) -> tuple[str, list[str]]:
        """The sheet to read, and the others that hold any rows."""
        sheets = sheet_names(self.file)
        if self.options.sheet:
            chosen = [name for name in sheets if name_key(name) == name_key(self.options.sheet)]
            filled = list(sheets)
        elif len(sheets) == 1:
            chosen = filled = list(sheets)
        else:
            fits = {name: (sheets[name], *self._sheet_fit(name)) for name in sheets}
            chosen = [name for name, fit in fits.items() if fit == max(fits.values())]
            filled = [name for name, fit in fits.items() if fit[-1]]
        if len(chosen) != 1:
            raise SkillSpanError(
                f"{self.file.name}: choose the sheet with --sheet. "
                f"Candidates: {', '.join(map(repr, chosen or sheets))}."
            )
        return chosen[0], [name for name in filled if name != chosen[0]]

    def _sheet_fit(self, sheet: str) -> tuple[bool, ...]:
        sample = sample_of(rows_of(self.file, sheet, self.options))
        columns = Columns(sample, self.file.name)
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
        short_texts: Counter[str] = Counter()
        number = 0
        for number, row in enumerate(self._rows(self._notify), start=1):
            posting = self._reader.posting(row, f"{self.file.name}:{number}", self._notify)
            if posting.text and len(posting.text) <= _LONGEST_PLACEHOLDER:
                is_counted = len(short_texts) < _MOST_PLACEHOLDERS or posting.text in short_texts
                short_texts.update([posting.text] * is_counted)
            yield posting
        for text, count in short_texts.most_common(1):
            if count > 2 and 4 * count > number:
                rows = "every row holds" if count == number else f"{count:,} rows hold"
                self._notify(LeftOut(f"warning: {rows} the same words, {text!r}. Check the column"))


Source = DocumentSource | TableSource


class _Notices:
    """Files are read more than once, and a folder's files are often all alike."""

    def __init__(self, notify: Notify) -> None:
        self._notify = notify
        self._files: dict[str, set[str]] = {}

    def about(self, file: InputFile) -> Notify:
        def tell(message: str) -> None:
            files = self._files.setdefault(message, set())
            if file.name not in files and len(files) < (2 if isinstance(message, LeftOut) else 1):
                place = f"{file.name}, and any later file like it" if files else file.name
                files.add(file.name)
                self._notify(type(message)(f"{place}: {message}"))

        return tell


def open_sources(files: Sequence[InputFile], options: ReadOptions, notify: Notify) -> list[Source]:
    sources: list[Source] = []
    notices = _Notices(notify)
    for file in files:
        kind = DocumentSource if file.format in _DOCUMENTS else TableSource
        sources.append(source := kind(file, options, tell := notices.about(file)))
        if source.note:
            tell(source.note)
    return sources


def log_left_out(message: str) -> None:
    if isinstance(message, LeftOut):
        logging.getLogger("spacy_skillspan").warning("%s", message)


def read_postings(
    *paths: str | Path,
    text_columns: Sequence[str] = (),
    id_column: str | None = None,
    keep: Sequence[str] = (),
    sheet: str | None = None,
    input_format: str | None = None,
    encoding: str = "utf-8",
    notify: Notify = log_left_out,
) -> Iterator[Posting]:
    """The postings in files and folders, as `skillspan extract` reads them.

    notify: is told which sheet and columns were taken, and what was left out. By default, only
        the latter is logged, as a warning.
    """
    options = ReadOptions(text_columns, id_column, keep, sheet)
    files = posting_files(
        paths,
        format=input_format,
        encoding=encoding,
        notify=notify,
        named_columns=options.named_columns(),
    )
    sources = open_sources(files, options, notify)
    return (posting for source in sources for posting in source)
