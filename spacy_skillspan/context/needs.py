"""The words in a sentence that say how much something is needed. They are model-written."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..records import Need
from .clauses import LONGEST_REACH, Reach, clause_end, clause_start


class Cue(NamedTuple):
    need: Need | None  # None for what the employer offers to teach
    is_sure: bool  # it marks a requirement under any heading, which "ideally" alone does not


_VERY = r"(?:(?:\w+ly|very|also|all|both|most|much|always|considered|seen as|viewed as) ){0,3}"
_IS = rf"(?:\b(?:is|are|(?:would|will|could|may|can) {_VERY}be|considered) {_VERY})"
_GOOD = (
    r"preferred|preferable|prefered|desirable|desired|advantageous|beneficial|helpful|useful"
    r"|optional|welcomed?|appreciated|valued|regarded|ideal|recommended"
    r"|(?:nice|good)[- ]to[- ]haves?"
)
_BIG = (
    r"(?:big|huge|definite|added|strong|major|distinct|great|real|significant|considerable|clear"
    r"|extra|massive|nice|very|valuable|additional|welcome|large|serious|key|definitive)"
)
_A_PLUS = (
    rf"(?:an? (?:{_BIG} ){{0,2}}|{_BIG} )"
    r"(?:plus|bonus|advantage|asset|merit)"
    r"|pluss?es|a preference|an added benefit|of (?:\w+ )?(?:benefit|advantage)|bonus points"
)
_NEEDED = r"required|needed|necessary|essential|mandatory|a (?:must|requirement|prerequisite)"
_NOT_NEEDED = rf"(?:\bnot|n[’']t|by no means) (?:\w+ly )?(?:be )?(?:{_NEEDED}|expected)"
_ENDS = (
    r"(?=\s*(?:$|[^\w\s]|(?:but|though|although|however|and|or|with|for (?:this|the)|in this"
    r"|as well|too)\b)|\s+(?-i:[A-Z\d]))"
)
_BUT = r"[\s,(-]*(?:but|though|although|however),? (?:\w+ ){0,3}?"
_TRAINING = r"(?:[\w-]+ ){0,3}training\b"
_THAT = r"(?: (?:if|that|to (?:have|know|be|hold|possess)|for you to)\b)"

# Each row is a cue, whether it comes after the words it applies to, and its pattern.
# Earlier rows win.
_CUES: tuple[tuple[Cue, bool, str], ...] = (
    (Cue("preferred", True), False,
     rf"\bit(?:[’']s| {_IS}|[’']d be )\s?{_VERY}(?:{_GOOD}|{_A_PLUS}|great|nice){_THAT}"
     rf"|\bbut (?:would|will) be (?:{_GOOD}|{_A_PLUS}|great|nice){_THAT}|\bpreferred to have\b"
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
     rf"|\b(?<!the )(?<![\"“]){_VERY}(?:preferred|prefered|preferable|desirable|advantageous"
     r"|(?<!\bas )(?<!\bif )"
     rf"desired|(?<!and )(?<!, )(?<!be )(?:helpful|beneficial)(?=\W*$)|nice[- ]to[- ]have"
     rf"|a (?:{_BIG} )?plus)\b{_ENDS}"
     rf"|\b(?:an? (?:{_BIG} )?(?:advantage|asset|bonus)|optional|ideally|preferably)"
     r"(?=\s*(?:\)|\.?$))"),
    (Cue(None, True), False,
     r"\b(?:we(?: will|[’']ll| can)?|will) (?:train|teach) you\b|\byou(?: will|[’']ll) (?:also )?"
     rf"(?:be (?:trained|taught)|(?:receive|get|be given) {_TRAINING})"
     rf"|\bwe(?: will|[’']ll| also)? (?:offer|provide) (?:you with )?{_TRAINING}"
     r"|\btraining (?:is |will be )?(?:provided|given|offered) (?=(?:in|on|for)\b)"),
    (Cue("preferred", False), False, r"\b(?:ideally|preferr?abl[ey]|prefer)\b,?"),
    (Cue("not_needed", True), False,
     r"(?:\b(?:do|does|will) not|\b(?:don|doesn|won)[’']t) (?:\w+ly )?"
     r"(?:need|require|expect|have to)\b"
     r"|\bno need (?:for|to)\b|\bneed not\b|\bnot (?:required|expected|necessary) to\b"
     r"|\bno (?=(?:prior|previous)\b|(?:experience|knowledge) (?:of|in|with)\b)"
     rf"|\bno (?!more|less|later|fewer|sql)(?=[^;.()]{{1,80}}?\b(?:{_NEEDED})\b)"),
    (Cue("not_needed", True), True, rf"{_IS}?(?:is|are|wo|would)?{_NOT_NEEDED}\b|\bunnecessary$"),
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
# Every cue has a `_MAY_HAVE_CUE` match within this many characters of its start. That pattern is
# far quicker than `_CUE`, which is therefore tried only near its matches.
_FIRST_CHARACTERS = 45
_MAY_HAVE_CUE = re.compile(
    r"prefer|desir|advantage|benefi|help|have to|useful|optional|welcome|appreciated|valued"
    r"|regarded|ideal"
    r"|recommended|nice|to.have|plus|bonus|asset|merit|extra |brownie|would be|d be|priority|apart"
    r"|requir|need|necessary|essential|mandatory|must|expect|\bno |imperative"
    r"|train|teach|taught|(?:is|are) (?:key|cr|vi)"
)
_ASIDE = re.compile(rf"\s?\([^()]{{1,{LONGEST_REACH}}}\)")
_WORD_START = re.compile(r"\b\w")
_NEEDED_WORD = re.compile(rf"(?i)\b(?:{_NEEDED})\b")
_SUBORDINATE = re.compile(r"\b(?:where|when|whenever|that|which|if|as|whether|what)\b")
_EVERYDAY = re.compile(r"valued|appreciated|welcome|ideal|useful|recommended|regarded|\bexpect")
_ASKED_FOR = re.compile(r"(?i)experience|knowledge|degree|certifi|licen[cs]e|skills|familiar")
_LIKEWISE = re.compile(r",? as (?:is|are|would be)\b")
_NO_LAST_ITEM = re.compile(r"\b(?:and|or|years?)\b")
_FILLER = " \t\xa0,:-–—*_"


def find_needs(sentence: str) -> list[Reach[Cue]]:
    return list(_reaches(sentence))


def _cues(sentence: str) -> Iterator[re.Match[str]]:
    position = 0
    # "İ" is two characters in lower case, which would shift the offsets.
    for hint in _MAY_HAVE_CUE.finditer(sentence.replace("İ", "I").lower()):
        first = max(position, hint.start() - _FIRST_CHARACTERS)
        for word in _WORD_START.finditer(sentence, first, hint.end()):
            if word.start() >= position and (match := _CUE.match(sentence, word.start())):
                position = match.end()
                yield match
        position = max(position, hint.start())


def _reaches(sentence: str) -> Iterator[Reach[Cue]]:
    previous_end, is_negated = 0, False
    for match in _cues(sentence):
        cue, follows, _ = _CUES[(match.lastindex or 1) - 1]
        if not follows:
            end = clause_end(sentence, match.end(), len(sentence))
            # In "no experience is required", "required" is negated, and is not a cue of its own.
            is_negated = match.group().lower() == "no "
            if is_negated and (needed := _NEEDED_WORD.search(sentence, match.end(), end)):
                end = needed.end()
            yield _weighed(Reach(match.start(), end, cue), match)
            previous_end = match.start()
            continue
        start = _subject_start(sentence, match.start(), previous_end)
        if not (is_negated and cue.need == "required"):
            yield _weighed(Reach(start, _afterthought_end(sentence, match.end()), cue), match)
        previous_end, is_negated = match.end(), False


def _weighed(reach: Reach[Cue], match: re.Match[str]) -> Reach[Cue]:
    """Marks a cue as unsure if its wording is also common outside requirements.

    "Where repairs are required" may describe a duty, and "ideas are valued" the employer.
    """
    words = match.string[reach.start : reach.end]
    is_subordinate = reach.value.need == "required" and _SUBORDINATE.search(words)
    if (is_subordinate or _EVERYDAY.search(match.group())) and not _ASKED_FOR.search(words):
        return reach._replace(value=reach.value._replace(is_sure=False))
    return reach


def _afterthought_end(sentence: str, end: int) -> int:
    """A cue also reaches what follows it in "Cloud is a plus (AWS)" and "..., as is Go"."""
    if aside := _ASIDE.match(sentence, end):
        return aside.end()
    likewise = _LIKEWISE.match(sentence, end)
    return clause_end(sentence, likewise.end(), len(sentence)) if likewise else end


def _subject_start(sentence: str, end: int, limit: int) -> int:
    """The start of the words that a cue at `end` applies to."""
    limit = max(limit, end - LONGEST_REACH)
    before = sentence[limit:end].rstrip(_FILLER)
    is_aside = before.endswith(("(", "["))
    before = before[:-1].rstrip(_FILLER + ".\r\n") if is_aside else before
    start = clause_start(sentence, limit + len(before), limit)
    last_item = sentence[start : limit + len(before)].rpartition(",")
    if is_aside and last_item[1] and not _NO_LAST_ITEM.search(last_item[2]):
        return start + len(last_item[0])  # only Tableau in "Python, SQL, Tableau (preferred)"
    return start
