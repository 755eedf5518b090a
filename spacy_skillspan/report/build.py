"""Putting the counts and charts into one page, and its tables into CSV files."""

import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import duckdb

from ..errors import SkillSpanError
from ..io.writers.pages import write_page
from ..io.writers.span_table import write_csv
from ..linking.taxonomy import ESCO_CREDIT
from ..tagging.bio import GROUPS
from . import charts
from .demand import Demand, Rows
from .loading import load_results

_ROWS_IN_A_CSV = 100_000
_CHARTED, _GROUPS_CHARTED, _GROUPS_LISTED, _LINES = 15, 8, 30, 6
_FEWEST_FOR_A_SHARE = 30
_SHARE = ["postings", "total", "share"]
_CSV_COLUMNS = {
    "demand": ["name", "kind", "uri", *_SHARE],
    "unlinked": ["name", "kind", *_SHARE],
    "groups": ["part", "name", "kind", "uri", *_SHARE],
    "periods": ["part", "name", "kind", "uri", *_SHARE],
    "pairs": ["name", "other_name", *_SHARE, "lift"],
}


def build_report(
    results: Sequence[Path],
    output: Path,
    *,
    by: str | None,
    date: str | None,
    date_order: str | None,
    top: int,
) -> dict[str, Any]:
    """Writes `output`, and beside it a CSV file for each table. Returns the totals."""
    csv_paths = {name: output.with_name(f"{output.stem}-{name}.csv") for name in _CSV_COLUMNS}
    if output.suffix.lower() not in (".html", ".htm"):
        raise SkillSpanError(f"The report is a web page. End {output} in .html.")
    if {path.resolve() for path in csv_paths.values()} & {path.resolve() for path in results}:
        raise SkillSpanError(f"A table of {output} would overwrite an input. Give -o another name.")
    settings: dict[str, Any] = {"memory_limit": "1GB", "autoinstall_known_extensions": False}
    with (
        tempfile.TemporaryDirectory() as scratch,
        duckdb.connect(config={**settings, "temp_directory": scratch}) as db,
    ):
        db.execute("SET enable_progress_bar = false")
        demand = Demand(db, load_results(db, results, {"--by": by, "--date": date}, Path(scratch)))
        tables = {"demand": demand.top(_ROWS_IN_A_CSV), "pairs": demand.pairs(_ROWS_IN_A_CSV)}
        if demand.totals["linked"]:
            tables["unlinked"] = demand.top(_ROWS_IN_A_CSV, unlinked=True)
        rankings = {kind: demand.top(top, kind=kind) for kind in GROUPS}
        page: dict[str, Any] = {
            "rankings": rankings,
            "bars": charts.bars({kind: rows[:_CHARTED] for kind, rows in rankings.items()})
            if tables["demand"]
            else "",
            "unlinked": tables.get("unlinked", [])[:top],
            "pairs": tables["pairs"][:top],
            "groups": _groups(demand, tables) if by else None,
            "periods": _periods(demand, tables, date_order) if date else None,
        }
        shown = [*rankings.values(), page["unlinked"], page["pairs"], tables["demand"][:_CHARTED]]
        shown += page["groups"]["tops"].values() if by else []
        keys = ("item", "other_item")
        evidence = demand.evidence(
            [r[key] for rows in shown for r in rows for key in keys if key in r]
        )
    output.parent.mkdir(parents=True, exist_ok=True)
    for name, rows in tables.items():
        _write_table(rows, name, csv_paths[name], {"groups": by, "periods": "period"}.get(name))
    write_page(
        "report/report.html",
        output,
        **page,
        by=by,
        date=date,
        totals=demand.totals,
        evidence=evidence,
        fewest=_FEWEST_FOR_A_SHARE,
        credit=ESCO_CREDIT if demand.totals["uses_esco"] else "",
        csv_names=[csv_paths[name].name for name in tables],
    )
    return demand.totals


def _write_table(rows: Rows, name: str, path: Path, part: str | None) -> None:
    columns = _CSV_COLUMNS[name]
    header = [part if column == "part" else column for column in columns]
    cells = ([round(r[c], 5) if isinstance(r[c], float) else r[c] for c in columns] for r in rows)
    write_csv([header, *cells], path)


def _shares(rows: Rows, items: Rows, parts: Iterable[str]) -> list[list[float]]:
    found = {(row["item"], row["part"]): row["share"] for row in rows}
    return [[found.get((item["item"], part), 0.0) for part in parts] for item in items]


def _groups(demand: Demand, tables: dict[str, Rows]) -> dict[str, Any]:
    sizes, items = demand.sizes("grp"), tables["demand"][:_CHARTED]
    rows = tables["groups"] = demand.split("grp")
    # A group of two would be the darkest column, at 100%.
    firm = [(part, size) for part, size in sizes.items() if size >= _FEWEST_FOR_A_SHARE]
    charted = dict((firm if len(firm) > 1 else list(sizes.items()))[:_GROUPS_CHARTED])
    return {
        "sizes": sizes,
        "chart": charts.heat_map(items, charted, _shares(rows, items, charted)) if items else "",
        "charted": len(charted),
        "tops": {
            part: [r for r in rows if r["part"] == part][:10]
            for part in list(sizes)[:_GROUPS_LISTED]
        },
    }


def _periods(demand: Demand, tables: dict[str, Rows], order: str | None) -> dict[str, Any]:
    periods, unread = demand.add_periods(order)
    sizes, items = dict.fromkeys(periods, 0) | demand.sizes("period"), tables["demand"][:_LINES]
    tables["periods"] = demand.split("period")
    shares = _shares(tables["periods"], items, sizes)
    return {
        "sizes": sizes,
        "chart": charts.trends(items, sizes, shares, _FEWEST_FOR_A_SHARE) if items else "",
        "rows": list(zip(items, shares, strict=True)),
        "undated": demand.total - sum(sizes.values()),
        "unread": unread,
    }
