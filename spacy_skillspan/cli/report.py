"""`skillspan report`"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from ..errors import needs_extra
from .options import Encoding, OverridesFile
from .running import say


def report(
    results: Annotated[list[Path], Argument(help="Files from `skillspan extract`.")],
    output: Annotated[Path, Option("--output", "-o", help="The page to write.")] = Path(
        "report.html"
    ),
    by: Annotated[
        list[str] | None, Option(help="A kept column to compare groups by. Repeat for several.")
    ] = None,
    date: Annotated[list[str] | None, Option(help="The kept column of dates, for trends.")] = None,
    date_order: Annotated[
        Literal["dmy", "mdy", "ymd"] | None, Option(help="How to read 01/02/24.")
    ] = None,
    top: Annotated[int, Option(min=1, max=1000, help="Rows in each table of the page.")] = 25,
    period: Annotated[
        Literal["week", "month", "quarter", "year"] | None,
        Option(help="The step of trends. Default: one that suits the dates."),
    ] = None,
    employer: Annotated[
        list[str] | None, Option(help="The kept column of employers, to count them per item.")
    ] = None,
    overrides: OverridesFile = None,
    count_all: Annotated[
        bool,
        Option(
            "--count-all",
            help="Also count spans that are not needed, or are in benefits, notices or the "
            "employer's description of itself.",
        ),
    ] = False,
    encoding: Encoding = "utf-8",
) -> None:
    """Turn results into a searchable page of counts and charts, with its tables as CSV."""
    with needs_extra("report"):
        from ..report.build import build_report

    totals = build_report(
        results,
        output,
        by=by,
        date=date,
        date_order=date_order,
        top=top,
        period=period,
        employer=employer,
        overrides=overrides,
        count_all=count_all,
        encoding=encoding,
    )
    for warning in totals["warnings"]:
        say(f"Warning: {warning}")
    if totals["left_out_spans"]:
        say(
            f"Left out {totals['left_out_spans']:,} of {totals['spans']:,} spans that the postings "
            "do not ask for. --count-all counts them."
        )
    if totals["undated"]:
        example = f", such as {totals['unread'][:40]!r}" if totals["unread"] else ""
        say(f"The trends leave out {totals['undated']:,} postings with no usable date{example}.")
    say(
        f"Counted {totals['counted']:,} postings; left out {totals['reposts']:,} reposts, "
        f"{totals['failed']:,} failed rows and {totals['empty']:,} empty texts. Wrote {output}"
    )
