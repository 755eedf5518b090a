"""The years of experience that a sentence asks for."""

import re
from collections.abc import Iterator, Sequence

from .clauses import LONGEST_REACH, Reach, clause_end, clause_start, values_at
from .lines import Line

_NAMES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen twenty"
).split()
_NUMBER = rf"(?:\d{{1,2}}(?:\\?\.\d)?|{'|'.join(_NAMES)})"
_AGAIN = rf"(?:\s?\(\s?{_NUMBER}\s?\+?\))?"  # "three (3)"
_MORE = r"(?:\s?\\?\+|[\s-]plus|\s(?:or|and) (?:more|above)|\s?\(\+\))?"
_UNIT = r"(?:years?|yrs?|months?)"
_DURATION = re.compile(
    rf"(?<![\w$£€.,/])(?P<least>{_NUMBER}|an?(?= year\W{{1,3}}(?:s |of )?(?:\w+ )?experience))\)?"
    rf"{_AGAIN}{_MORE}(?: and a half)?(?:(?:\s(?P<first_unit>{_UNIT}))?"
    rf"\s?(?:\\?[-–—/]|to|or|(?<=\s)and|max)\s?{_NUMBER}{_AGAIN}{_MORE})?"
    rf"[\s-]{{0,2}}(?:(?:full[- ]time|full|consecutive|additional) )?"
    rf"(?P<unit>{_UNIT})\b(?:[’']s?|\+)?",
    re.IGNORECASE,
)
_MAY_HAVE_DURATION = re.compile(r"year|yr|month")
_OTHER_BEFORE = re.compile(
    r"(?i)\b(?:within|last|past|next|first|every|after|per|aged?|age of|up to|(?<!no )(?<!not )"
    r"less than|(?:no|not) more than|under|max\.?|maximum(?: of)?|commit\w* (?:to|for))\W{1,3}$"
)
_OTHER_AFTER = re.compile(
    r"(?i)\W{0,3}(?:old|of age|or older|ago|running|in a row|(?:(?:of )?(?:\w+ ){0,2}?(?:college"
    r"|university|degree|study|coursework|schooling|bachelor)|(?:fixed.)?(?:contract|term|program"
    r"|programme|commitment|apprenticeship))\b(?!.{0,25}experience))"
)
_A_DEGREE = re.compile(r"(?i)(?<!s)[\s-]+(?:\w+ ){0,2}?(?:degree|diploma|bachelor)")
_ENDS_CLAUSE = re.compile(
    r"(?i)(?:\s*(?:of|or more|minimum|min|relevant|related|work|professional|experience|exp|is|are"
    r"|required|preferred|desired)\b\.?)*\s*(?:$|[.,;()]|and\b)"
)
_QUALIFIER = re.compile(
    r"(?i)(?:[\s,:(–—-]|\b(?:for|of|with|an?|at least|minimum|min|over|more than)\b\.?)*$"
)
_QUALIFICATION = re.compile(r"(?i)\b(?:degree|diploma|bachelor|master|ph\.?d|GED|licen[cs]e)")
_ANOTHER_ASK = re.compile(
    r"(?i)(?:,|\b(?:and|or|plus|with))\s+(?:an?\s+)?(?:[\w'’]+\s+){0,2}?(?:degree|diploma|bachelor"
    r"|master['’]?s|licen[cs]e)\b"
)
_AGE = re.compile(r"(?i)\bbe (?:at least |over |a minimum of )?$")
_NEW_ASK = re.compile(r"(?i)ab(?:le|ility)|must|strong|excellent|good|bachelor|degree|valid")
_MOST_ITEM_WORDS = 8
_MOST_YEARS = 30


def find_years(sentence: str) -> list[Reach[int]]:
    """Each duration in whole years, rounded down, with the range of text that it applies to."""
    return list(_reaches(sentence)) if _MAY_HAVE_DURATION.search(sentence.lower()) else []


def years_of_lists(text: str, lines: Sequence[Line]) -> dict[int, int]:
    """By line number, the years of the short items under a line such as "5 years with:"."""
    found: dict[int, int] = {}
    years, first = None, 0
    for number, line in enumerate(lines):
        body = text[line.body : line.end]
        if body.endswith(":"):
            (years,), first = values_at(find_years(body), [len(body) - 1]), number + 1
        elif years is not None:
            is_short = len(body.split()) <= _MOST_ITEM_WORDS and not _NEW_ASK.match(body)
            if is_short and not line.is_marked and line.has_bullet == lines[first].has_bullet:
                found[number] = years
            else:
                years = None
    return found


def _reaches(sentence: str) -> Iterator[Reach[int]]:
    durations = [match for match in _DURATION.finditer(sentence) if _is_experience(match)]
    taken = 0
    for number, match in enumerate(durations, start=1):
        years = _whole_years(match)
        if years > _MOST_YEARS:
            continue
        start, end = match.span()
        if _ENDS_CLAUSE.match(sentence, end, end + LONGEST_REACH):
            start = _subject_start(sentence, start, taken)
        if start == match.start():
            limit = durations[number].start() if number < len(durations) else len(sentence)
            end = clause_end(sentence, end, limit)
            another = _ANOTHER_ASK.search(sentence, match.end(), end)
            end = another.start() if another else end
        taken = end
        yield Reach(start, end, years)


def _subject_start(sentence: str, end: int, limit: int) -> int:
    """Where "SQL" starts in "SQL (3 years)". It is `end` if the duration follows nothing."""
    limit = max(limit, end - LONGEST_REACH)
    qualifier = _QUALIFIER.search(sentence, max(limit, end - 40), end)
    subject_end = qualifier.start() if qualifier else end
    start = clause_start(sentence, subject_end, limit)
    subject = sentence[start:subject_end]
    is_another_ask = _QUALIFICATION.search(subject) or subject.endswith((" and", " or", " plus"))
    return end if is_another_ask or not any(map(str.isalpha, subject)) else start


def _is_experience(match: re.Match[str]) -> bool:
    """False for a duration that is an age, the length of a degree or a deadline."""
    sentence, (start, end) = match.string, match.span()
    return not (
        _OTHER_BEFORE.search(sentence, max(start - 25, 0), start)
        or _AGE.search(sentence, max(start - 25, 0), start)
        or _OTHER_AFTER.match(sentence, end)
        or _A_DEGREE.match(sentence, end)
    )


def _whole_years(match: re.Match[str]) -> int:
    least = match["least"].lower().replace("\\", "")
    number = float(least) if least[0].isdigit() else _NAMES.index(least) if least in _NAMES else 1
    return int(number / 12 if (match["first_unit"] or match["unit"])[0] in "mM" else number)
