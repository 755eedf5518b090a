"""The vocabulary of known names, and finding them in a run of words."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ..records import Kind
from ..text.glue import case_changes
from .phrases import ARTICLES
from .words import BREAKS, Word, is_word, root_of, split_words

VOCABULARY = Path(__file__).with_name("vocabulary")
# Marks before a spelling: "*Sage" is also an ordinary word, and "?Access" counts only when the
# sentence has another name of its kind. See docs/items.md.
ALSO_A_WORD, NEEDS_COMPANY = "*", "?"

_KINDS: dict[str, Kind] = {
    "tools": "tool",
    "credentials": "credential",
    "languages": "language",
    "topics": "phrase",
}
_VERSION = re.compile(r"(?<=[a-z+#])(?:\d+x?|js)$")


class Spelling(NamedTuple):
    text: str
    name: str
    kind: Kind
    mark: str = ""


class Match(NamedTuple):
    first: int
    end: int  # positions among the words
    spelling: Spelling


@cache
def bundled_spellings() -> tuple[Spelling, ...]:
    spellings = []
    for path in sorted(VOCABULARY.glob("*.csv")):
        kind = _KINDS[path.stem.partition("-")[0]]
        with path.open(encoding="utf-8", newline="") as file:
            for row in csv.DictReader(file):
                name = unmarked(row["name"])[0]
                for marked in filter(None, [row["name"], *row["spellings"].split("|")]):
                    text, mark = unmarked(marked)
                    spellings.append(Spelling(text, name, kind, mark))
    return tuple(spellings)


def unmarked(text: str) -> tuple[str, str]:
    return (text[1:], text[0]) if text[0] in (ALSO_A_WORD, NEEDS_COMPANY) else (text, "")


def keys_of(text: str) -> tuple[str, ...]:
    return tuple(word.key for word in split_words(text) if word.key not in BREAKS | {"/"})


class _Table:
    """Finds the longest known run of keys at each position."""

    def __init__(self, skipped: frozenset[str]) -> None:
        self.spellings: dict[tuple[str, ...], Spelling] = {}
        self._starts: set[tuple[str, ...]] = set()
        self._skipped = skipped

    def add(self, keys: Iterable[str], spelling: Spelling) -> None:
        keys = tuple(key for key in keys if key not in self._skipped)
        self.spellings[keys] = spelling
        self._starts.update(keys[:length] for length in range(1, len(keys) + 1))

    def find(self, keys: Sequence[str]) -> Iterator[Match]:
        first = 0
        while first < len(keys):
            run: tuple[str, ...] = ()
            longest = None
            for index in range(first, len(keys)):
                if run and keys[index] in self._skipped:
                    continue
                run += (keys[index],)
                if run not in self._starts:
                    break
                if run in self.spellings:
                    longest = Match(first, index + 1, self.spellings[run])
            if longest:
                yield longest
            first = longest.end if longest else first + 1


class Names:
    """Of two equal spellings the later wins, so a user's own can override the bundled ones."""

    def __init__(self, spellings: Sequence[Spelling]) -> None:
        self._names, self._topics = _Table(frozenset("/")), _Table(ARTICLES | {"/", ","})
        exact = []
        for spelling in spellings:
            keys = keys_of(spelling.text)
            if spelling.kind == "phrase" and spelling.text.islower() and not spelling.mark:
                self._topics.add(map(root_of, keys), spelling)
            elif keys:
                exact.append((keys, spelling))
                for variant in _variants(keys, spelling):
                    self._names.add(variant, spelling)
        for keys, spelling in exact:
            self._names.add(keys, spelling)
        self._words = {key for keys in self._names.spellings for key in keys}

    def names_in(self, words: Sequence[Word]) -> list[Match]:
        keys = [self._unversioned(word.key) for word in words]
        matches: list[Match] = []
        for match in self._names.find(keys):
            if matches and _ends_credential(matches[-1], match, keys):
                matches[-1] = matches[-1]._replace(end=match.first + 1)
            else:
                matches.append(match)
        return matches

    def _unversioned(self, key: str) -> str:
        return key if key in self._words else _VERSION.sub("", key)

    def unglued(self, words: Iterable[Word]) -> Iterator[Word]:
        """Splits a name from a word that the tokenizer left glued to it, as in "ExcelHeavy"."""
        for word in words:
            _, seam = max(self._seams(word), default=(0, 0))
            if not seam:
                yield word
                continue
            for part in split_words(f"{word.written[:seam]},{word.written[seam:]}"):
                start, end = (word.start + at - (at > seam) for at in (part.start, part.end))
                yield part._replace(start=start, end=end)

    def _seams(self, word: Word) -> Iterator[tuple[int, int]]:
        """The length of each name that the word starts or ends with, and the offset to split at."""
        if not word.written[1:].islower() and self._unversioned(word.key) not in self._words:
            for offset, left, right in case_changes(word.written):
                for name, other in ((word.written[:offset], right), (word.written[offset:], left)):
                    is_name = (self._unversioned(name.lower()),) in self._names.spellings
                    if is_name and len(name) > 2 and len(other) > 3 and is_word(other):
                        yield len(name), offset

    def topics_in(self, keys: Sequence[str]) -> list[Match]:
        """Topics are ordinary words, so they match in any inflection."""
        return list(self._topics.find([root_of(key) for key in keys]))


def _ends_credential(before: Match, match: Match, keys: Sequence[str]) -> bool:
    """In "MBA degree" and "Juris Doctor (JD) degree", the last word is no second degree."""
    return (
        before.spelling.kind == "credential"
        and list(keys[match.first : match.end]) in (["degree"], ["degree", "in"])
        and list(keys[before.end : match.first]) in ([], [")"])
    )


def _variants(keys: tuple[str, ...], spelling: Spelling) -> Iterator[tuple[str, ...]]:
    """Other ways to write a name: "PowerBI" for "Power BI", "Node JS", and plurals.

    A credential may gain or lose a possessive, as in "associate's degree" and "bachelor degree".
    """
    if len(keys) > 1 and len(joined := "".join(keys)) > 3 and root_of(joined) == joined:
        yield (joined,)
    if "." in spelling.text[1:-1] and not spelling.mark:
        yield keys_of(spelling.text[0] + spelling.text[1:].replace(".", " "))
    if spelling.kind != "language" and not spelling.mark and len(spelling.text) > 2:
        yield (*keys[:-1], keys[-1] + "s")
    if spelling.kind == "credential" and len(keys) > 1 and not spelling.mark:
        yield (keys[0] + "s", *keys[1:])
        if spelling.text == spelling.name and "'s " in spelling.text:
            yield keys_of(spelling.text.replace("'s ", " "))
