"""The counts: how many postings ask for each item, in all and in each group or period."""

from collections.abc import Sequence
from typing import Any

import numpy
import pyarrow
from scipy.sparse import csc_array

from ..errors import SkillSpanError
from ..items.overrides import Overrides
from .counting import count_items
from .dates import calendar_of
from .evidence import WORDINGS_SHOWN, Scope, gather_evidence
from .loading import ResultFile
from .recounting import recount
from .sample import choose_copies, mixture_warnings, totals_of
from .schema import Database, Rows, rows_of
from .statistics import with_shares

_ITEMS_COMPARED, _OWN_ITEMS = 200, 20
_FEWEST_TOGETHER = 2
_MOST_PARTS_WITH_ZEROS = 500


class Demand:
    def __init__(
        self,
        db: Database,
        files: Sequence[ResultFile],
        *,
        overrides: Overrides | None = None,
        count_all: bool = False,
    ) -> None:
        self.db, self.files = db, files
        self.periods: list[str] = []
        self.unit = ""
        choose_copies(db)
        self.totals = totals_of(db, count_all=count_all)
        self.total = self.totals["counted"]
        if not self.total:
            raise SkillSpanError("Every row is empty or failed, so there is nothing to count.")
        self.warnings = [warning for file in files for warning in file.warnings]
        self.warnings += mixture_warnings(db, self.totals, len(files))
        self.warnings += recount(db, overrides, keeps_links=not self.totals["is_partly_linked"])
        count_items(db, count_all=count_all)
        self.totals |= self.rows(
            """SELECT (SELECT count(DISTINCT number) FROM mentions) AS with_spans,
                (SELECT count(*) FROM tallies) AS items"""
        )[0]

    def rows(self, query: str, *parameters: Any) -> Rows:
        return rows_of(self.db, query, *parameters)

    def add_periods(
        self, order: str | None, unit: str | None = None
    ) -> tuple[list[str], str | None]:
        """Returns all periods, empty ones too, and a value that is in none if there is one."""
        query = """SELECT day, count(DISTINCT hash) FROM postings
            WHERE trim(day) <> '' AND error IS NULL AND hash NOT NULL GROUP BY day ORDER BY day"""
        postings = dict(self.db.execute(query).fetchall())
        calendar = calendar_of(postings, order, unit)
        dates = list(calendar.days.values())
        names = [calendar.periods[day] for day in dates]
        table = pyarrow.table({"day": list(calendar.days), "date": dates, "period": names})
        self.db.register("calendar", table)
        choose_copies(self.db, "FROM calendar")
        used, every = self.sizes("period"), set(calendar.periods.values())
        self.periods = sorted(name for name in every if min(used) <= name <= max(used))
        self.unit = calendar.unit
        return self.periods, min(postings.keys() - calendar.days.keys(), default=None)

    def top(self, limit: int, *, kind: str | None = None, unlinked: bool = False) -> Rows:
        """`kind` is "skill" or "knowledge"."""
        rows = self.rows(
            f"""SELECT *, $1::BIGINT AS total FROM items JOIN (
                SELECT item, list(text ORDER BY place) AS wordings FROM spellings
                WHERE place <= {WORDINGS_SHOWN} GROUP BY item) USING (item)
            WHERE kind = coalesce($2, kind) AND (uri IS NULL OR NOT $3) ORDER BY rank LIMIT $4""",
            *(self.total, kind, unlinked, limit),
        )
        return with_shares(rows)

    def categories(self) -> Rows:
        """A posting counts once in a category, however many of its spans belong there."""
        query = "SELECT *, $1::BIGINT AS total FROM categories ORDER BY postings DESC, name"
        return with_shares(self.rows(query, self.total))

    def sizes(self, column: str) -> dict[str, int]:
        """Postings in each "grp" or "period", largest first."""
        query = f"""SELECT {column}, count(*) FROM counted WHERE {column} NOT NULL
            GROUP BY 1 ORDER BY 2 DESC, 1"""
        return dict(self.db.execute(query).fetchall())

    def counts_table(self, column: str) -> str:
        """The name of a table of each item's postings in each part."""
        self.db.execute(
            f"""CREATE TABLE IF NOT EXISTS counts_{column} AS
            SELECT {column} AS part, rank, count(*) AS postings
            FROM mentions JOIN items USING (item) JOIN counted USING (number)
            WHERE {column} NOT NULL GROUP BY 1, 2"""
        )
        return f"counts_{column}"

    def split(self, column: str) -> Rows:
        """Shares in each "grp" or "period", for the overall top items and each part's own.

        A count of zero has a row too, as has a period without postings, whose share is None.
        """
        sizes = dict.fromkeys(self.periods if column == "period" else [], 0) | self.sizes(column)
        counts = self.counts_table(column)
        self.db.register(
            "parts", pyarrow.table({"part": list(sizes), "total": list(sizes.values())})
        )
        wanted = f"""SELECT part, rank FROM {counts} QUALIFY rank <= {_ITEMS_COMPARED}
            OR row_number() OVER (PARTITION BY part ORDER BY postings DESC, rank) <= {_OWN_ITEMS}"""
        if column == "period":  # every item gets a whole series
            wanted = f"""SELECT part, rank FROM parts, (SELECT rank FROM ({wanted})
                UNION SELECT rank FROM items WHERE rank <= {_ITEMS_COMPARED})"""
        elif len(sizes) <= _MOST_PARTS_WITH_ZEROS:
            wanted = f"""FROM ({wanted})
                UNION SELECT part, rank FROM parts, items WHERE rank <= {_ITEMS_COMPARED}"""
        rows = self.rows(
            f"""SELECT part, item, name, kind, item_kind, uri, total,
                coalesce(counts.postings, 0) AS postings
            FROM ({wanted}) LEFT JOIN {counts} AS counts USING (part, rank)
            JOIN parts USING (part) JOIN items USING (rank)
            ORDER BY part, coalesce(counts.postings, 0) DESC, rank"""
        )
        return with_shares(rows)

    def pairs(self, limit: int) -> Rows:
        """Lift is how many times as often two items meet as they would by chance."""
        items = self.top(_ITEMS_COMPARED)
        uses = self.matrix([row["item"] for row in items])
        together = numpy.triu((uses.T @ uses).toarray(), 1)
        found = zip(*numpy.nonzero(together >= _FEWEST_TOGETHER), strict=True)
        rows = []
        for first, second in sorted(found, key=lambda pair: -together[pair])[:limit]:
            one, other, postings = items[first], items[second], int(together[first, second])
            rows.append(
                {
                    **{key: one[key] for key in ("item", "name", "total")},
                    **{f"other_{key}": other[key] for key in ("item", "name")},
                    "postings": postings,
                    "lift": postings * self.total / (one["postings"] * other["postings"]),
                }
            )
        return with_shares(rows)

    def matrix(self, items: Sequence[int]) -> csc_array:
        """A row for each posting and a column for each of the items, with 1 for a mention."""
        chosen = {
            "item": pyarrow.array(items, "uint64"),
            "place": numpy.arange(len(items), dtype="i4"),
        }
        self.db.register("chosen", pyarrow.table(chosen))
        found = self.db.sql(
            "SELECT number, place FROM mentions JOIN chosen USING (item)"
        ).fetchnumpy()
        ones = numpy.ones(len(found["number"]), "i4")
        return csc_array((ones, (found["number"], found["place"])), shape=(self.total, len(items)))

    def evidence(self, items: Sequence[int]) -> dict[int, dict[str, Any]]:
        """Each item's commonest wordings, and example sentences from across the postings."""
        found = gather_evidence(self.db, self.files, [Scope(item) for item in items])
        return {scope.item: evidence for scope, evidence in found.items()}
