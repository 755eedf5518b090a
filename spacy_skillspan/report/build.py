"""From result files to one page, with its tables as CSV files beside it."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb

from ..cores import available_cores
from ..errors import SkillSpanError
from ..io.replacing import check_file, replacing_file
from ..io.writers.pages import write_page
from ..items.overrides import read_overrides
from ..records import ESCO_CREDIT
from .dates import ORDERS, UNITS
from .demand import Demand
from .differences import FEWEST_TO_COMPARE
from .employers import Employers
from .explorer import Explorer
from .loading import as_list, load_results
from .schema import Database
from .sections import FAMILIES, FEWEST_FOR_A_SHARE, Sections
from .tables import earlier_tables, table_paths

Columns = str | Sequence[str] | None

# Past its memory limit, DuckDB works on the disk. Each thread needs its own part of that memory.
_MEMORY_LIMIT, _MOST_THREADS = "1GB", 4


def build_report(
    results: Sequence[Path],
    output: Path,
    *,
    by: Columns = None,
    date: Columns = None,
    date_order: str | None = None,
    top: int = 25,
    period: str | None = None,
    employer: Columns = None,
    overrides: Path | None = None,
    count_all: bool = False,
    encoding: str = "utf-8",
) -> dict[str, Any]:
    """Writes `output`, and beside it a CSV file for each table. Returns the totals and warnings."""
    inputs = [*results, overrides]
    if output.suffix.lower() not in (".html", ".htm"):
        raise SkillSpanError(f"The report is a web page. End {output} in .html.")
    for flag, value, choices in (("--period", period, UNITS), ("--date-order", date_order, ORDERS)):
        if value not in (None, *choices):
            raise SkillSpanError(f"Unknown {flag} {value!r}. Use one of {', '.join(choices)}.")
    if period and not date:
        raise SkillSpanError("--period needs dates. Name their column with --date.")
    for path in (output, *table_paths(output)):
        check_file(path, inputs)
    rules = read_overrides(overrides) if overrides else None
    with _database() as (db, scratch):
        columns = {"--by": by, "--date": date, "--employer": employer}
        files = load_results(db, results, columns, scratch, encoding)
        demand = Demand(db, files, overrides=rules, count_all=count_all)
        unread = demand.add_periods(date_order, period)[1] if date else None
        employers = Employers(db) if employer else None
        demand.totals |= employers.totals if employers else {}
        sections = Sections(demand, top, employers)
        page = _page(sections, as_list(by), has_dates=bool(date))
    with replacing_file(output, inputs, stale=list(earlier_tables(output))) as draft:
        for table in sections.tables:
            table.write(draft, with_employers=bool(employer))
        write_page(
            "report/report.html",
            draft,
            **page,
            date="".join(as_list(date)),
            unread=unread,
            with_employers=bool(employer),
            overrides=overrides and overrides.name,
            csv_names=[table.path(output).name for table in sections.tables],
        )
    undated = page["periods"]["undated"] if date else 0
    return demand.totals | {"warnings": demand.warnings, "undated": undated, "unread": unread}


@contextmanager
def _database() -> Iterator[tuple[Database, Path]]:
    with tempfile.TemporaryDirectory() as scratch:
        settings: dict[str, Any] = {
            "memory_limit": _MEMORY_LIMIT,
            "threads": min(available_cores(), _MOST_THREADS),
            "temp_directory": scratch,
            "autoinstall_known_extensions": False,
        }
        try:
            with duckdb.connect(config=settings) as db:
                db.execute("SET enable_progress_bar = false; SET parquet_metadata_cache = true")
                yield db, Path(scratch)
        except (duckdb.OutOfMemoryException, duckdb.IOException) as error:
            raise SkillSpanError(
                f"The counting stopped ({str(error).splitlines()[0]}). Free some space in "
                f"{tempfile.gettempdir()}, or name another folder in the variable TMPDIR."
            ) from error


def _page(sections: Sections, by: Sequence[str], *, has_dates: bool) -> dict[str, Any]:
    demand = sections.demand
    page: dict[str, Any] = {
        "rankings": sections.rankings(),
        "categories": sections.categories(),
        "groupings": [sections.groups(name, number) for number, name in enumerate(by, start=1)],
        "periods": sections.periods() if has_dates else None,
        "pairs": sections.pairs(),
        "unlinked": sections.unlinked(),
    }
    parts = {column: list(sizes) for column, sizes in sections.sizes.items()}
    explorer = Explorer(demand, sections.items, sections.shown, parts)
    data, held = explorer.as_json(
        total=demand.total,
        fewest_drawn=page["periods"]["fewest_drawn"] if has_dates else None,
        sizes={column: list(sizes.items()) for column, sizes in sections.sizes.items()},
        groupings={grouping["column"]: grouping["name"] for grouping in page["groupings"]},
    )
    return page | {
        "data": data,
        "held": held,
        "explorer": explorer,
        "totals": demand.totals,
        "warnings": demand.warnings,
        "families": FAMILIES,
        "has_needs": any(row["required"] or row["preferred"] for row in sections.items),
        "has_years": any(row["with_years"] for row in sections.items),
        "fewest": FEWEST_FOR_A_SHARE,
        "fewest_to_compare": FEWEST_TO_COMPARE,
        "credit": ESCO_CREDIT if demand.totals["uses_esco"] else "",
    }
