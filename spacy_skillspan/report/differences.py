"""What sets a group apart, and what is rising or falling."""

from itertools import accumulate

import numpy

from .demand import Demand
from .schema import Rows
from .statistics import beyond_chance, difference, with_shares

FEWEST_TO_COMPARE = 5


def distinctive(demand: Demand, column: str) -> Rows:
    """The items that a group asks for more often than the other postings do."""
    sizes = demand.sizes(column)
    if len(sizes) < 2:
        return []
    rows = demand.rows(
        f"""SELECT part, item, name, kind, item_kind, uri, counts.postings,
            items.postings - counts.postings AS other_postings
        FROM {demand.counts_table(column)} AS counts JOIN items USING (rank)
        WHERE counts.postings >= {FEWEST_TO_COMPARE} ORDER BY rank, part"""
    )
    for row in rows:
        row.update(total=sizes[row["part"]], other_total=demand.total - sizes[row["part"]])
    tests = _comparable(demand) * sum(size >= FEWEST_TO_COMPARE for size in sizes.values())
    higher = (row for row in _surest(rows, tests) if row["difference"] > 0)
    return sorted(higher, key=lambda row: row["part"])


def halves(demand: Demand) -> tuple[list[str], list[str]]:
    """The earlier and the later periods, cut where they hold most nearly equal postings."""
    sizes = demand.sizes("period")
    periods = sorted(sizes)
    before = list(accumulate(sizes[period] for period in periods))
    cuts = range(1, len(periods))
    cut = min(cuts, key=lambda cut: abs(2 * before[cut - 1] - before[-1]), default=0)
    return periods[:cut], periods[cut:]


def changes(demand: Demand) -> Rows:
    """The items whose share in the later periods differs from that in the earlier ones."""
    sizes, (earlier, later) = demand.sizes("period"), halves(demand)
    if not earlier:
        return []
    rows = demand.rows(
        f"""SELECT item, name, kind, item_kind, uri, counts.* EXCLUDE rank,
            $2::BIGINT AS total, $3::BIGINT AS other_total
        FROM (
            SELECT rank, sum(if(part >= $1, postings, 0)) AS postings,
                sum(if(part < $1, postings, 0)) AS other_postings
            FROM {demand.counts_table("period")} GROUP BY rank) AS counts JOIN items USING (rank)
        WHERE greatest(counts.postings, other_postings) >= {FEWEST_TO_COMPARE} ORDER BY rank""",
        later[0],
        *(sum(sizes[period] for period in half) for half in (later, earlier)),
    )
    return _surest(rows, _comparable(demand))


def _comparable(demand: Demand) -> int:
    query = f"SELECT count(*) AS count FROM tallies WHERE postings >= {FEWEST_TO_COMPARE}"
    return int(demand.rows(query)[0]["count"])


def _surest(rows: Rows, tests: int) -> Rows:
    """Keeps the differences beyond chance, ranked by the end of their interval nearest to zero."""
    names = ("postings", "total", "other_postings", "other_total")
    a, of_a, b, of_b = (numpy.array([row[name] for row in rows], float) for name in names)
    lows, highs = difference(a, of_a, b, of_b)
    sureness = numpy.maximum(lows, -highs)
    is_kept = beyond_chance(a, of_a, b, of_b, tests) & (sureness > 0)
    kept = []
    for index in sorted(numpy.flatnonzero(is_kept), key=lambda index: -sureness[index]):
        row = rows[index]
        row["other_share"] = row["other_postings"] / row["other_total"]
        row["difference"] = row["postings"] / row["total"] - row["other_share"]
        row["difference_low"], row["difference_high"] = float(lows[index]), float(highs[index])
        kept.append(row)
    return with_shares(kept)
