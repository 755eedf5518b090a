"""Splitting a posting into tokens, in one pass.

Contractions, and words joined by a hyphen or a slash, stay whole, as in the SkillSpan corpus.
"""

import re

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

_LETTERS = r"(?:[^\W_]|[\u0300-\u036f\u00ad])+"
# After any other ending, a full stop between letters joins two glued sentences.
_NAME_ENDINGS = "ai|co|com|de|dk|edu|eng|eu|gov|io|js|net|org|py|sc|tech|ts|uk|x"
# Markdown converters put a backslash before punctuation.
_JOINER = (
    r"\\?[-\u2010\u2011&_/]|['’\x92]"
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
_NUMBER_PARTS = re.compile(r"\w+|.")


def split_tokens(text: str) -> tuple[list[str], list[bool]]:
    """Each token, and whether one space follows it. Other whitespace is a token, as in spaCy."""
    words: list[str] = []
    spaces: list[bool] = []
    at_line_start = True
    for match in _TOKEN.finditer(text):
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
