"""Each span's section, need and years, from its line's section and cues such as "is a plus"."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ..records import Need, Section
from .classifier import LineClassifier, bundled_classifier
from .clauses import values_at
from .lines import read_lines
from .needs import Cue, find_needs
from .sections import Place, place_lines
from .years import find_years, years_of_lists


class Context(NamedTuple):
    section: Section | None = None
    need: Need | None = None
    years: int | None = None


def find_contexts(
    text: str,
    sentences: Sequence[tuple[int, int]],
    starts: Sequence[int],
    classifier: LineClassifier | None = None,
) -> list[Context]:
    """One context per span. `sentences` and the spans' `starts` are character offsets."""
    contexts = [Context()] * len(starts)
    if not starts or not sentences:
        return contexts
    lines = read_lines(text, sentences)
    places = place_lines(text, lines, classifier or bundled_classifier())
    line_starts, members = [line.start for line in lines], defaultdict(list)
    for index, start in enumerate(starts):
        members[max(bisect_right(line_starts, start) - 1, 0)].append(index)
    listed_years = years_of_lists(text, lines)
    for number, indexes in members.items():
        line = lines[number]
        body = text[line.body : line.end]
        offsets = [starts[index] - line.body for index in indexes]
        cues, years = values_at(find_needs(body), offsets), values_at(find_years(body), offsets)
        for index, cue, least in zip(indexes, cues, years, strict=True):
            least = listed_years.get(number) if least is None else least
            contexts[index] = _context(places[number], cue, least)
    return contexts


def _context(place: Place, cue: Cue | None, years: int | None) -> Context:
    if cue and cue.need is None:
        return Context("benefits")
    is_asked = place.section == "requirements" or (cue is not None and cue.is_sure)
    if not is_asked and not (place.section is None and (cue or years is not None)):
        return Context(place.section)
    need = cue.need if cue else place.need or "required"
    return Context("requirements", need, None if need == "not_needed" else years)
