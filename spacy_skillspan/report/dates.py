"""Dates as people write them. The order of day, month and year is never guessed."""

import re
import warnings
from collections import Counter
from collections.abc import Collection, Mapping
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from dateutil import parser

from ..errors import SkillSpanError

UNITS = ("week", "month", "quarter", "year")
ORDERS = ("dmy", "mdy", "ymd")
MOST_PERIODS = 320

_TIME = re.compile(
    r"(?:T|\b)\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?\s*(?:[AaPp][Mm])?\s*(?:Z|[+-]\d\d:?\d\d)?"
)
_NUMBER = re.compile(r"\d+(?:\.\d+)?(?:[eE]\+?\d\d?)?")
_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4})(?:[./ -]|年) ?(\d{1,2})(?:[./ -]|月) ?(\d{1,2})(?!\d)")
_THREE_NUMBERS = re.compile(r"(?<![\d:./-])(\d{1,2})(\. |[./ -])(\d{1,2})\2(\d{4}|\d\d)(?![\d/-])")
_QUARTER = re.compile(r"(?i)(\d{4})[ /-]?Q([1-4])|Q([1-4])[ /-]?(\d{4})")
_MONTH_NUMBER = re.compile(r"(\d{4})[/M-](\d{1,2})|(\d{1,2})[./-](\d{4})")
_MONTH_NAME = re.compile(r"([A-Za-z]{3,9})\.?(?:[/-]| ?['’]|,? (?=\d{4}))(\d{4}|\d\d)")
_EXCEL_EPOCH, _EXCEL_DAYS = date(1899, 12, 30), range(20_000, 80_000)
_YEARS = range(1900, 2101)
# Programs write the start of their calendar for a missing date, shifted by a time zone.
_PLACEHOLDERS = (date(1900, 1, 1), date(1969, 12, 31), date(1970, 1, 1))
_MOST_STRAYS = 0.02


class Reading(NamedTuple):
    day: date
    unit: str = "week"  # the shortest period that it fits in: "2024-Q2" has no month


def parse_dates(values: Collection[str], order: str | None) -> dict[str, date | None]:
    """None stands for a value that is no date. `order` is "dmy", "mdy", "ymd" or None."""
    return {value: found and found.day for value, found in _readings(values, order).items()}


def _readings(values: Collection[str], order: str | None) -> dict[str, Reading | None]:
    bare = {value: _TIME.sub(" ", value).strip(" ,") for value in values}
    order = order or _order_of(set(bare.values()))
    return {value: _plausible(_read(text, order)) for value, text in bare.items()}


def _order_of(values: Collection[str]) -> str:
    """One 25/12 settles the order for the whole column."""
    found = {v: m for v in sorted(values) if (m := _THREE_NUMBERS.search(v))}
    if _may_be_year_first(found.values()):
        raise SkillSpanError(
            f"The date {next(iter(found))} is ambiguous: is the year first or last? "
            "Give --date-order ymd, dmy or mdy."
        )
    pairs = {value: (int(match[1]), int(match[3])) for value, match in found.items()}
    day_first = [value for value, (a, b) in pairs.items() if b <= 12 < a <= 31]
    month_first = [value for value, (a, b) in pairs.items() if a <= 12 < b <= 31]
    unclear = [value for value, (a, b) in pairs.items() if a != b and max(a, b) <= 12]
    if day_first and month_first:
        raise SkillSpanError(
            f"The dates mix day-first ({day_first[0]}) and month-first ({month_first[0]}). Make "
            "them agree, or say how to read the ambiguous ones with --date-order dmy or mdy."
        )
    if unclear and not day_first and not month_first:
        raise SkillSpanError(
            f"The date {unclear[0]} is ambiguous: is the day or the month first? "
            "Give --date-order dmy or --date-order mdy."
        )
    return "dmy" if day_first else "mdy"


def _may_be_year_first(matches: Collection[re.Match[str]]) -> bool:
    """For values such as 24-05-03. A column's years lie close together, and its days do not."""
    short = [match for match in matches if len(match[4]) == 2]
    if not short or not all(_from_numbers(match, "ymd") for match in short):
        return False
    firsts, lasts = ([int(match[group]) for match in short] for group in (1, 4))
    if max(firsts) > date.today().year % 100 + 1:
        return False
    wider = (max(firsts) - min(firsts)) - (max(lasts) - min(lasts))
    is_old_otherwise = min(lasts) < 10 <= min(firsts)
    return wider < 0 or is_old_otherwise or wider == 0 and short[0][2] == "-"


def _year(digits: str) -> int:
    return int(digits) + (0 if len(digits) == 4 else 1900 if int(digits) > 68 else 2000)


def _from_numbers(match: re.Match[str], order: str) -> date | None:
    first, _, second, last = match.groups()
    with suppress(ValueError):
        if order == "ymd" and len(last) == 2:
            return date(_year(first), int(second), int(last))
        a, b = int(first), int(second)
        if order == "ymd" and a != b and max(a, b) <= 12:
            return None
        is_day_first = a > 12 or order == "dmy" and b <= 12
        return date(_year(last), *((b, a) if is_day_first else (a, b)))
    return None


def _from_number(number: float) -> Reading | None:
    digits = str(int(number))
    if len(digits) == 4:
        return Reading(date(int(digits), 1, 1), "year")
    if int(number) in _EXCEL_DAYS:
        return Reading(_EXCEL_EPOCH + timedelta(int(number)))
    if len(digits) == 6:
        return Reading(date(int(digits[:4]), int(digits[4:]), 1), "month")
    if len(digits) in (8, 12, 14):
        return Reading(date.fromisoformat(digits[:8]))
    if len(digits) in (10, 13, 16, 19):  # Unix time, from seconds to nanoseconds
        return Reading(datetime.fromtimestamp(int(digits[:10]), UTC).date())
    return None


@lru_cache(10_000)
def _read(value: str, order: str) -> Reading | None:
    try:
        if match := _YEAR_FIRST.search(value):
            return Reading(date(int(match[1]), int(match[2]), int(match[3])))
        if match := _MONTH_NUMBER.fullmatch(value):
            year, month = match[1] or match[4], match[2] or match[3]
            return Reading(date(int(year), int(month), 1), "month")
        if _NUMBER.fullmatch(value):
            return _from_number(float(value))
        if match := _THREE_NUMBERS.search(value):
            day = _from_numbers(match, order)
            return Reading(day) if day else None
        if match := _QUARTER.fullmatch(value):
            year, quarter = match[1] or match[4], match[2] or match[3]
            return Reading(date(int(year), 3 * int(quarter) - 2, 1), "quarter")
        if (match := _MONTH_NAME.fullmatch(value)) and (
            named := parser.parserinfo().month(match[1])
        ):
            return Reading(date(_year(match[2]), named, 1), "month")
        with suppress(ValueError):
            return Reading(datetime.fromisoformat(value).date())
        with warnings.catch_warnings(action="ignore"):  # about time zones
            # A value without a year takes this one, and is then refused.
            default = datetime(1, 1, 1)
            timed = f"00:00 {value}"  # a zone's name is understood only after a time
            return Reading(parser.parse(timed, default=default, yearfirst=order == "ymd").date())
    except (ValueError, OverflowError):
        return None


def _plausible(found: Reading | None) -> Reading | None:
    return found if found and found.day.year in _YEARS and found.day not in _PLACEHOLDERS else None


class Calendar(NamedTuple):
    days: dict[str, date]  # the values that have a place in the trend
    periods: dict[date, str]  # every day from the first to the last
    unit: str


def calendar_of(postings: Mapping[str, int], order: str | None, unit: str | None) -> Calendar:
    """`postings` counts the postings for each value of the date column."""
    read = {value: found for value, found in _readings(postings, order).items() if found}
    if not read:
        example = f" (one is {min(postings)!r})" if postings else ""
        raise SkillSpanError(f"--date: no value is a date{example}. Try 2024-05-30.")
    by_day: Counter[date] = Counter()
    by_unit: Counter[str] = Counter()
    for value, found in read.items():
        by_day[found.day] += postings[value]
        by_unit[found.unit] += postings[value]
    days, shortest = _without_strays(by_day), by_unit.most_common(1)[0][0]
    if unit and UNITS.index(unit) < UNITS.index(shortest):
        raise SkillSpanError(f"--period {unit}: most dates give only a {shortest}. Use that.")
    unit = unit or max(_fitting_unit(days), shortest, key=UNITS.index)
    names = periods(days, unit)
    if (count := len(set(names.values()))) > MOST_PERIODS:
        raise SkillSpanError(
            f"--period {unit} gives {count:,} periods, and the limit is {MOST_PERIODS}. "
            "Choose a longer one."
        )
    placed = {
        value: found.day
        for value, found in read.items()
        if found.day in names and UNITS.index(found.unit) <= UNITS.index(unit)
    }
    return Calendar(placed, names, unit)


def _without_strays(postings: Counter[date]) -> list[date]:
    """Leaves out the few dates that lie years away from all the others, as a mistyped year does."""
    runs = [[min(postings)]]
    for earlier, later in pairwise(sorted(postings)):
        if (later - earlier).days > 2 * 366:
            runs.append([])
        runs[-1].append(later)
    total = postings.total()
    most = max(_MOST_STRAYS * total, 1 if total >= 10 else 0)
    for edge in (0, -1):
        while len(runs) > 1 and sum(postings[day] for day in runs[edge]) <= most:
            runs.pop(edge)
    return [day for run in runs for day in run]


def _fitting_unit(days: Collection[date]) -> str:
    span = (max(days) - min(days)).days
    if span > 8 * 365 or all((day.month, day.day) == (1, 1) for day in days):
        return "year"
    if span > 2 * 365:
        return "quarter"
    return "month" if len({(day.year, day.month) for day in days}) > 1 else "week"


def periods(days: Collection[date], unit: str | None = None) -> dict[date, str]:
    """The week, month, quarter or year of every day from the first to the last."""
    patterns = {"week": "{0:%G-W%V}", "month": "{0:%Y-%m}", "quarter": "{0:%Y}-Q{1}"}
    pattern, first = patterns.get(unit or _fitting_unit(days), "{0:%Y}"), min(days)
    every = (first + timedelta(offset) for offset in range((max(days) - first).days + 1))
    return {day: pattern.format(day, (day.month + 2) // 3) for day in every}
