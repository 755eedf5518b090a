"""How far a cue such as "is a plus" or "3 years" reaches in its sentence."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import Generic, NamedTuple, TypeVar

LONGEST_REACH = 400  # in characters

_LEAD = (
    r"experience|knowledge|ability|able|familiar(?:ity)?|proficien\w+|understanding|exposure|must"
    r"|strong|excellent|good|solid|proven|previous|prior|fluen\w+|demonstrated|willingness"
)
_STOP = re.compile(
    r";(?<!&amp;)|\s[-–—|]+\s|\s[-–](?=[A-Z])|(?<=[a-z]{2})\.\s|\.{3}|…"
    r"|\b(?:but|however|although|though|while|whilst|whereas)\b(?! not limited)"
    # The next item of a list that has lost its line breaks.
    rf"|(?<=[a-z)])(?<!\b[A-Z][a-z])[ -](?=[A-Z][a-z])(?=(?i:{_LEAD})\b \b[a-z])"
)
_BRACKET = re.compile(r"[()\[\]]")
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_JOINT = re.compile(r",|\s(?=(?:and|with|plus)\s)")
_CONJUNCTION = re.compile(r"(?i)\b(?:and|or|etc)\b|&")
_OPENS_WITH_CONJUNCTION = re.compile(r"(?i)\s*(?:and|or|&)\b")
_CONTINUES = re.compile(
    r"(?i)\s*(?:or\b|etc|e\.?g\b|i\.?e\b|such as|including|like|especially|particularly|"
    r"specifically|in particular|which|$)"
)
_SUBJECT = re.compile(r"(?i)\b(?:you|must|should|candidates?|applicants?|we|requires?)\b")
_HEAD = re.compile(
    rf"(?i)\b(?:{_LEAD}|degree|diploma|bachelor|master|ph\.?d|mba|licen[cs]e|certificat\w+|skills"
    r"|years?|background)\b"
)
_OPENS_WITH_HEAD = re.compile(
    rf"(?i)\s*(?:(?:and|with|plus|as well as)\s+)?(?:(?:an?|any|some|the|have|hold)\s+)*(?:{_LEAD}"
    r"|you|bachelor|master|degree|valid|working knowledge|\d+\W{0,3}\d*\s*years?(?=\W+\w))\b"
)
_TAKES_WITH = re.compile(
    r"(?i)\b(?:experience|familiar|proficien|work|comfort|deal|collaborat|interact|partner"
    r"|communicat|assist|liais|engag|coordinat|skill|expert)\w*$"
)

T = TypeVar("T")


class Reach(NamedTuple, Generic[T]):
    start: int
    end: int
    value: T


def values_at(reaches: Iterable[Reach[T]], offsets: Iterable[int]) -> list[T | None]:
    """The value at each offset. Where reaches overlap, the shortest wins."""
    reaches = sorted(reaches, key=lambda reach: reach.start - reach.end)
    painted: list[T | None] = [None] * max((reach.end for reach in reaches), default=0)
    for start, end, value in reaches:
        painted[start:end] = [value] * (end - start)
    return [painted[offset] if 0 <= offset < len(painted) else None for offset in offsets]


def clause_start(sentence: str, end: int, limit: int = 0) -> int:
    """Where the clause that ends at `end` starts, no earlier than `limit`."""
    start = max(limit, end - LONGEST_REACH)
    text = _without_asides(sentence[start:end])
    cut = max((m.end() for p in (_STOP, _BRACKET) for m in p.finditer(text)), default=0)
    return start + cut + max(_new_clauses(text[cut:], cue_follows=True), default=0)


def clause_end(sentence: str, start: int, limit: int) -> int:
    """Where the clause that starts at `start` ends, no later than `limit`."""
    text = _without_asides(sentence[start : min(limit, start + LONGEST_REACH)])
    stops = (match.start() for p in (_STOP, _BRACKET) if (match := p.search(text)))
    text = text[: min(stops, default=len(text))]
    return start + min(_new_clauses(text, cue_follows=False), default=len(text))


def _without_asides(text: str) -> str:
    return _ASIDE.sub(lambda aside: "_" * len(aside.group()), text)


def _new_clauses(text: str, *, cue_follows: bool) -> list[int]:
    """The commas and conjunctions that start a new clause, and not the next item of a list."""
    joints = [match.start() for match in _JOINT.finditer(text)]
    starts: list[int] = []
    for joint, following in pairwise([*joints, len(text)]):
        if text[joint - 1 : joint] == ",":
            continue
        before, rest = text[starts[-1] + 1 if starts else 0 : joint], text[joint + 1 :]
        piece = rest.partition(",")[0]
        if not before.strip() or _CONTINUES.match(piece):
            continue
        if text[joint] == ",":
            is_new = _comma_parts_clauses(before, piece, rest, cue_follows)
        else:
            is_new = _word_parts_clauses(before, text[joint + 1 : following], cue_follows)
        if is_new:
            starts.append(joint)
    return starts


def _comma_parts_clauses(before: str, piece: str, rest: str, cue_follows: bool) -> bool:
    is_last = piece == rest
    has_conjunction = bool(_OPENS_WITH_CONJUNCTION.match(piece))
    if _OPENS_WITH_HEAD.match(piece):
        # "Knowledge of A, experience of B, and a degree are preferred" is one list.
        is_list = "," in before if is_last else bool(_CONJUNCTION.search(rest))
        return not cue_follows or not (is_list and (has_conjunction or not is_last))
    if not is_last:
        return False
    is_closed = bool(_CONJUNCTION.search(before.rpartition(",")[2]))
    if has_conjunction:  # "A, and B" is two clauses, as a list of two items has no comma
        has_subject = cue_follows and bool(_SUBJECT.search(before))
        return "," not in before or has_subject or (is_closed and bool(_HEAD.search(piece)))
    if not cue_follows or _CONJUNCTION.search(piece) or piece.strip()[0].isdigit():
        return False
    return "," not in before or is_closed or bool(_SUBJECT.search(before))


def _word_parts_clauses(before: str, piece: str, cue_follows: bool) -> bool:
    # In "A degree in law with tax experience preferred", only the experience is preferred.
    if piece.startswith("with"):
        is_whole = bool(_HEAD.search(before)) and not _TAKES_WITH.search(before)
        return cue_follows and is_whole and bool(_HEAD.search(piece))
    if cue_follows:  # in "You know Java and experience of Go is a plus", Java is not the plus
        return bool(_SUBJECT.search(before)) and bool(_HEAD.search(piece))
    return bool(_OPENS_WITH_HEAD.match(piece)) and not _HEAD.fullmatch(before.strip())
