"""Sentence boundaries in postings, from punctuation and from layout."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from .tokens import ABBREVIATIONS, LIST_NUMBER

# U+F0A7 to U+F0FC are Word's symbol-font bullets, and U+0095 is Windows-1252's.
BULLET = re.compile(r"[•·‣⁃∙▪▫■□●○◦◆◇►▸▶➢➤➔→✓✔☑❖\x95\uf0a7-\uf0fc]")
LINE_MARKER = re.compile(rf"{BULLET.pattern}|[-–—]+|[+>]|\*|#+|{LIST_NUMBER}")

_LINE_BREAK = re.compile(r"\r\n|[\n\r\v\f\x85\u2028\u2029]")
_INNER_STOP = re.compile(rf"(?:[A-Za-z]\.)+|Ph\.D\.|(?i:{ABBREVIATIONS})\.|{LIST_NUMBER}|\.\.+")
_CLOSERS = frozenset([*")]\"'”’.!?*_", "**", "__"])
_UNFINISHED = frozenset(
    ", & / ( a an and as at by for from in including of on or our the to with your".split()
)
_SHORTEST_WRAPPED_LINE = 30
_WRAP_WIDTHS = range(40, 133)


@dataclass
class _Line:
    first: int
    last: int
    width: int = 0


def sentence_starts(
    words: Sequence[str], spaces: Sequence[bool], lines: set[int] | None = None
) -> set[int]:
    """The tokens that start a sentence. Whitespace stays with the sentence before it.

    lines: the result of `line_starts`, if the caller has it already.
    """
    lines = line_starts(words, spaces) if lines is None else lines
    starts = lines | set(_inline_starts(words, spaces))
    first_word = next((index for index, word in enumerate(words) if not word.isspace()), 0)
    return {0} | (starts - {first_word}) if words else set()


def line_starts(words: Sequence[str], spaces: Sequence[bool]) -> set[int]:
    """The first token of each later line that does not continue a hard-wrapped one."""
    starts = set()
    for number, lines in enumerate(_paragraphs(words, spaces)):
        if number:
            starts.add(lines[0].first)
        pairs = list(zip(lines, lines[1:], strict=False))
        wrapped = [_clearly_wrapped(words, *pair) for pair in pairs]
        margin = max(line.width for line in lines)
        # Before a capital, only a full line in a paragraph of wrapped prose gives it away.
        is_prose = margin in _WRAP_WIDTHS and 2 * sum(wrapped) >= len(wrapped)
        for (above, line), is_wrapped in zip(pairs, wrapped, strict=True):
            is_full = above.width + len(words[line.first]) >= margin - 2
            if not (is_wrapped or (is_prose and is_full and _may_wrap(words, above, line))):
                starts.add(line.first)
    return starts


def _paragraphs(words: Sequence[str], spaces: Sequence[bool]) -> list[list[_Line]]:
    paragraphs: list[list[_Line]] = []
    breaks = 2
    for index, word in enumerate(words):
        if word.isspace():
            breaks += len(_LINE_BREAK.findall(word))
            continue
        if breaks > 1:
            paragraphs.append([])
        if breaks:
            paragraphs[-1].append(_Line(index, index))
        line = paragraphs[-1][-1]
        line.last = index
        line.width += len(word) + spaces[index]
        if "\n" in word:  # a word hyphenated at the line's end
            line.width = len(word.rpartition("\n")[2]) + spaces[index]
        breaks = 0
    return paragraphs


def _may_wrap(words: Sequence[str], above: _Line, line: _Line) -> bool:
    is_heading = words[above.first][0] == "#" or words[above.last] == "**"
    is_finished = words[above.last][-1] in ":;" or _ends_sentence(words[above.last], "")
    return not (is_heading or is_finished or LINE_MARKER.fullmatch(words[line.first]))


def _clearly_wrapped(words: Sequence[str], above: _Line, line: _Line) -> bool:
    if not _may_wrap(words, above, line):
        return False
    # A short line before a lower-case one is a list, such as "python" over "sql".
    runs_on = words[line.first].islower() and above.width >= _SHORTEST_WRAPPED_LINE
    return runs_on or words[above.last] in _UNFINISHED


def _ends_sentence(word: str, following: str) -> bool:
    if word == "etc.":
        return following.istitle()
    return word[-1] in ".!?" and not _INNER_STOP.fullmatch(word)


def _is_seam(previous: str, word: str) -> bool:
    """Whether two tokens that touch are the end of one list item and the start of the next."""
    if word[0].isdigit():
        return previous[-3:].isalpha() and len(previous) > 2
    if not word[0].isupper() or previous in _UNFINISHED:
        return False
    ends_item = previous[-1].isalnum() or previous[-1] in ":)%+" or previous[-2:] in ("C#", "F#")
    return ends_item and (word[1:2].islower() or not previous[-1].isdigit())


def _inline_starts(words: Sequence[str], spaces: Sequence[bool]) -> Iterator[int]:
    """Starts after a full stop, and at the bullets, gaps and seams of a flattened list."""
    previous, gap = "", ""
    is_pending = False
    for index, word in enumerate(words):
        if word.isspace():
            gap += word
            continue
        is_pending = is_pending or bool(previous and _ends_sentence(previous, word))
        is_wide = ("\t" in gap or len(gap) > 2) and not _LINE_BREAK.search(gap)
        is_attached = not gap and word in _CLOSERS
        if not (is_attached or word in ",;)") and (
            is_pending
            or BULLET.fullmatch(word)
            or (previous and not gap and _is_seam(previous, word))
            or (word == "*" and gap and spaces[index])
            or (is_wide and not word.islower() and not LINE_MARKER.fullmatch(previous))
        ):
            yield index
        is_pending = is_pending and (is_attached or word == ")")
        previous, gap = word, " " * spaces[index]
