"""Rows as dictionaries: reaching their values, and telling which column holds the posting."""

import datetime
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ...errors import SkillSpanError

_TEXT_NAME = re.compile(
    r"(?:(?:job|full|posting|vacancy|advert|ad|position|role)*"
    r"(?:description|desc|text|content|body)+|(?:job)?(?:posting|advert|ad))"
)
_VARIANT = re.compile(r"html|plain|raw|markdown|formatted|(?<=description)text")
_ID_NAMES = ("id", "jobid", "postingid", "vacancyid", "advertid", "uniqid", "uuid", "(key)")
_PROSE_WORDS, _PHRASE_WORDS = 20, 3
_CLEAR_LEAD = 3
LONGEST_LIST, _MOST_FIELDS = 1_000_000, 50_000
_SAMPLE_ROWS, _SAMPLE_CHARACTERS = 200, 5_000_000


@dataclass
class BadRow:
    problem: str


class UnsavedFormula(str):
    """What a workbook holds for a formula that no spreadsheet has calculated yet."""


Row = dict[str, Any] | BadRow


@lru_cache(4096)
def name_key(name: str) -> str:
    """Column names match whatever their case, spaces and underscores."""
    return re.sub(r"[\s_\-\ufeff]+", "", name).casefold()


@lru_cache(4096)
def is_text_name(name: str) -> bool:
    return len(name) < 200 and bool(_TEXT_NAME.fullmatch(stem(name.rpartition(".")[2])))


def is_id_name(name: str) -> bool:
    return name_key(name) in _ID_NAMES


def stem(name: str) -> str:
    """The same for a column and its variants in other markup, such as `descriptionPlain`."""
    return _VARIANT.sub("", name_key(name))


def cell_text(value: Any) -> str | None:
    """A value as its owner would write it: 17 and not 17.0, a date without midnight."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, float):
        return None if value != value else f"{value:.0f}" if value.is_integer() else str(value)
    if isinstance(value, datetime.datetime):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, list | tuple):
        return "\n".join(filter(None, map(cell_text, value)))
    return json.dumps(value, default=str) if isinstance(value, dict | bool) else str(value)


def lookup(value: Any, path: str) -> Any:
    """`a.b` reaches into objects, and into each object of a list."""
    if isinstance(value, list):
        return [found for item in value if (found := lookup(item, path)) is not None] or None
    if not isinstance(value, dict):
        return None
    if path in value:
        return value[path]
    wanted = name_key(path)
    for key, child in value.items():
        name = name_key(key)
        if wanted == name:
            return child
        if wanted.startswith(f"{name}.") and (found := lookup(child, wanted[len(name) + 1 :])):
            return found
    return None


def leaves(row: Any) -> Iterator[tuple[str, Any]]:
    """Each plain value with its path, in order. The items of a list share the list's path."""
    pending = [("", row)]
    while pending:
        path, value = pending.pop()
        if isinstance(value, dict):
            pending += [(f"{path}.{k}" if path else k, v) for k, v in reversed(value.items())]
        elif isinstance(value, list) and value:
            if len(value) > LONGEST_LIST:
                raise SkillSpanError(
                    f"The list {path!r} is over the limit of {LONGEST_LIST:,} items. Split it."
                )
            pending += [(path, item) for item in reversed(value)]
        else:
            yield path, value


def size_of(row: Any) -> int:
    """About how many characters it holds."""
    return sum(len(value) + 10 if isinstance(value, str) else 10 for _, value in leaves(row))


def sample_of(rows: Iterable[Row]) -> list[Row]:
    """The first rows, and fewer of them if they are very large."""
    sample, size = [], 0
    for row in rows:
        sample.append(row)
        if (size := size + size_of(row)) > _SAMPLE_CHARACTERS or len(sample) == _SAMPLE_ROWS:
            break
    return sample


class Columns:
    """The columns of a sample of rows, each with its mean length in words where it is filled."""

    def __init__(self, rows: Iterable[Row], place: str) -> None:
        self.place = place
        lengths: dict[str, list[int]] = defaultdict(list)
        for row in rows:
            for name, value in leaves(row) if isinstance(row, dict) else []:
                is_filled = isinstance(value, str) and value.strip()
                lengths[name] += [len(value[:5000].split())] if is_filled else []
        if len(lengths) > _MOST_FIELDS:
            raise SkillSpanError(
                f"{place} is over the limit of {_MOST_FIELDS:,} columns. Export fewer of them."
            )
        self.words = {name: sum(found) / max(len(found), 1) for name, found in lengths.items()}
        self.longest_first = sorted(self.words, key=lambda name: -self.words[name])

    def __contains__(self, name: str) -> bool:
        return any(f"{name_key(known)}.".startswith(f"{name_key(name)}.") for known in self.words)

    def missing(self, name: str, flag: str) -> SkillSpanError:
        names = ", ".join(map(repr, list(self.words)[:60]))
        return SkillSpanError(f"{self.place} has no column {name!r}. Give {flag} one of: {names}.")

    def id_column(self, beside: str = "", also: tuple[str, ...] = ()) -> str | None:
        """beside: a nested column, whose object may hold the id. also: further names to try."""
        by_key = {name_key(name): name for name in reversed(self.words)}
        parent = name_key(beside).rpartition(".")[0]
        keys = [*_ID_NAMES, *also, *(f"{parent}.{key}" for key in _ID_NAMES)]
        return next((by_key[key] for key in keys if key in by_key), None)

    def prose(self) -> list[str]:
        return [name for name in self.longest_first if self.words[name] >= _PROSE_WORDS]

    def other_prose(self, taken: str) -> list[str]:
        return [name for name in self.prose() if stem(name) != stem(taken)]

    def text_column(self) -> str:
        if len(self.words) == 1:
            return self.longest_first[0]
        # Some boards call the title "text", and many give one description as HTML and as text.
        named = {
            stem(name): name
            for name in reversed(self.longest_first)
            if is_text_name(name) and (self.words[name] >= _PROSE_WORDS / 2 or not self.prose())
        }
        depth = min((name.count(".") for name in named.values()), default=0)
        named = {stem: name for stem, name in named.items() if name.count(".") == depth}
        ranked = [name for name in self.longest_first if name in named.values()]
        if len(ranked) == 1:
            return ranked[0]
        ranked = ranked or self.longest_first
        if not self.leads(ranked):
            raise self.unclear()
        return ranked[0]

    def leads(self, ranked: list[str]) -> bool:
        """Whether the first of these columns is clearly longer than the second."""
        first, second, *_ = *(self.words[name] for name in ranked[:2]), 0, 0
        return first >= max(_CLEAR_LEAD * second, _PHRASE_WORDS)

    def unclear(self) -> SkillSpanError:
        listed = ", ".join(f"{n!r} ({self.words[n]:.0f} words)" for n in self.longest_first[:6])
        return SkillSpanError(
            f"{self.place}: it is not clear which column holds the posting. Choose with "
            f"--text-column, or repeat it to join several. Candidates: {listed}."
        )
