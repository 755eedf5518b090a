"""Result files into two DuckDB tables, `postings` and `spans`."""

import gzip
import json
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import duckdb
import pyarrow

from ..errors import SkillSpanError, check_format
from ..io.files import InputFile, format_of
from ..io.readers.columns import BadRow, name_key
from ..io.readers.tables import sheet_names, xlsx_rows
from ..io.writers.span_table import kept_column, write_csv
from ..records import RESULT_FORMAT
from ..text.highlight import context

Place = tuple[int, int, int]  # a posting's number, and a span's start and end

_POSTINGS_PER_FILE = 2**40
_SPAN_TYPE = (
    'STRUCT(label TEXT, text TEXT, start INT, "end" INT, concept STRUCT(uri TEXT, label TEXT))'
)
_NOT_RESULTS = "Give a .jsonl, .csv, .xlsx or .parquet file from `skillspan extract`, unedited."


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _literal_path(path: Path) -> str:
    """DuckDB reads a path as a pattern."""
    return "".join(f"[{c}]" if c in "*?[" else c for c in str(path.resolve()))


class RecordFile:
    """JSON lines, with one record a posting."""

    def __init__(self, path: Path, first: int) -> None:
        self.path, self.first = path, first
        record = json.loads(next(self._lines(), b"{}"))
        if not isinstance(record, dict) or not {"text", "spans"} <= set(record):
            raise SkillSpanError(f"{path} holds no results. {_NOT_RESULTS}")
        self.kept = list(record.get("meta") or {})

    def _lines(self) -> Iterator[bytes]:
        with (
            gzip.open(self.path)
            if self.path.suffix == ".gz"
            else self.path.open("rb", 2**20) as lines
        ):
            yield from (line for line in lines if not line.isspace())

    def load(self, db: duckdb.DuckDBPyConnection, group: str | None, day: str | None) -> None:
        pointers = [n and "/" + n.replace("~", "~0").replace("/", "~1") for n in (group, day)]
        letters = "lower(text)"  # as in text_hash
        for spacing in " \t\r\n":
            letters = f"replace({letters}, chr({ord(spacing)}), '')"
        db.execute(
            f"""CREATE OR REPLACE TABLE records AS
            SELECT 'h' || md5(nullif({letters}, '')) AS hash, error,
                meta ->> $group::TEXT AS grp, meta ->> $day::TEXT AS day, model, format, spans
            FROM read_json($path, format = 'newline_delimited', maximum_object_size = 50000000,
                columns = {{text: 'TEXT', error: 'TEXT', meta: 'JSON', model: 'TEXT',
                    format: 'INT', spans: '{_SPAN_TYPE}[]'}})""",
            {
                "path": _literal_path(self.path),
                "group": pointers[0],
                "day": pointers[1],
            },
        )
        # Row ids follow the file's order. Numbering rows while reading would take one thread.
        number = f"{self.first + 1} + rowid"
        db.execute(
            f"""INSERT INTO postings SELECT {number}, * EXCLUDE spans FROM records;
            INSERT INTO spans
            SELECT posting, s.label, s.text, s.start, s."end", s.concept.uri, s.concept.label
            FROM (SELECT {number} AS posting, unnest(spans) AS s FROM records);
            DROP TABLE records"""
        )

    def contexts(self, db: duckdb.DuckDBPyConnection, places: Sequence[Place]) -> dict[Place, str]:
        wanted = {posting for posting, _, _ in places}
        numbered = enumerate(self._lines(), start=self.first + 1)
        texts = {number: json.loads(line)["text"] for number, line in numbered if number in wanted}
        return {
            place: context(texts[place[0]], *place[1:]) for place in places if place[0] in texts
        }


class TableFile:
    """CSV, Excel or Parquet, with one row a span."""

    def __init__(
        self, db: duckdb.DuckDBPyConnection, path: Path, first: int, scratch: Path
    ) -> None:
        self.first, self.is_defused = first, format_of(path) != "parquet"
        readable = (
            _excel_as_csv(path, scratch / f"{first}.csv") if format_of(path) == "xlsx" else path
        )
        self.view = f"results_{first}"
        if self.is_defused:
            table = db.read_csv(
                _literal_path(readable),
                all_varchar=True,
                header=True,
                quotechar='"',
                escapechar='"',
                max_line_size=20_000_000,
            )
        else:
            table = db.read_parquet(_literal_path(path))
        table.create_view(self.view)
        self.columns = table.columns
        if not {"posting", "text_hash", "label", "text", "context"} <= set(self.columns):
            raise SkillSpanError(f"{path} holds no results. {_NOT_RESULTS}")
        self.kept = self.columns[self.columns.index("context") + 1 : self.columns.index("error")]

    def _cell(self, name: str | None) -> str:
        if name not in self.columns:
            return "NULL"
        cell = quoted(name)
        return rf"regexp_replace({cell}, '^''(\s*[=+@-])', '\1')" if self.is_defused else cell

    def load(self, db: duckdb.DuckDBPyConnection, group: str | None, day: str | None) -> None:
        number = f"{self.first} + posting::BIGINT"
        db.execute(
            f"""INSERT INTO postings SELECT DISTINCT {number}, nullif(text_hash, ''), error,
                {self._cell(group)}, {self._cell(day)}, model, format FROM {self.view};
            INSERT INTO spans SELECT {number}, label, {self._cell("text")}, start, "end",
                {self._cell("concept_uri")}, {self._cell("concept_label")}
            FROM {self.view} WHERE label IS NOT NULL"""
        )

    def contexts(self, db: duckdb.DuckDBPyConnection, places: Sequence[Place]) -> dict[Place, str]:
        db.register(
            "wanted", pyarrow.table({"number": pyarrow.array({p[0] for p in places}, "int64")})
        )
        rows = db.execute(
            f"""SELECT {self.first} + posting::BIGINT AS n, start::INT, "end"::INT,
                {self._cell("context")}
            FROM {self.view} WHERE label IS NOT NULL AND n IN (SELECT number FROM wanted)"""
        ).fetchall()
        return {(posting, start, end): sentence for posting, start, end, sentence in rows}


def _excel_as_csv(path: Path, target: Path) -> Path:
    file = InputFile(path, str(path), "xlsx")
    sheets = [name for name in sheet_names(file) if name.startswith("spans")]
    rows = (row for name in sheets for row in xlsx_rows(file, name, "text_hash".__eq__))
    cells = (row for row in rows if not isinstance(row, BadRow))
    first = next(cells, {"no rows": ""})
    write_csv(chain([list(first)], (list(row.values()) for row in chain([first], cells))), target)
    return target


ResultFile = RecordFile | TableFile


def load_results(
    db: duckdb.DuckDBPyConnection,
    paths: Sequence[Path],
    columns: Mapping[str, str | None],
    scratch: Path,
) -> list[ResultFile]:
    """columns: the kept columns that "--by" and "--date" name."""
    db.execute(
        """CREATE TABLE postings (posting BIGINT, hash TEXT, error TEXT, grp TEXT, day TEXT,
            model TEXT, format INT);
        CREATE TABLE spans (posting BIGINT, label TEXT, text TEXT, start INT, "end" INT,
            uri TEXT, concept TEXT)"""
    )
    files: list[ResultFile] = []
    for number, path in enumerate(paths):
        if not path.is_file() or format_of(path) not in ("jsonl", "csv", "tsv", "xlsx", "parquet"):
            problem = "is not a result file" if path.exists() else "does not exist"
            raise SkillSpanError(f"{path} {problem}. {_NOT_RESULTS}")
        first = number * _POSTINGS_PER_FILE
        try:
            is_records = format_of(path) == "jsonl"
            files.append(
                RecordFile(path, first) if is_records else TableFile(db, path, first, scratch)
            )
            files[-1].load(
                db, *(_kept(files[-1], path, flag, name) for flag, name in columns.items())
            )
        except (duckdb.Error, json.JSONDecodeError, UnicodeError) as error:
            reason = str(error).splitlines()[0]
            raise SkillSpanError(f"Cannot read {path} ({reason}). {_NOT_RESULTS}") from error
    newest: Any = db.execute("SELECT coalesce(max(format), 1) FROM postings").fetchone()
    check_format("A result file", newest[0], RESULT_FORMAT)
    return files


def _kept(file: ResultFile, path: Path, flag: str, name: str | None) -> str | None:
    if name is None:
        return None
    for column in file.kept:
        if name_key(column) in (name_key(name), name_key(kept_column(name))):
            return column
    raise SkillSpanError(
        f"{flag}: {path} has no kept column {name!r} (it has: {', '.join(file.kept) or 'none'}). "
        f"Extract again with --keep {name!r}."
    )
