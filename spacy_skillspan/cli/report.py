"""`skillspan report`"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from ..errors import needs_extra
from .running import say


def report(
    results: Annotated[list[Path], Argument(help="Files from `skillspan extract`.")],
    output: Annotated[Path, Option("--output", "-o", help="The page to write.")] = Path(
        "report.html"
    ),
    by: Annotated[str | None, Option(help="A kept column to compare groups by.")] = None,
    date: Annotated[str | None, Option(help="A kept column of dates, for trends.")] = None,
    date_order: Annotated[
        Literal["dmy", "mdy"] | None, Option(help="How to read 01/02/2024.")
    ] = None,
    top: Annotated[int, Option(min=1, max=1000, help="Rows in each table of the page.")] = 25,
) -> None:
    """Turn results into a page of counts and charts, with its tables as CSV."""
    with needs_extra("report"):
        from ..report.build import build_report

    totals = build_report(results, output, by=by, date=date, date_order=date_order, top=top)
    say(
        f"Counted {totals['counted']:,} postings; left out {totals['reposts']:,} reposts, "
        f"{totals['failed']:,} failed rows and {totals['empty']:,} empty texts. Wrote {output}"
    )
