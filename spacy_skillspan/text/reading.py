"""What the model reads of a text: its words, cleaned of layout, sentence by sentence."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from .sentences import BULLET, LINE_MARKER
from .tokens import ADDRESS, LINE_END_HYPHEN, PLACEHOLDER

# Marks where a word was broken at a line's end, since the hyphen may or may not belong to it.
SOFT_HYPHEN = "\u00ad"

_LINE_END_HYPHEN = re.compile(LINE_END_HYPHEN)
_ADDRESS = re.compile(ADDRESS)
_PLACEHOLDER = re.compile(PLACEHOLDER)
_PLAIN_PUNCTUATION = str.maketrans("‘’\x92“”\x93\x94–—\x96\u2010\u2011", '\'\'\'""""-----', "\\")
# Controls, zero-width characters, private-use bullets, emoji, ® and their modifiers.
_UNREAD_CATEGORIES = frozenset(["Cc", "Cf", "Cn", "Co", "Me", "Sk", "So", "Zl", "Zp", "Zs"])
_MARKUP_CHARACTERS = "*_=\ufe0e\ufe0f"
_MOST_MARKS_IN_A_ROW = 8  # more is a rule or a drawing, where each mark costs as much as a word


@dataclass
class Reading:
    """Only these words are encoded and tagged, so a span never starts or ends on layout."""

    words: list[str] = field(default_factory=list)
    tokens: list[int] = field(default_factory=list)  # the token index of each word
    lengths: list[int] = field(default_factory=list)  # the words in each sentence


def read(tokens: Sequence[str], sentence_starts: Collection[int]) -> Reading:
    reading = Reading()
    at_start, marks = True, 0
    for index, token in enumerate(tokens):
        at_start = at_start or index in sentence_starts
        word = token if token.isascii() and token.isalnum() else _clean(token, at_start)
        if not word:
            continue
        marks = 0 if any(map(str.isalnum, word)) else marks + 1
        if marks > _MOST_MARKS_IN_A_ROW:
            continue
        word = word[:_MOST_MARKS_IN_A_ROW] if marks else word
        if at_start:
            reading.lengths.append(0)
            at_start = False
        reading.words.append(word)
        reading.tokens.append(index)
        reading.lengths[-1] += 1
    return reading


def _clean(token: str, at_start: bool) -> str:
    if at_start and LINE_MARKER.fullmatch(token):
        return ""
    if BULLET.fullmatch(token):
        return ";"
    # The corpus hides names and addresses behind placeholders, at up to eight pieces each.
    if _PLACEHOLDER.fullmatch(token):
        return token[1:-1].title()
    if _ADDRESS.fullmatch(token):
        return "Contact"
    return SOFT_HYPHEN.join(map(_visible, _LINE_END_HYPHEN.split(token)))


def _visible(token: str) -> str:
    plain = token.translate(_PLAIN_PUNCTUATION)
    visible = "".join(c for c in plain if unicodedata.category(c) not in _UNREAD_CATEGORIES)
    return unicodedata.normalize("NFKC", visible).strip(_MARKUP_CHARACTERS).strip()
