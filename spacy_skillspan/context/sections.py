"""Each line's section, from the heading above it, its own words and its neighbours'.

A hidden Markov model joins the three. A line is either still under its heading, or in one of the
five sections regardless of it: postings often move on to their next part without a heading.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..records import Need, Section
from .classifier import SECTIONS, LineClassifier
from .headings import OPEN, Heading
from .lines import BLANK_LINE, GLUED, NEW_LINE, Line

# `_CHANGE` holds the probability that the section changes inside a list, between sentences, and
# where the layout changes. `_LEAVE` holds the probability that a firm heading stops applying at
# the same three places. All were chosen on the development postings.
IN_LIST, IN_PROSE, AT_BREAK = range(3)
_CHANGE = (0.08, 0.45, 0.6)
_LEAVE = (0.002, 0.02, 0.25)
_TRUST_IN_FIRM, _TRUST_IN_OTHER = 0.999, 0.6
# Under a firm heading, the probability that a line's words give to the heading's section is raised
# to a floor, and multiplied by the heading's weight.
_FLOOR, _HEADING_WEIGHT = 0.02, 1.5
_SURE_ENOUGH = 0.45

_UNDER = len(SECTIONS)  # the state of a line that is still under its heading


class Place(NamedTuple):
    section: Section | None
    need: Need | None  # what the heading says, which the line's own words may overrule


class Part(NamedTuple):
    heading: Heading
    lines: list[int]


def split_parts(lines: Sequence[Line]) -> Iterator[Part]:
    """Groups lines under their headings.

    A line such as "Location: Leeds" is a part of its own, and the part around it continues.
    """
    part, has_topics = Part(OPEN, []), False
    for number, line in enumerate(lines):
        heading = line.heading
        if heading is None:
            part.lines.append(number)
            continue
        is_within = heading.section == part.heading.section
        if is_within and heading.need is None and part.heading.need:
            # A topic such as "Education" directly under "Preferred" is a subheading. It inherits
            # the need, as do the topics after it.
            has_topics = has_topics or not any(lines[n].has_body for n in part.lines[:2])
            if has_topics or line.has_body or line.has_bullet:
                heading = heading._replace(need=part.heading.need)
        else:
            has_topics = False
        if line.has_body and line.body > line.start and (heading.is_field or line.has_bullet):
            if heading.is_field or is_within:
                yield Part(heading, [number])
            else:
                part.lines.append(number)
        elif is_within and not heading.is_firm and heading.need in (None, part.heading.need):
            part.lines.append(number)
        else:
            yield part
            part = Part(heading, [number])
    yield part


def place_lines(text: str, lines: Sequence[Line], classifier: LineClassifier) -> list[Place]:
    if not lines:
        return []
    by_words = classifier.probabilities([text[line.body : line.end] for line in lines])
    places = [Place(None, None)] * len(lines)
    for part in split_parts(lines):
        if not part.lines:
            continue
        after_list = set(_paragraphs_after_list(part, lines))
        for number, chances in zip(part.lines, chances_in(part, lines, by_words), strict=True):
            *by_section, under_heading = chances.tolist()
            if part.heading.section:
                by_section[SECTIONS.index(part.heading.section)] += under_heading
            if (best := max(by_section)) >= _SURE_ENOUGH:
                section = SECTIONS[by_section.index(best)]
                is_under = section == part.heading.section and 2 * under_heading > best
                has_need = is_under and number not in after_list
                places[number] = Place(section, part.heading.need if has_need else None)
    return places


def _paragraphs_after_list(part: Part, lines: Sequence[Line]) -> Iterator[int]:
    """A heading's need holds for its bullets, and not for the paragraphs that follow them."""
    has_list = is_paragraph = False
    for number in part.lines[1:]:
        line = lines[number]
        has_list = has_list or line.has_bullet
        is_paragraph = has_list and not line.has_bullet and (is_paragraph or line.gap == BLANK_LINE)
        if is_paragraph:
            yield number


def chances_in(part: Part, lines: Sequence[Line], by_words: np.ndarray) -> np.ndarray:
    """The forward-backward algorithm. A `(lines, states)` array, whose last state is `_UNDER`."""
    heading, count = part.heading, len(part.lines)
    evidence = np.zeros((count, _UNDER + 1))
    evidence[:, :_UNDER] = by_words[part.lines] + 1e-3
    trust = 0.0
    if heading.section:
        trust = _TRUST_IN_FIRM if heading.is_firm or heading.is_field else _TRUST_IN_OTHER
        own = evidence[:, SECTIONS.index(heading.section)]
        evidence[:, _UNDER] = _HEADING_WEIGHT * np.maximum(own, _FLOOR) if heading.is_firm else own
    evidence[[not lines[number].has_body for number in part.lines]] = 1
    moves = _MOVES[heading.is_firm]
    steps = [moves[joint(lines, number)] for number in part.lines[1:]]
    forward = np.empty_like(evidence)
    state = np.array([*[(1 - trust) / _UNDER] * _UNDER, trust]) * evidence[0]
    forward[0] = state = state / state.sum()
    for row, step in enumerate(steps, start=1):
        state = state @ step * evidence[row]
        forward[row] = state = state / state.sum()
    backward = np.ones(_UNDER + 1)
    for row in range(count - 1, 0, -1):
        backward = steps[row - 1] @ (evidence[row] * backward)
        backward /= backward.sum()
        forward[row - 1] *= backward
    chances: np.ndarray = forward / forward.sum(axis=1, keepdims=True)
    return chances


def joint(lines: Sequence[Line], number: int) -> int:
    """How a line is joined to the one before it."""
    above, line = lines[number - 1], lines[number]
    if above.is_marked and (above.heading is None or not above.has_body):
        return IN_LIST
    if line.is_marked and not line.has_bullet:
        return AT_BREAK
    if line.has_bullet and above.has_bullet and line.gap <= max(above.gap, NEW_LINE):
        return IN_LIST
    if line.gap >= NEW_LINE and not line.has_bullet:
        follows_heading = number > 1 and not lines[number - 2].has_body
        if above.has_bullet or (line.gap > above.gap and not follows_heading):
            return AT_BREAK
    return IN_LIST if line.gap == GLUED or line.gap == above.gap == NEW_LINE else IN_PROSE


def _moves(change: float, leave: float) -> np.ndarray:
    moves = np.full((_UNDER + 1, _UNDER + 1), change / (_UNDER - 1))
    np.fill_diagonal(moves, 1 - change)
    moves[:, _UNDER] = 0
    moves[_UNDER] = [*[leave / _UNDER] * _UNDER, 1 - leave]
    return moves


_MOVES = {
    True: list(map(_moves, _CHANGE, _LEAVE)),
    False: list(map(_moves, _CHANGE, _CHANGE)),
}
