"""Offsets in UTF-16 units, as tools in the browser count them, where an emoji counts as two."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from .rows import Change, Labelled, Mark

_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")
_LONGEST_LOOK = 200
RECOUNTED = "had offsets in UTF-16 units, where an emoji counts as two: converted"
UNSURE = "had offsets that fit UTF-16 units and characters equally well: read as {}"


def to_code_points(postings: Sequence[Labelled]) -> list[Change]:
    """Corrects one file's marks in place.

    No export states its unit, and the same file format is written by browsers and by scripts. So
    each posting is read in the unit under which its spans fit their quotes and the edges of words.
    Where both fit, the file's other postings decide, and then the tool's own habit.
    """
    choices = [
        (posting, marks, _fit(posting.text, marks) - _fit(posting.text, posting.marks))
        for posting in postings
        if posting.words is None and (marks := _from_units(posting)) != posting.marks
    ]
    file_lead = sum(lead for _, _, lead in choices)
    changes = []
    for posting, marks, lead in choices:
        is_in_units = (lead or file_lead or posting.tool == "doccano") > 0
        if not lead and not file_lead:
            unit = "UTF-16 units" if is_in_units else "characters"
            changes.append(Change(posting.id, UNSURE.format(unit)))
        elif is_in_units:
            changes.append(Change(posting.id, RECOUNTED))
        if is_in_units:
            posting.marks = marks
    return changes


def _from_units(posting: Labelled) -> list[Mark]:
    found = _TWO_UNITS.finditer(posting.text)
    pairs = [match.start() + earlier for earlier, match in enumerate(found)]
    return [
        mark._replace(
            start=mark.start - bisect_left(pairs, mark.start),
            end=mark.end - bisect_left(pairs, mark.end - 1),
        )
        for mark in posting.marks
    ]


def _fit(text: str, marks: Sequence[Mark]) -> int:
    def is_edge(inner: int, outer: int) -> bool:
        splits_word = 0 <= outer < len(text) and text[inner].isalnum() and text[outer].isalnum()
        return not splits_word and not text[inner].isspace()

    points = 0
    for start, end, _, quoted in marks:
        if 0 <= start < end <= len(text):
            points += 1 + 4 * (len(quoted or "") == end - start and text[start:end] == quoted)
            if any(map(str.isalnum, text[start : min(end, start + _LONGEST_LOOK)])):
                points += is_edge(start, start - 1) + is_edge(end - 1, end)
    return points
