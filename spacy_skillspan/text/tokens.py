"""Splitting a posting into tokens, in one pass.

Contractions, and words joined by a hyphen or a slash, stay whole, as in the SkillSpan corpus.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from .glue import find_seams

ABBREVIATIONS = (
    "approx|cf|co|corp|dept|dr|eg|esp|etc|excl|ie|inc|incl|jr|ltd|max|min|mr|mrs|ms|prof|ref|sr"
    "|st|vs|yrs"
)
ADDRESS = (
    r"(?:https?://|www\.)[^\s<>()\[\]]*[^\s<>()\[\].,;:!?'\"*]"
    r"|[^\W_][\w.+-]{0,63}@[\w-]{1,63}(?:\.[a-z0-9-]{1,63})+"
)
PLACEHOLDER = r"<[A-Z]{2,20}>"
LIST_NUMBER = r"(?:\(?\d{1,2}\\?[.)]|\(?[a-z]\))"
# Inside a word that a PDF or a mail program has hyphenated at the end of a line.
LINE_END_HYPHEN = (
    r"(?<=[^\W\d_]{2})[-\u00ad\u2010][ \t]{0,3}(?:\r\n|[\n\r])[ \t]{0,12}(?=[a-zß-ÿﬀ-ﬆ]{2})"
)

_LETTERS = r"(?:[^\W_]|[\u0300-\u036f]|\u00ad(?![\r\n]))+"
# After any other ending, a full stop between letters joins two glued sentences.
_NAME_ENDINGS = "ai|co|com|de|dk|edu|eng|eu|gov|io|js|net|org|py|sc|tech|ts|uk|x"
# Markdown converters put a backslash before punctuation.
_JOINER = (
    rf"{LINE_END_HYPHEN}|\\?[-\u2010\u2011&_/]|['’\x92]"
    rf"|(?<=\d)\\?[.,:](?=\d)|\\?\.(?=(?i:{_NAME_ENDINGS})\b)"
)
_WORD = (
    rf"(?:\\?\.(?=(?i:net)\b))?{_LETTERS}(?:(?:{_JOINER}){_LETTERS})*"
    r"(?:(?:\\?\+){2}\d{0,2}|\\?[#+%](?![^\W_]))?"
)
_TOKEN = re.compile(
    rf"(?P<space>\s+)|{ADDRESS}|{PLACEHOLDER}"
    rf"|(?<![^\r\n\t ]){LIST_NUMBER}(?=[ \t])(?P<number>)"
    rf"|(?:[A-Za-z]\.){{2,6}}(?![a-z])|Ph\.D\b\.?|(?=.[a-z])(?i:{ABBREVIATIONS})\.(?!\w)"
    rf"|{_WORD}|\*+|#+|_+|`+|=+|-+|\.+|."
)
_ADDRESS = re.compile(ADDRESS)
_NUMBER_PARTS = re.compile(r"\w+|.")


def split_tokens(text: str) -> tuple[list[str], list[bool]]:
    """Each token, and whether one space follows it. Other whitespace is a token, as in spaCy."""
    words: list[str] = []
    spaces: list[bool] = []
    at_line_start = True
    for match in _matches(text):
        found = match.group()
        if match.lastgroup == "space":
            at_line_start = at_line_start or found != " "
            if words and found[0] == " ":
                spaces[-1] = True
                found = found[1:]
            parts = [found] if found else []
        else:
            is_inner_number = match.lastgroup == "number" and not at_line_start
            parts = _NUMBER_PARTS.findall(found) if is_inner_number else [found]
            at_line_start = False
        words += parts
        spaces += [False] * len(parts)
    return words, spaces


def _matches(text: str) -> Iterator[re.Match[str]]:
    seams = set(find_seams(text))
    for address in _ADDRESS.finditer(text) if seams else ():
        seams.difference_update(range(address.start() + 1, address.end()))
    for start, end in pairwise([0, *sorted(seams), len(text)]):
        yield from _TOKEN.finditer(text, start, end)
