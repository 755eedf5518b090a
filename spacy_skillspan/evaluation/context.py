"""Scoring spans' sections and needs against labelled parts of their postings."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import srsly

from ..context.asking import Context

Part = Sequence[Any]  # start, end, section and need
_KINDS = {
    "duties": ("duties", None),
    "required": ("requirements", "required"),
    "preferred": ("requirements", "preferred"),
    "employer": ("employer", None),
}


def read_labelled(path: Path, data: Path) -> list[dict[str, Any]]:
    """Labelled postings with their text. The labels hold only ids, and `data` the postings."""
    labels = list(srsly.read_jsonl(path))
    postings = {
        (source, row["id"]): row
        for source in {label["source"] for label in labels}
        for row in srsly.read_gzip_jsonl(data / f"postings/{source}.jsonl.gz")
    }
    return [postings[label["source"], label["id"]] | label for label in labels]


def sorted_parts(advert: dict[str, str]) -> list[Part]:
    """The parts of an advert whose lines are also listed by kind, as Zhou et al. list them."""
    kinds: dict[str, set[str]] = {}
    for kind in _KINDS:
        for line in filter(None, map(str.strip, advert[kind].splitlines())):
            kinds.setdefault(line, set()).add(kind)
    parts: list[Part] = []
    for line in sorted(kinds, key=len, reverse=True):  # a short line may recur inside a long one
        for match in re.finditer(re.escape(line), advert["text"]) if len(kinds[line]) == 1 else ():
            if not any(start < match.end() and match.start() < end for start, end, *_ in parts):
                parts.append((*match.span(), *_KINDS[min(kinds[line])]))
    return sorted(parts, key=lambda part: part[0])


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
