"""What each section of the page shows, and the CSV tables that go with it."""

from collections import defaultdict
from collections.abc import Iterable
from math import ceil
from statistics import mean
from typing import Any

from ..linking.precedents import names_no_skill
from . import charts
from .counting import MOST_ITEMS
from .demand import Demand
from .differences import changes, distinctive, halves
from .employers import Employers
from .evidence import Scope
from .loading import group_column
from .schema import Rows
from .tables import Table

FEWEST_FOR_A_SHARE = 30
FAMILIES = {
    "tool": "Tools",
    "credential": "Credentials",
    "language": "Languages",
    "skill": "Skills",
    "knowledge": "Knowledge",
}
_BARS, _LINES, _HEAT_ROWS = 6, 6, 15
_GROUPS_CHARTED, _GROUPS_LISTED, _ROWS_IN_A_GROUP = 8, 30, 10


class Sections:
    """Each method returns one section's values, and notes its tables and the items it shows."""

    def __init__(self, demand: Demand, top: int, employers: Employers | None) -> None:
        self.demand, self.top, self.employers = demand, top, employers
        self.items = demand.top(MOST_ITEMS)
        if employers:
            employers.add_to(self.items)
        self.tables = [Table("demand", self.items)]
        self.shown: list[Scope] = []
        self.sizes: dict[str, dict[str, int]] = {}  # of the parts that the page has counts for

    def _show(self, rows: Rows, column: str = "") -> Rows:
        for row in rows:
            row["scope"] = Scope(row["item"], column, row["part"] if column else "")
            row["is_vague"] = row.get("item_kind") == "phrase" and names_no_skill(row["name"])
            self.shown.append(row["scope"])
        return rows

    def rankings(self) -> list[dict[str, Any]]:
        by_family = _grouped(self.items, "family")
        highest = self.items[0]["share_high"] if self.items else 1
        return [
            {
                "family": family,
                "title": title,
                "count": len(by_family[family]),
                "rows": self._show(by_family[family][: self.top]),
                "chart": charts.bars({title.lower(): by_family[family][:_BARS]}, highest),
            }
            for family, title in FAMILIES.items()
            if by_family[family] or family != "language"
        ]

    def categories(self) -> Rows:
        if rows := self.demand.categories():
            self.tables.append(Table("categories", rows))
        members = _grouped(self.items, "category")
        return [row | {"members": self._show(members[row["name"]][:5])} for row in rows[: self.top]]

    def unlinked(self) -> Rows:
        if not self.demand.totals["linked"]:
            return []
        rows = [row for row in self.items if not row["uri"]]
        self.tables.append(Table("unlinked", rows))
        return self._show([row for row in rows if row["item_kind"] == "phrase"][: self.top])

    def pairs(self) -> Rows:
        rows = self.demand.pairs(MOST_ITEMS)
        self.tables.append(Table("pairs", rows))
        for row in self._show(rows[: self.top]):
            (row["other"],) = self._show([{"item": row["other_item"], "name": row["other_name"]}])
        return rows[: self.top]

    def groups(self, name: str, number: int) -> dict[str, Any]:
        demand, column = self.demand, group_column(number)
        sizes, rows, apart = demand.sizes(column), demand.split(column), distinctive(demand, column)
        if self.employers:
            self.employers.add_within_parts(rows + apart, column)
        self.tables += [
            Table("groups", rows, name, number),
            Table("distinctive", apart, name, number),
        ]
        listed = self.sizes[column] = dict(list(sizes.items())[:_GROUPS_LISTED])
        commonest = _grouped((row for row in rows if row["postings"]), "part")
        particular = _grouped(apart, "part")
        employers = self.employers.of_parts(column) if self.employers else {}
        # A group of two would be the darkest column, at 100%.
        firm = [(part, size) for part, size in sizes.items() if size >= FEWEST_FOR_A_SHARE]
        charted = dict((firm if len(firm) > 1 else list(sizes.items()))[:_GROUPS_CHARTED])
        items = self.items[:_HEAT_ROWS]
        shares = _shares(rows, items, charted)
        return {
            "name": name,
            "column": column,
            "count": len(sizes),
            "charted": len(charted),
            "charts": [charts.heat_map(items, charted, shares, n) for n in (False, True) if items],
            "parts": [
                {
                    "name": part,
                    "size": size,
                    "employers": employers.get(part),
                    "commonest": self._show(commonest[part][:_ROWS_IN_A_GROUP], column),
                    "distinctive": self._show(particular[part][:_ROWS_IN_A_GROUP], column),
                }
                for part, size in listed.items()
            ],
        }

    def periods(self) -> dict[str, Any]:
        demand = self.demand
        sizes = self.sizes["period"] = dict.fromkeys(demand.periods, 0) | demand.sizes("period")
        rows, changed, items = demand.split("period"), changes(demand), self.items[:_LINES]
        if self.employers:
            self.employers.add_to(changed)
        self.tables += [Table("periods", rows), Table("changes", changed)]
        shares = _shares(rows, items, sizes)
        # The wide interval of a period of two postings would flatten the rest of the chart.
        least = min(FEWEST_FOR_A_SHARE, ceil(mean(filter(None, sizes.values())) / 2))
        return {
            "fewest_drawn": least,
            "unit": demand.unit,
            "sizes": sizes,
            "undated": demand.total - sum(sizes.values()),
            "halves": [
                {"first": half[0], "last": half[-1], "size": sum(sizes[period] for period in half)}
                for half in halves(demand)
                if half
            ],
            "rising": self._show([row for row in changed if row["difference"] > 0][: self.top]),
            "falling": self._show([row for row in changed if row["difference"] < 0][: self.top]),
            "series": list(zip(items, shares, strict=True)),
            "charts": [
                charts.trends([item], sizes, [row], least)
                for item, row in zip(items, shares, strict=True)
                if len(sizes) > 1
            ],
        }


def _grouped(rows: Iterable[dict[str, Any]], key: str) -> dict[str, Rows]:
    groups = defaultdict(list)
    for row in rows:
        groups[row[key]].append(row)
    return groups


def _shares(rows: Rows, items: Rows, parts: Iterable[str]) -> list[list[float]]:
    found = {(row["item"], row["part"]): row["share"] for row in rows}
    return [[found.get((item["item"], part)) or 0.0 for part in parts] for item in items]
