"""Where a span may start and end: not on a separator, and not with half a pair of brackets."""

from collections.abc import Sequence
from itertools import pairwise

from .bio import Range

_SEPARATORS = frozenset(",;:/-&")
_CLOSER_OF = {"(": ")", "[": "]", "{": "}"}
_OPENER_OF = {closer: opener for opener, closer in _CLOSER_OF.items()}
_BRACKETS = frozenset([*_CLOSER_OF, *_OPENER_OF])


def tidy(words: Sequence[str], span: Range, room: Range) -> Range | None:
    """The span with clean edges, or None if it holds no letter or digit.

    A span that stops just short of its closing bracket takes it in. Any other unmatched bracket
    cuts the span, and the longest part is kept.

    room: the words around the span that it may grow into.
    """
    start, end = span
    unmatched = _unmatched(words, start, end)
    if unmatched:
        (first_row, first), (last_row, last) = unmatched[0], unmatched[-1]
        if end < room[1] and words[end] == _CLOSER_OF.get(last) and start < last_row < end - 1:
            end += 1
        if start > room[0] and words[start - 1] == _OPENER_OF.get(first):
            start -= start < first_row < span[1] - 1
        unmatched = _unmatched(words, start, end)
    # A bracket that the tokenizer left inside a word cannot be cut off.
    cuts = [row for row, _ in unmatched if words[row] in _BRACKETS]
    parts = (_stripped(words, a + 1, b) for a, b in pairwise([start - 1, *cuts, end]))
    return max(filter(None, parts), key=lambda part: part[1] - part[0], default=None)


def _unmatched(words: Sequence[str], start: int, end: int) -> list[tuple[int, str]]:
    """The row and the character of each bracket that has no partner in the range."""
    left: list[tuple[int, str]] = []
    for row in range(start, end):
        for character in filter(_BRACKETS.__contains__, words[row]):
            if left and left[-1][1] == _OPENER_OF.get(character):
                left.pop()
            else:
                left.append((row, character))
    return left


def _stripped(words: Sequence[str], start: int, end: int) -> Range | None:
    if not any(character.isalnum() for word in words[start:end] for character in word):
        return None
    kept = [row for row in range(start, end) if words[row] not in _SEPARATORS]
    return kept[0], kept[-1] + 1
