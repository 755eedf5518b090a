"""Splitting a phrase into words, normalised so that the spellings of a word get the same key."""

import csv
import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from ..text.tokens import LINE_END_HYPHEN

FORMS_FILE = Path(__file__).with_name("word_forms.tsv")
# These separate list items, and no name runs across them. A slash is not among them, as it may
# also be inside a name such as CI/CD.
BREAKS = frozenset(",;:()[]|•")

_INSIDE_A_WORD = rf"{LINE_END_HYPHEN}|\\?\.(?=[^\W_])|['’`´\x92\u00ad]|(?<=\b\w)&(?=\w\b)"
_WORD = re.compile(
    r"(?<![^\W_])\.(?i:net)\b"
    rf"|(?:[^\W_]|[\u0300-\u036f])+(?:(?:{_INSIDE_A_WORD})(?:[^\W_]|[\u0300-\u036f])+)*"
    r"(?:(?:\\?\+){2}\d{0,2}|\\?[#+](?![^\W_]))?"
    r"|[,;:()\[\]|•/&]"
)
_LINE_END_HYPHEN = re.compile(LINE_END_HYPHEN)
_IGNORED = re.compile(r"(?<=.)\.|['’`´\x92\u00ad\\\u0300-\u036f]")


class Word(NamedTuple):
    key: str  # in lower case and American spelling, without apostrophes, dots or accents
    written: str
    start: int
    end: int


class Forms(NamedTuple):
    """How a word and its inflections are written in an item's name, by their place in it."""

    head: str  # as the noun that a phrase is about
    modifier: str  # before another noun
    verb: str  # as a verb; empty if it is none
    alone: str


@cache
def _table() -> dict[str, Forms]:
    """`scripts/word_forms.py` writes the file, and describes it."""
    table = {}
    with FORMS_FILE.open(encoding="utf-8", newline="") as file:
        for key, head, modifier, verb, alone in csv.reader(file, delimiter="\t"):
            head = head or key
            table[key] = Forms(head, modifier or head, verb, alone or head)
    return table


def forms_of(key: str) -> Forms:
    return _table().get(key) or Forms(key, key, "", key)


def is_word(word: str) -> bool:
    key = _folded(word)
    return key in _table() or f"{key}=" in _table()


def is_compound(first: str, second: str) -> bool:
    """Whether two words are a noun such as "operating systems", and not a verb and its object."""
    return f"{first} {root_of(second)}" in _table()


def root_of(key: str) -> str:
    """The same for all inflections of a word."""
    forms = forms_of(key)
    return forms.verb or forms.head.lower()


def plain_words(text: str) -> Iterator[Word]:
    """The words and separators of a text, before any spelling is looked up."""
    for match in _WORD.finditer(text):
        yield Word(_plain_key(match.group()), match.group(), *match.span())


@lru_cache(50_000)
def _plain_key(written: str) -> str:
    joined = _LINE_END_HYPHEN.sub("-", written)
    return "and" if written == "&" else _IGNORED.sub("", _folded(joined))


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKD", text.replace("´", "'")).casefold()


def split_words(text: str) -> list[Word]:
    table = _table()
    words: list[Word] = []
    for word in plain_words(text):
        keys = [word.key]
        if "-" in word.key:  # hyphenated at a line's end: either one word or a compound
            parts, whole = word.key.split("-"), word.key.replace("-", "")
            keys = parts if whole not in table and all(p in table for p in parts) else [whole]
        elif (
            words
            and text[words[-1].end : word.start] == "-"
            and (joined := table.get(f"{words[-1].key}-{word.key}"))
        ):  # "multi-task" is "multitask"
            start = words.pop().start
            word, keys = Word("", text[start : word.end], start, word.end), [joined.head]
        for key in keys:
            american = table.get(f"{key}=")
            words.append(word._replace(key=american.head if american else key))
    return words
