"""Extract's page: an index of the postings, and then each of them."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from ...records import Record
from ...text.outline import credit_for
from .pages import templates, write_page


def write_results_page(records: Iterable[Record], path: Path, credit: str = "") -> None:
    """The index comes first but is known last, so both parts wait in files and not in memory."""
    parts: Any = templates().get_template("io/writers/results_parts.html").module
    spool = partial(TemporaryFile, "w+", encoding="utf-8", errors="replace", newline="")
    count = failed = 0
    makers: dict[str, None] = {}
    with spool(dir=path.parent) as index, spool(dir=path.parent) as articles:
        for count, record in enumerate(records, start=1):
            index.write(parts.index_row(record, count))
            articles.write(parts.article(record, count))
            failed += bool(record["error"])
            credit = credit or credit_for(record["spans"])
            makers[f"Model {record['model']}, result format {record['format']}."] = None
        index.seek(0)
        articles.seek(0)
        write_page(
            "io/writers/results.html",
            path,
            index=index,
            articles=articles,
            postings=count,
            failed=failed,
            made_by=" ".join(makers),
            credit=credit,
        )
