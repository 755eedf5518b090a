"""The counts. An item is a linked concept, or else a normalised phrase."""

from collections.abc import Sequence
from typing import Any

import duckdb
import pyarrow

from ..errors import SkillSpanError
from ..linking.taxonomy import ESCO_PREFIX
from .dates import parse_dates, periods
from .loading import ResultFile

Rows = list[dict[str, Any]]

_ITEMS_COMPARED = 200
_WORDINGS, _EXAMPLES = 8, 3
_FEWEST_TOGETHER = 2

_PREPARE = r"""
CREATE TABLE counted AS
SELECT posting, coalesce(nullif(trim(grp), ''), '(none)') AS grp, nullif(trim(day), '') AS day
FROM postings WHERE posting IN (
    SELECT min(posting) FROM postings WHERE error IS NULL AND hash IS NOT NULL GROUP BY hash);

DELETE FROM spans WHERE posting NOT IN (SELECT posting FROM counted);

CREATE TABLE wordings AS
SELECT text, uri, label, any_value(concept) AS concept, count(*) AS uses,
    hash(coalesce(uri, ' ' || trim(
        regexp_replace(replace(lower(text), '\', ''), '[\s\p{Z}_*‐-]+', ' ', 'g'),
        ' ,;:!?"'))) AS item
FROM spans GROUP BY text, uri, label;

CREATE VIEW uses AS SELECT s.*, w.item FROM spans s
JOIN wordings w ON s.text = w.text AND s.label = w.label AND s.uri IS NOT DISTINCT FROM w.uri;

CREATE TABLE mentions AS SELECT DISTINCT posting, item FROM uses;

CREATE TABLE items AS
SELECT *, row_number() OVER (ORDER BY postings DESC, name, item) AS rank
FROM (
    SELECT item, max(uri) AS uri,
        coalesce(max(concept), regexp_replace(max((uses, text))[2], '\s+', ' ', 'g')) AS name,
        if(2 * sum(if(label = 'SKILL', uses, 0)) >= sum(uses), 'skill', 'knowledge') AS kind
    FROM wordings GROUP BY item
) JOIN (SELECT item, count(*) AS postings FROM mentions GROUP BY item) USING (item);
"""


class Demand:
    def __init__(self, db: duckdb.DuckDBPyConnection, files: Sequence[ResultFile]) -> None:
        self.db, self.files = db, files
        db.execute(_PREPARE)
        (self.totals,) = self.rows(
            """SELECT count(*) AS rows, count(error) AS failed,
                count(*) FILTER (error IS NULL AND hash IS NULL) AS empty,
                (SELECT count(*) FROM counted) AS counted,
                (SELECT count(DISTINCT posting) FROM mentions) AS with_spans,
                (SELECT count(*) FROM spans) AS spans, (SELECT count(uri) FROM spans) AS linked,
                (SELECT count(*) FROM items WHERE starts_with(uri, ?)) > 0 AS uses_esco,
                string_agg(DISTINCT model, ', ' ORDER BY model) AS models
            FROM postings""",
            ESCO_PREFIX,
        )
        self.total = self.totals["counted"]
        if not self.total:
            raise SkillSpanError("Every row is empty or failed, so there is nothing to count.")
        left_out = self.totals["failed"] + self.totals["empty"]
        self.totals["reposts"] = self.totals["rows"] - self.total - left_out

    def rows(self, query: str, *parameters: Any) -> Rows:
        result = self.db.execute(query, parameters)
        names = [column[0] for column in result.description]
        return [dict(zip(names, row, strict=True)) for row in result.fetchall()]

    def top(self, limit: int, *, kind: str | None = None, unlinked: bool = False) -> Rows:
        return self.rows(
            """SELECT item, name, kind, uri, postings, $1::BIGINT AS total, postings / $1 AS share
            FROM items WHERE kind = coalesce($2, kind) AND (uri IS NULL OR NOT $3)
            ORDER BY rank LIMIT $4""",
            *(self.total, kind, unlinked, limit),
        )

    def sizes(self, column: str) -> dict[str, int]:
        """Postings in each "grp" or "period", largest first."""
        query = f"""SELECT {column}, count(*) FROM counted WHERE {column} NOT NULL
            GROUP BY 1 ORDER BY 2 DESC, 1"""
        return dict(self.db.execute(query).fetchall())

    def split(self, column: str) -> Rows:
        """Shares in each "grp" or "period", for the overall top items and each part's own."""
        return self.rows(
            f"""WITH sizes AS (SELECT {column} AS part, count(*) AS total FROM counted GROUP BY 1),
            counts AS (
                SELECT {column} AS part, item, count(*) AS postings
                FROM mentions JOIN counted USING (posting) WHERE {column} NOT NULL GROUP BY 1, 2)
            SELECT part, item, name, kind, uri, counts.postings, total,
                counts.postings / total AS share
            FROM counts JOIN sizes USING (part) JOIN items USING (item)
            QUALIFY rank <= ?
                OR row_number() OVER (PARTITION BY part ORDER BY counts.postings DESC, rank) <= 20
            ORDER BY part, counts.postings DESC, rank""",
            _ITEMS_COMPARED,
        )

    def add_periods(self, order: str | None) -> tuple[list[str], str | None]:
        """Returns all periods, empty ones too, and a value that is no date if there is one."""
        values = [
            row["day"] for row in self.rows("SELECT DISTINCT day FROM counted WHERE day NOT NULL")
        ]
        parsed = parse_dates(values, order)
        days = {value: day for value, day in parsed.items() if day}
        unread = min(parsed.keys() - days.keys(), default=None)
        if not days:
            raise SkillSpanError(f"--date: no value is a date (one is {unread!r}). Try 2024-05-30.")
        names = periods(set(days.values()))
        table = pyarrow.table({"day": list(days), "period": [names[day] for day in days.values()]})
        self.db.register("days", table)
        self.db.execute(
            "CREATE OR REPLACE TABLE counted AS FROM counted LEFT JOIN days USING (day)"
        )
        return sorted(set(names.values())), unread

    def pairs(self, limit: int) -> Rows:
        """Lift is how many times as often two items meet as they would by chance."""
        return self.rows(
            """WITH ranked AS (
                SELECT posting, rank FROM mentions JOIN items USING (item) WHERE rank <= $2),
            pairs AS (
                SELECT a.rank AS first, b.rank AS second, count(*) AS postings
                FROM ranked a JOIN ranked b ON a.posting = b.posting AND a.rank < b.rank
                GROUP BY 1, 2)
            SELECT a.item, a.name, b.item AS other_item, b.name AS other_name, pairs.postings,
                $1::BIGINT AS total, pairs.postings / $1 AS share,
                pairs.postings * $1 / (a.postings * b.postings) AS lift
            FROM pairs JOIN items a ON a.rank = first JOIN items b ON b.rank = second
            WHERE pairs.postings >= $3 ORDER BY pairs.postings DESC, first, second LIMIT $4""",
            *(self.total, _ITEMS_COMPARED, _FEWEST_TOGETHER, limit),
        )

    def evidence(self, items: Sequence[int]) -> dict[int, dict[str, list]]:
        """Each item's commonest wordings, and example sentences from across the postings."""
        self.db.register("shown", pyarrow.table({"item": pyarrow.array(set(items), "uint64")}))
        rows = self.rows(
            r"""SELECT item, regexp_replace(text, '\s+', ' ', 'g') AS wording,
                count(DISTINCT posting) AS postings,
                arg_min([posting, start, "end"], hash(posting, start), $2) AS places
            FROM uses SEMI JOIN shown USING (item) GROUP BY 1, 2
            QUALIFY row_number() OVER (PARTITION BY item ORDER BY postings DESC, wording) <= $1
            ORDER BY postings DESC, wording""",
            *(_WORDINGS, _EXAMPLES),
        )
        places = [tuple(place) for row in rows for place in row["places"]]
        sentences = {}
        for file in self.files:
            sentences.update(file.contexts(self.db, places))
        evidence: dict[int, dict[str, list]] = {
            item: {"wordings": [], "examples": []} for item in items
        }
        for row in rows:
            evidence[row["item"]]["wordings"].append((row["wording"], row["postings"]))
        for turn in range(_EXAMPLES):
            for row in (row for row in rows if turn < len(row["places"])):
                examples = evidence[row["item"]]["examples"]
                sentence = sentences[tuple(row["places"][turn])]
                if len(examples) < _EXAMPLES and sentence not in examples:
                    examples.append(sentence)
        return evidence
