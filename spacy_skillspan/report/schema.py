"""The DuckDB tables that every kind of result file is loaded into."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, get_args

import duckdb

from ..records import Kind, Need, Section

Database = duckdb.DuckDBPyConnection
Rows = list[dict[str, Any]]
Place = tuple[int, int, int]  # a posting's number, and a span's start and end

POSTINGS_PER_FILE = 2**40
ITEMS_TYPE = "STRUCT(name TEXT, kind TEXT, uri TEXT)[]"
NOT_RESULTS = "Give a .jsonl, .csv, .xlsx or .parquet file from `skillspan extract`."


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def literal_path(path: Path) -> str:
    """DuckDB reads a path as a pattern."""
    return literal("".join(f"[{c}]" if c in "*?[" else c for c in str(path.resolve())))


def rows_of(db: Database, query: str, *parameters: Any) -> Rows:
    result = db.execute(query, parameters)
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


def create_tables(db: Database, more_groups: Iterable[str]) -> None:
    """A wording is a span's text with all that it was taken to mean. Spans hold only its hash."""
    db.execute(
        f"""CREATE TYPE section AS ENUM {get_args(Section)};
        CREATE TYPE kind AS ENUM {get_args(Kind)};
        CREATE TYPE need AS ENUM {get_args(Need)};
        CREATE TABLE postings (posting BIGINT, id TEXT, hash TEXT, error TEXT, model TEXT,
            format INT, had_taxonomy BOOL, day TEXT, employer TEXT,
            {", ".join(f"{column} TEXT" for column in ("grp", *more_groups))});
        CREATE TABLE spans (posting BIGINT, start INT, "end" INT, wording UBIGINT,
            section section, need need, years SMALLINT, is_linked BOOL, has_items BOOL);
        CREATE TABLE wordings (wording UBIGINT, label TEXT, text TEXT, uri TEXT, concept TEXT,
            category TEXT, items {ITEMS_TYPE})"""
    )


def keyword(name: str) -> str:
    """The column as the type of the same name. An edited cell may read "Not needed"."""
    typed = f"replace(lower(trim({name})), ' ', '_')"
    return f"coalesce(TRY_CAST({name} AS {name}), TRY_CAST({typed} AS {name}))"


def add_spans(
    db: Database, rows: str, item_cells: Sequence[str], *, items: str, cell: str = "{}"
) -> None:
    """Adds the spans that the query `rows` gives, and their wordings.

    Parsing is done once per wording: `items` makes a list from the columns `item_cells`, of which
    the first is NULL if no items were saved. `cell` is a pattern for restoring a stored text.
    """
    texts = ("text", "uri", "concept", "category", *item_cells)
    wording = f"hash(label, {', '.join(texts)}) AS wording"
    db.execute(
        f"""INSERT INTO spans
        SELECT posting, start, "end", {wording}, {keyword("section")}, {keyword("need")},
            TRY_CAST(years AS SMALLINT), uri NOT NULL, {item_cells[0]} NOT NULL
        FROM ({rows});

        INSERT INTO wordings
        SELECT wording, upper(trim(label)), text, uri, coalesce(concept, uri), category, {items}
        FROM (
            SELECT {wording}, label, {", ".join(f"{cell.format(t)} AS {t}" for t in texts)}
            FROM (SELECT DISTINCT label, {", ".join(texts)} FROM ({rows}))
        ) ANTI JOIN wordings USING (wording)"""
    )
