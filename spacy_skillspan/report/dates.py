"""Dates as people write them. Day and month are never guessed."""

import re
import warnings
from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta

from dateutil import parser

from ..errors import SkillSpanError

_DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d{1,2})([./ -])(\d{1,2})\2(?:\d{4}|\d{2})(?![\d./-])")
_YEAR_FIRST = re.compile(r"\d{4}")
_EXCEL_EPOCH, _EXCEL_DAYS = date(1899, 12, 30), range(20_000, 80_000)
_YEARS = range(1900, 2101)


def parse_dates(values: Collection[str], order: str | None) -> dict[str, date | None]:
    """None stands for a value that is no date. `order` is "dmy", "mdy" or None."""
    day_first = order == "dmy" if order else _is_day_first(values)
    return {value: _parse(value.strip(), day_first) for value in values}


def _is_day_first(values: Collection[str]) -> bool:
    """One 25/12 settles the order for the whole column."""
    pairs = {v: (int(m[1]), int(m[3])) for v in sorted(values) if (m := _DAY_AND_MONTH.search(v))}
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
    return bool(day_first)


def _parse(value: str, day_first: bool) -> date | None:
    with suppress(ValueError):
        return _plausible(datetime.fromisoformat(value).date())
    if re.fullmatch(r"\d{10}(?:\d{3})?", value):
        return _plausible(datetime.fromtimestamp(int(value[:10]), UTC).date())
    if re.fullmatch(r"\d{5}(?:\.\d+)?", value):
        days = int(value[:5])
        return _EXCEL_EPOCH + timedelta(days) if days in _EXCEL_DAYS else None
    try:
        with warnings.catch_warnings(action="ignore"):  # about time zones
            is_day_first = day_first and not _YEAR_FIRST.match(value)
            # A value without a year takes this one, and is then refused.
            return _plausible(
                parser.parse(value, default=datetime(1, 1, 1), dayfirst=is_day_first).date()
            )
    except (ValueError, OverflowError):
        return None


def _plausible(day: date) -> date | None:
    return day if day.year in _YEARS else None


def periods(days: Collection[date]) -> dict[date, str]:
    """The week, month, quarter or year of every day from the first to the last."""
    span = (max(days) - min(days)).days
    has_only_years = all((day.month, day.day) == (1, 1) for day in days)
    first = min(days)
    days = [first + timedelta(offset) for offset in range(span + 1)]
    if span > 8 * 365 or has_only_years:
        return {day: str(day.year) for day in days}
    if span > 2 * 365:
        return {day: f"{day.year}-Q{(day.month + 2) // 3}" for day in days}
    if len({(day.year, day.month) for day in days}) > 1:
        return {day: f"{day:%Y-%m}" for day in days}
    return {day: f"{day:%G-W%V}" for day in days}
