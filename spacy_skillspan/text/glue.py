"""Finding where a scraper has glued list items together, as in "warehouseKnowledge of SAP".

A change of case inside a word is either such a seam or part of a name, such as PowerPoint.
`glue.json` tells them apart, with words that `scripts/glue_words.py` counts in real postings.
"""

import json
import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

WORDS_FILE = Path(__file__).with_name("glue.json")

_WORD = re.compile(r"[^\W_]+")
_PART = re.compile(r"[A-Z]{2,}s(?![a-zà-ÿ])|[A-Z]?[a-zà-ÿ]+|[A-Z]+(?![a-zà-ÿ])|\d+")
_SEAM_WITHOUT_CASE = re.compile(
    r"[A-Za-z](?:\+\+|#)(?=[A-Z][a-z])"
    r"|[A-Za-z]{3}(?=\d{1,2}(?:\+| ?(?:[-–]|to) ?\d{1,2}\+?)? ?(?i:years?|yrs)\b)"
)
_SHORTEST_WORD = 3  # a shorter part is a prefix, as in iOS, McDonald and InDesign
_LONGEST_NAME_PART = 7


class _Words(NamedTuple):
    sure_openers: frozenset[str]  # these start many list items, and end no known name
    openers: frozenset[str]
    names: frozenset[str]  # two neighbouring parts of a name, in lower case


@cache
def _words() -> _Words:
    lists = json.loads(WORDS_FILE.read_bytes())
    return _Words(*(frozenset(lists[name].split()) for name in _Words._fields))


def case_changes(text: str) -> Iterator[tuple[int, str, str]]:
    """Each place inside a word where a capital starts a new part, with the parts on both sides."""
    for word in _WORD.finditer(text):
        if not word.group()[1:].islower():
            for left, right in pairwise(_PART.finditer(text, *word.span())):
                if left.end() == right.start() and right.group()[0].isupper():
                    yield right.start(), left.group(), right.group()


def find_seams(text: str) -> list[int]:
    """The offsets at which a new item starts inside a word, in order."""
    words = _words()
    sure = [match.end() for match in _SEAM_WITHOUT_CASE.finditer(text)]
    likely = []
    for offset, left, right in case_changes(text):
        if (left + right).lower() in words.names:
            continue
        is_word = len(left) >= _SHORTEST_WORD
        is_plain_word = is_word and (left.islower() or len(left) > _LONGEST_NAME_PART)
        starts_word = not text[offset - len(left) - 1 : offset - len(left)].isalpha()
        is_prefix = starts_word and not is_word and left[-1].islower()
        if is_plain_word or (right in words.sure_openers and not is_prefix):
            sure.append(offset)
        elif is_word and right in words.openers:
            likely.append(offset)
    # In a text with no other seam, "CareFirst" is more likely a name that the list lacks.
    return sorted(sure + likely) if sure else []
