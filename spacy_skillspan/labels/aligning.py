"""Fitting character ranges to a Doc's tokens."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from spacy.tokens import Doc

from ..tagging.bio import Range
from .rows import Change, Mark

MOVED = "missed token boundaries: moved to whole tokens"
OVERLAPPING = "overlapped another of its group: the longer one is kept"
BLANK = "held no token, or lay outside the text: left out"
MISQUOTED = "quoted other text than its offsets: the offsets are used"
_LONGEST_QUOTE = 300


def align(doc: Doc, name: str, marks: Sequence[Mark]) -> tuple[list[Range], list[Change]]:
    """One group's marks as token ranges that do not overlap, and what had to change for that."""
    text, tokens = doc.text, [token for token in doc if not token.is_space]
    starts, ends = [t.idx for t in tokens], [t.idx + len(t) for t in tokens]
    is_taken, ranges, changes = bytearray(len(tokens)), [], []

    def quote(start: int, end: int) -> str:
        return text[max(start, 0) : max(min(end, start + _LONGEST_QUOTE), 0)]

    def note(mark: Mark, change: str, now: str = "") -> None:
        found = quote(mark.start, mark.end)
        changes.append(Change(name, change, mark.label, mark.start, mark.end, found, now))

    for mark in sorted(marks, key=lambda mark: (mark.start - mark.end, mark.start)):
        first, end = bisect_right(ends, mark.start), bisect_left(starts, mark.end)
        if not 0 <= mark.start < mark.end <= len(text) or first >= end:
            note(mark, BLANK)
        elif is_taken.find(1, first, end) >= 0:
            note(mark, OVERLAPPING)
        else:
            if (mark.start, mark.end) != (starts[first], ends[end - 1]):
                note(mark, MOVED, quote(starts[first], ends[end - 1]))
            if mark.quoted not in (None, text[mark.start : mark.end]):
                note(mark, MISQUOTED)
            is_taken[first:end] = [True] * (end - first)
            ranges.append((tokens[first].i, tokens[end - 1].i + 1))
    return sorted(ranges), changes
