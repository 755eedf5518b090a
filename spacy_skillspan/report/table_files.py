"""Results as CSV, Excel or Parquet, with one row per span, perhaps edited by their owner."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import duckdb
import pyarrow

from ..errors import SkillSpanError
from ..io.files import LONGEST_ROW, InputFile, format_of
from ..io.readers.columns import BadRow, Row, name_key
from ..io.readers.tables import csv_rows, sheet_names, xlsx_rows
from ..io.writers.span_table import LIST_SEPARATOR, kept_column, write_csv
from .schema import NOT_RESULTS, Database, Place, add_spans, literal, literal_path, quoted, rows_of

_UNDEFUSED = r"regexp_replace({}, '^''(\s*[=+@-])', '\1')"
_ITEM_CELLS = {"kinds": "span_item_kinds", "names": "span_items", "uris": "span_item_uris"}
_ITEM_LISTS = ", ".join(f"split({column}, '{LIST_SEPARATOR}')" for column in _ITEM_CELLS)
_ITEMS = f"""[
    {{name: trim(i[2]), kind: i[1], uri: nullif(i[3], '-')}}
    FOR i IN if(kinds NOT NULL, list_zip({_ITEM_LISTS}), NULL) IF trim(i[2]) <> '']"""


class TableFile:
    def __init__(
        self, db: Database, path: Path, first: int, scratch: Path, encoding: str = "utf-8"
    ) -> None:
        self.path, self.first, self.view = path, first, f"results_{first}"
        self.warnings: list[str] = []
        self._file = InputFile(path, str(path), format_of(path) or "csv", encoding)
        self._copy = scratch / f"{first}.csv"
        self.is_defused = self._file.format != "parquet"
        if not self.is_defused:
            self._open(db, f"read_parquet({literal_path(path)}, hive_partitioning = false)")
        elif header := _plain_header(self._file):
            self._open(db, _csv_source(path, header, self._file.format))
        else:
            self._open_copy(db)

    def _open(self, db: Database, source: str) -> None:
        db.execute(f"CREATE OR REPLACE VIEW {self.view} AS FROM {source}")
        self.columns = db.table(self.view).columns
        self._names = {name_key(name): name for name in reversed(self.columns)}
        if not _are_results(self.columns):
            raise SkillSpanError(
                f"{self.path} holds no results: it needs the columns label, text, and posting or "
                f"text_hash. {NOT_RESULTS}"
            )
        self.kept = [name for name in self.columns if kept_column(name) == name]

    def _open_copy(self, db: Database) -> None:
        """The readers of postings know how people save tables, and give DuckDB a plain one."""
        rows = (_checked(row, self.path) for row in _table_rows(self._file))
        first = next(rows, {"no rows": ""})
        cells = ([row.get(name) for name in first] for row in chain([first], rows))
        write_csv(chain([list(first)], cells), self._copy)
        self._open(db, _csv_source(self._copy, list(first), "csv"))

    def _has(self, name: str) -> bool:
        return name_key(name) in self._names

    def _cell(self, name: str | None, kind: str = "TEXT") -> str:
        """A column that was deleted reads as empty."""
        if name is None or not self._has(name):
            return f"NULL::{kind}"
        cell = f"file.{quoted(name if name in self.columns else self._names[name_key(name)])}"
        return f"nullif({cell}::TEXT, '')" if kind == "TEXT" else f"TRY_CAST({cell} AS {kind})"

    def _restored(self, cell: str) -> str:
        return _UNDEFUSED.format(cell) if self.is_defused else cell

    def _key(self) -> str:
        """Tells postings apart, also in runs that were pasted together and repeat their numbers."""
        number, text_hash, name = (
            self._cell("posting", "BIGINT"),
            *map(self._cell, ("text_hash", "id")),
        )
        return (
            f"hash({number}, {text_hash}, if({number} IS NULL OR {text_hash} IS NULL, {name}, ''))"
        )

    def _span_rows(self, *columns: str) -> str:
        text = self._cell("text")
        start = f"coalesce({self._cell('start', 'INT')}, (hash({text}) % 1000000000)::INT)"
        return f"""SELECT numbers.posting, {start} AS start,
                coalesce({self._cell("end", "INT")}, 0) AS "end", {", ".join(columns)}
            FROM {self.view} AS file
            JOIN {self.view}_numbers AS numbers ON numbers.key = {self._key()}
            WHERE {self._cell("label")} NOT NULL AND {text} NOT NULL"""

    def load(self, db: Database, group: str | None, day: str | None, **others: str | None) -> None:
        """Each argument after `db` names the kept column that fills a column of `postings`."""
        kept = {"grp": group, "day": day, **others}
        try:
            self._read_versions(db, kept)
        except duckdb.InvalidInputException:
            if not self.is_defused or self._copy.exists():
                raise
            self._open_copy(db)  # the header was plain, but some row is not
            self._read_versions(db, kept)
        self._check_versions(db, kept)
        (labelled,) = rows_of(db, "SELECT coalesce(sum(spans), 0) AS spans FROM versions")
        self._add_postings(db, kept)
        columns = {
            "label": "label",
            "text": "text",
            "section": "span_section",
            "need": "span_need",
            "uri": "concept_uri",
            "concept": "concept_label",
            "category": "concept_category",
        }
        has_items = self._has("span_items")
        if has_items and not self._has("span_item_kinds"):
            self.warnings.append(
                f"{self.path.name} has no span_item_kinds column, so its items were found again "
                "from each span's words. Restore the column to count span_items as it stands."
            )
        rows = self._span_rows(
            *(f"{self._cell(name)} AS {column}" for column, name in columns.items()),
            *(f"{self._cell(n if has_items else None)} AS {c}" for c, n in _ITEM_CELLS.items()),
            f"{self._cell('span_years', 'DOUBLE')} AS years",
        )
        add_spans(db, rows, list(_ITEM_CELLS), items=_ITEMS, cell=self._restored("{}"))
        (added,) = rows_of(db, f"SELECT count(*) AS spans FROM spans WHERE posting > {self.first}")
        if lost := labelled["spans"] - added["spans"]:
            self.warnings.append(f"Left out {lost:,} spans of {self.path.name} that have no text.")

    def _read_versions(self, db: Database, kept: dict[str, str | None]) -> None:
        """Each row repeats its posting's values. An edit may leave several versions of them."""
        named = {"id": "id", "hash": "text_hash", "error": "error", "model": "model", **kept}
        cells = ", ".join(f"{self._cell(name)} AS {column}" for column, name in named.items())
        marks = "hash, label, model, error" + ("" if self._has("text_hash") else ", number::TEXT")
        db.execute(
            f"""CREATE OR REPLACE TABLE versions AS
            SELECT * EXCLUDE label, count(*) AS rows, count(label) AS spans FROM (
                SELECT {self._key()} AS key, {self._cell("posting", "BIGINT")} AS number,
                    {self._cell("format", "INT")} AS format, {self._cell("label")} AS label, {cells}
                FROM {self.view} AS file)
            -- Pasting leaves repeated headers, and a spreadsheet may have empty rows or totals.
            WHERE label IS DISTINCT FROM 'label' AND coalesce({marks}) NOT NULL
            GROUP BY ALL"""
        )

    def _check_versions(self, db: Database, kept: dict[str, str | None]) -> None:
        for column, key in (("number", "posting"), ("hash", "text_hash")):
            query = (
                f"SELECT id FROM versions WHERE spans > 0 AND {column} IS NULL ORDER BY id LIMIT 1"
            )
            if self._has(key) and (lacking := rows_of(db, query)):
                raise SkillSpanError(
                    f"{self.path}: a row with the id {lacking[0]['id']!r} has a span but no valid "
                    f"`{key}`. Copy that cell from another row of its posting, or delete the row."
                )
        if not self._has("text_hash"):
            self.warnings.append(f"{self.path.name} has no text_hash column, so its reposts count.")
        for column, name in kept.items():
            query = f"""SELECT min(id) AS id FROM versions GROUP BY key
                HAVING count(DISTINCT {column}) > 1 ORDER BY min(number)"""
            if name and (edited := rows_of(db, query)):
                self.warnings.append(
                    f"In {self.path.name}, the rows of {len(edited):,} of the postings disagree on "
                    f"{name}, as for the id {edited[0]['id']!r}. Each counts once, under the value "
                    "that most of its rows have."
                )
        query = "SELECT max(number) - min(number) + 1 - count(DISTINCT number) AS n FROM versions"
        if missing := rows_of(db, query)[0]["n"]:
            self.warnings.append(
                f"The posting numbers in {self.path.name} skip {missing:,}, so rows were deleted. "
                "Shares are of the postings that remain."
            )

    def _add_postings(self, db: Database, kept: dict[str, str | None]) -> None:
        commonest = (
            f"{self._restored(f'arg_max({column}, (rows, {column}))')} AS {column}"
            for column in ("id", "error", "model", *kept)
        )
        text_hash = "max(hash)" if self._has("text_hash") else f"'{self.first}-' || key"
        db.execute(
            f"""CREATE TABLE {self.view}_numbers AS
            SELECT key, {self.first} + row_number() OVER (ORDER BY min(number), key) AS posting
            FROM versions GROUP BY key;

            INSERT INTO postings BY NAME
            SELECT posting, {text_hash} AS hash, max(format) AS format, {", ".join(commonest)},
                if(sum(spans) > 0, {self._has("concept_uri")}, NULL) AS had_taxonomy
            FROM versions JOIN {self.view}_numbers USING (key) GROUP BY key, posting;

            DROP TABLE versions"""
        )

    def contexts(self, db: Database, places: Sequence[Place]) -> dict[Place, str]:
        columns = list(zip(*places, strict=True)) or [(), (), ()]
        arrays = [pyarrow.array(column, "int64") for column in columns]
        db.register("wanted", pyarrow.table(arrays, names=["posting", "start", "end"]))
        rows = db.execute(
            f"""SELECT posting, start, "end", {self._restored("context")}
            FROM ({self._span_rows(f"{self._cell('context')} AS context")})
            SEMI JOIN wanted USING (posting, start, "end") WHERE context NOT NULL"""
        ).fetchall()
        return {(posting, start, end): sentence for posting, start, end, sentence in rows}


def _are_results(names: Iterable[str]) -> bool:
    keys = set(map(name_key, names))
    return {"label", "text"} <= keys and bool({"posting", "texthash"} & keys)


def _is_our_column(name: str) -> bool:
    return name_key(name) in ("label", "texthash")


def _delimiter(kind: str) -> str:
    return "\t" if kind == "tsv" else ","


def _plain_header(file: InputFile) -> list[str] | None:
    """The header, if the file starts as `extract` writes it. DuckDB then reads it in place."""
    if file.format == "xlsx" or file.encoding != "utf-8":
        return None
    with file.open() as text:
        header = next(csv.reader([text.readline(2**16)], delimiter=_delimiter(file.format)), [])
    is_plain = all(name and name == name.strip() for name in header)
    is_unique = len({name.lower() for name in header}) == len(header)
    return header if is_plain and is_unique and _are_results(header) else None


def _csv_source(path: Path, header: Sequence[str], kind: str) -> str:
    columns = ", ".join(f"{literal(name)}: 'TEXT'" for name in header)
    return f"""read_csv({literal_path(path)}, auto_detect = false, header = true,
        columns = {{{columns}}}, delim = '{_delimiter(kind)}', quote = '"', escape = '"',
        hive_partitioning = false, max_line_size = {LONGEST_ROW // 2})"""


def _table_rows(file: InputFile) -> Iterator[Row]:
    if file.format != "xlsx":
        yield from csv_rows(file, _is_our_column)
        return
    for sheet in sheet_names(file):
        rows = xlsx_rows(file, sheet, _is_our_column)
        first = next(rows, {})
        if isinstance(first, dict) and _are_results(first):
            yield from chain([first], rows)


def _checked(row: Row, path: Path) -> dict[str, Any]:
    if isinstance(row, BadRow):
        raise SkillSpanError(
            f"{path}: {row.problem} If runs with different columns were pasted together, give "
            "them as separate files."
        )
    return row
