"""Scoring spans' sections and needs against labelled parts of their postings."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from ..context.asking import Context

Part = Sequence[Any]  # start, end, section and need


def context_at(parts: Sequence[Part], offset: int) -> Context | None:
    """The label of a span that starts at `offset`, from parts that are in order."""
    number = bisect_right(parts, offset, key=lambda part: part[0]) - 1
    return Context(*parts[number][2:]) if number >= 0 and offset < parts[number][1] else None


def score_contexts(pairs: Iterable[tuple[Context, Context]]) -> dict[str, float]:
    """Percentages, from each span's label and result. A null section counts as wrong."""
    counts: Counter[str] = Counter()
    for label, found in pairs:
        counts["spans"] += 1
        counts["right"] += label.section == found.section
        counts["null"] += found.section is None
        counts["labelled"] += label.need == "preferred"
        counts["found"] += found.need == "preferred"
        counts["both"] += label.need == found.need == "preferred"

    def percent(part: int, whole: int) -> float:
        return round(100 * part / max(whole, 1), 1)

    return {
        "spans": counts["spans"],
        "right section": percent(counts["right"], counts["spans"]),
        "null section": percent(counts["null"], counts["spans"]),
        "preferred spans": counts["labelled"],
        "preferred precision": percent(counts["both"], counts["found"]),
        "preferred recall": percent(counts["both"], counts["labelled"]),
        "preferred F1": percent(2 * counts["both"], counts["found"] + counts["labelled"]),
    }
