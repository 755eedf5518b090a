"""The CSV files beside the page."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from ..io.writers.span_table import LIST_SEPARATOR, write_csv
from .employers import EMPLOYER_FIELDS
from .schema import Rows

_ITEM = ["name", "kind", "uri"]
_SHARE = ["postings", "total", "share"]
_INTERVAL = ["share_low", "share_high"]
_DIFFERENCE = ["difference", "difference_low", "difference_high"]
_OTHERS = [f"other_{name}" for name in _SHARE]
_DETAILS = [
    "required",
    "preferred",
    "years",
    "with_years",
    "category",
    *EMPLOYER_FIELDS,
    "wordings",
]
# Later columns follow those of the first release, which programs may read by position.
_COLUMNS = {
    "demand": [*_ITEM, *_SHARE, *_INTERVAL, "item_kind", *_DETAILS],
    "unlinked": ["name", "kind", *_SHARE, *_INTERVAL, "item_kind", "wordings"],
    "categories": ["name", *_SHARE, *_INTERVAL],
    "groups": ["part", *_ITEM, *_SHARE, *_INTERVAL, "item_kind", *EMPLOYER_FIELDS],
    "distinctive": ["part", *_ITEM, *_SHARE, *_OTHERS, *_DIFFERENCE, "item_kind", *EMPLOYER_FIELDS],
    "periods": ["part", *_ITEM, *_SHARE, *_INTERVAL, "item_kind"],
    "changes": [*_ITEM, *_SHARE, *_OTHERS, *_DIFFERENCE, "item_kind", *EMPLOYER_FIELDS],
    "pairs": ["name", "other_name", *_SHARE, "lift", *_INTERVAL],
}


class Table(NamedTuple):
    name: str
    rows: Rows
    part: str = "period"  # the heading of the column of groups or periods
    number: int = 1  # which `--by` it is for

    def path(self, page: Path) -> Path:
        number = f"-{self.number}" if self.number > 1 else ""
        return page.with_name(f"{page.stem}-{self.name}{number}.csv")

    def write(self, page: Path, *, with_employers: bool) -> None:
        columns = [
            name for name in _COLUMNS[self.name] if with_employers or name not in EMPLOYER_FIELDS
        ]
        header = [self.part if name == "part" else name for name in columns]
        if self.name == "changes":
            header = [name.replace("other_", "earlier_") for name in header]
        cells = ([_cell(row[name]) for name in columns] for row in self.rows)
        write_csv(chain([header], cells), self.path(page))


def _cell(value: Any) -> Any:
    if isinstance(value, float):
        return round(value, 6)
    return LIST_SEPARATOR.join(value) if isinstance(value, list) else value


def table_paths(page: Path) -> Iterator[Path]:
    """The existing files that are named as a table of this page would be."""
    names = "|".join([*_COLUMNS, r"(?:groups|distinctive)-\d+"])
    pattern = re.compile(rf"{re.escape(page.stem)}-(?:{names})\.csv")
    files = page.parent.iterdir() if page.parent.is_dir() else ()
    return (path for path in files if pattern.fullmatch(path.name) and path.is_file())


def earlier_tables(page: Path) -> Iterator[Path]:
    """The tables of an earlier report. Their header tells them from a user's own files."""
    for path in table_paths(page):
        with path.open("rb") as file:
            is_ours = ",".join(_SHARE).encode() in file.readline(2**12)
        if is_ours:
            yield path
