"""How many employers lie behind a count, and how much of it the largest one supplies."""

from typing import Any

import pyarrow

from .schema import Database, Rows, rows_of

EMPLOYER_FIELDS = ["employers", "top_employer", "top_employer_share"]
_PAIRS = pyarrow.schema({"part": pyarrow.string(), "item": pyarrow.uint64()})


class Employers:
    """Make it after `Demand.add_periods`, which settles the employer of a reposted text."""

    def __init__(self, db: Database) -> None:
        self.db = db
        db.execute(
            """CREATE TABLE employer_names AS
            SELECT employer_key, min(employer) AS employer FROM counted
            WHERE employer NOT NULL GROUP BY 1"""
        )
        query = """SELECT count(DISTINCT employer_key) AS employers,
            count(*) - count(employer) AS without_employer FROM counted"""
        (self.totals,) = rows_of(db, query)
        uses = "SELECT item, number FROM mentions SEMI JOIN items USING (item)"
        self._of_items = self._behind(uses, "item")

    def add_to(self, rows: Rows) -> None:
        for row in rows:
            row.update(self._of_items[(row["item"],)])

    def add_within_parts(self, rows: Rows, column: str) -> None:
        """For rows about an item in one part of the postings, as `Demand.split` gives them."""
        pairs = {name: [row[name] for row in rows] for name in _PAIRS.names}
        self.db.register("pairs", pyarrow.table(pairs, _PAIRS))
        uses = f"""SELECT part, item, number FROM mentions
            JOIN (SELECT number, {column} AS part FROM counted) USING (number)
            SEMI JOIN pairs USING (part, item)"""
        found = self._behind(uses, "part", "item")
        nobody = dict.fromkeys(EMPLOYER_FIELDS) | {"employers": 0}
        for row in rows:
            row.update(found.get((row["part"], row["item"]), nobody))

    def of_parts(self, column: str) -> dict[str, dict[str, Any]]:
        found = self._behind(f"SELECT {column} AS part, number FROM counted", "part")
        return {part: fields for (part,), fields in found.items()}

    def _behind(self, uses: str, *keys: str) -> dict[tuple, dict[str, Any]]:
        """`uses` is a query for the keys and the number of each posting that they occur in."""
        names = ", ".join(keys)
        rows = self.db.execute(
            f"""SELECT {names}, employers, employer, share FROM (
                SELECT {names}, count(employer_key) AS employers,
                    arg_max(employer_key, (postings, employer_key)) AS employer_key,
                    max(if(employer_key NOT NULL, postings, NULL)) / sum(postings) AS share
                FROM (
                    SELECT {names}, employer_key, count(*) AS postings
                    FROM ({uses}) JOIN (SELECT number, employer_key FROM counted) USING (number)
                    GROUP BY ALL
                ) GROUP BY {names}
            ) LEFT JOIN employer_names USING (employer_key)"""
        ).fetchall()
        return {row[:-3]: dict(zip(EMPLOYER_FIELDS, row[-3:], strict=True)) for row in rows}
