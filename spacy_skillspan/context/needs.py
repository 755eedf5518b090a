"""The words in a sentence that say how much something is needed. They are model-written."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..records import Need
from .clauses import LONGEST_REACH, Reach, clause_end, clause_start


class Cue(NamedTuple):
    need: Need
    is_sure: bool  # it marks a requirement under any heading, which "ideally" alone does not


_VERY = r"(?:(?:\w+ly|very|also|all|both|most|much|always|considered|seen as|viewed as) ){0,3}"
_IS = rf"(?:\b(?:is|are|(?:would|will|could|may|can) {_VERY}be|[’']d be|considered) {_VERY})"
_GOOD = (
    r"preferred|preferable|prefered|desirable|desired|advantageous|beneficial|helpful|useful"
    r"|optional|welcomed?|appreciated|valued|regarded|ideal|recommended"
    r"|(?:nice|good)[- ]to[- ]haves?"
)
_A_PLUS = (
    r"(?:an? (?:\w+,? ){0,2}|(?:big|huge|definite|added|strong) )"
    r"(?:plus|bonus|advantage|asset|merit)"
    r"|pluss?es|an added benefit|of (?:\w+ )?(?:benefit|advantage)|bonus points"
)
_NEEDED = r"required|needed|necessary|essential|mandatory|a (?:must|requirement|prerequisite)"
_NOT_NEEDED = rf"(?:\bnot|n[’']t|by no means) (?:\w+ly )?(?:be )?(?:{_NEEDED}|expected)"
_ENDS = (
    r"(?=\s*(?:$|[^\w\s]|(?:but|though|although|however|and|or|with|for (?:this|the)|in this"
    r"|as well|too)\b)|\s+(?-i:[A-Z\d]))"
)
_BUT = r"[\s,(-]*(?:but|though|although|however),? (?:\w+ ){0,3}?"
_THAT = r"(?: (?:if|that|to (?:have|know|be|hold|possess)|for you to)\b)"

# Each row is a cue, whether it follows what it speaks of, and its pattern. Earlier rows win.
_CUES: tuple[tuple[Cue, bool, str], ...] = (
    (Cue("preferred", True), False,
     rf"\bit(?:[’']s| {_IS}|[’']d be )\s?{_VERY}(?:{_GOOD}|{_A_PLUS}|great|nice){_THAT}"
     rf"|^(?:{_A_PLUS}|(?:nice|good)[- ]to[- ]have)\b(?= \w|\s?[:-])"
     r"|\b(?:bonus|extra|brownie) (?:points?|credit)(?: (?:for|if)\b|\s?[:-])|\bbonus(?: if\b|:)"
     r"|\bpreference (?:\w+ ){0,3}(?:for|to)\b|\bwe(?: would|[’']d)? prefer\b"
     r"|\bpreferred (?:candidates?|applicants?|qualifications?|experience|skills)\b"
     rf"|^(?:preferred|desired|desirable|prefer)\b(?= \w)|\b(?:{_GOOD})(?: but not \w+)?:(?= ?\w)"),
    (Cue("preferred", True), True,
     rf"{_IS}?{_NOT_NEEDED}{_BUT}{_VERY}(?:{_GOOD}|{_A_PLUS}|helps?)\b{_ENDS}"
     rf"|{_IS}?\b{_VERY}(?:{_GOOD}|{_A_PLUS}|great|nice|good){_BUT}{_NOT_NEEDED}"
     rf"|{_IS}(?:{_A_PLUS}|preferred|desirable|advantageous)\b"
     rf"|{_IS}(?:{_GOOD})\b{_ENDS}|\bwould be (?:great|nice|good)\b{_ENDS}"
     r"|\b(?:will|would) (?:be given (?:preference|priority)|set you apart|help you stand out)"
     rf"|\b{_VERY}(?:preferred|prefered|preferable|desirable|advantageous|(?<!\bas )(?<!\bif )"
     rf"desired|helpful(?=\W*$)|beneficial(?=\W*$)|nice[- ]to[- ]have|a (?:\w+ )?plus)\b{_ENDS}"
     rf"|\b(?:an (?:\w+ )?(?:advantage|asset)|a bonus|optional|ideally|preferably)"
     r"(?=\s*(?:\)|\.?$))"),
    (Cue("preferred", False), False, r"\b(?:ideally|preferably|preferrably)\b,?"),
    (Cue("not_needed", True), False,
     r"(?:\b(?:do|does|will) not|\b(?:don|doesn|won)[’']t) (?:\w+ly )?"
     r"(?:need|require|expect|have to)\b"
     r"|\bno need (?:for|to)\b|\bneed not\b|\bnot (?:required|expected|necessary) to\b"
     r"|\bno (?=(?:prior|previous)\b|(?:experience|knowledge) (?:of|in|with)\b)"
     rf"|\bno (?!more|less|later|fewer)(?=[^;.()]{{1,80}}?\b(?:{_NEEDED})\b)"),
    (Cue("not_needed", True), True, rf"{_IS}?(?:\b(?:is|are))?{_NOT_NEEDED}\b|\bunnecessary$"),
    (Cue("required", True), False,
     r"\bmust (?:also )?(?:have|know|possess|hold|speak|be (?:able|fluent|proficient|familiar))\b"
     rf"|\bit(?:[’']s| is) (?:{_NEEDED}){_THAT}|\b(?:{_NEEDED}):(?= ?\w)"),
    (Cue("required", False), False, r"(?<!\ba )\bmust\b|\brequires\b|\brequired to\b"),
    (Cue("required", True), True,
     rf"{_IS}(?:required|essential|mandatory|a must|a requirement|imperative)\b{_ENDS}"),
    (Cue("required", False), True,
     rf"{_IS}(?:{_NEEDED}|expected|key|critical|crucial|vital)\b|(?<!\bas )(?<!\bif )(?<!\bwhen )"
     rf"\b(?:required|essential|mandatory|a must)\b{_ENDS}"),
)  # fmt: skip
_CUE = re.compile("|".join(f"({pattern})" for *_, pattern in _CUES), re.IGNORECASE)
# Most sentences have no cue, and this finds that out quickly.
_MAY_HAVE_CUE = re.compile(
    r"prefer|desir|advantage|benefi|help|useful|optional|welcome|appreciated|valued|regarded|ideal"
    r"|recommended|nice|to.have|plus|bonus|asset|merit|extra |brownie|would be|d be|priority|apart"
    r"|requir|need|necessary|essential|mandatory|must|expect|\bno |imperative"
    r"|(?:is|are) (?:key|cr|vi)"
)
_FILLER = " \t\xa0,:-–—*_"


def find_needs(sentence: str) -> list[Reach[Cue]]:
    if not _MAY_HAVE_CUE.search(sentence.lower()):
        return []
    return list(_reaches(sentence))


def _reaches(sentence: str) -> Iterator[Reach[Cue]]:
    previous_end, is_negated = 0, False
    for match in _CUE.finditer(sentence):
        cue, follows, _ = _CUES[(match.lastindex or 1) - 1]
        if not follows:
            end = clause_end(sentence, match.end(), len(sentence))
            # In "no experience is required", the last word belongs to the "no".
            is_negated = match.group().lower() == "no "
            yield Reach(match.start(), end, cue)
            previous_end = match.start()
            continue
        start = _subject_start(sentence, match.start(), previous_end)
        if not (is_negated and cue.need == "required"):
            yield Reach(start, match.end(), cue)
        previous_end, is_negated = match.end(), False


def _subject_start(sentence: str, end: int, limit: int) -> int:
    """Where the words start that a cue at `end` speaks of."""
    limit = max(limit, end - LONGEST_REACH)
    before = sentence[limit:end].rstrip(_FILLER)
    is_aside = before.endswith(("(", "["))
    before = before[:-1] if is_aside else before
    start = clause_start(sentence, limit + len(before), limit)
    last_item = sentence[start : limit + len(before)].rpartition(",")
    if is_aside and last_item[1] and not re.search(r"\b(?:and|or)\b", last_item[2]):
        return start + len(last_item[0])  # "Python, SQL, Tableau (preferred)"
    return start
