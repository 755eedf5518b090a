"""Undoing what scrapers do to text. Text without such damage comes back unchanged."""

import re
from collections.abc import Callable
from urllib.parse import unquote, unquote_plus

import ftfy
from ftfy.fixes import fix_latin_ligatures, remove_terminal_escapes

from .tokens import LINE_END_HYPHEN

# What Python, R, databases and spreadsheets write for a value that is not there.
_MISSING = frozenset(
    r"nan none null na n/a <na> nat nil undefined \n [] (null) #n/a #value! #ref! #name? "
    "#div/0! #null! #num! #error!".split()
)
_SURROGATE = re.compile("[\ud800-\udfff]")
# Mojibake always has such a character. Most postings have none, and ftfy takes a while to see so.
_BEYOND_PUNCTUATION = re.compile("[^\x00-\x7f\xa0£©®·‘’“”–—•…™]")

_STRING = r"""[ub]?(?:'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+")"""
_PRINTED_STRING = re.compile(_STRING, re.S)
_PRINTED = re.compile(
    rf"\s*+(?:[\[{{](?:\s*+(?:{_STRING}|None|nan|null)\s*+,?)++\s*+[\]}}]|(?=b){_STRING})\s*+", re.S
)

_PATH = r"(?<![\w\\])(?:[A-Za-z]:\\(?![nrt][^a-z])|\\\\(?![nrt]))[\w$][\w\\$.-]*+"
_CODE = r"u[0-9a-fA-F]{4}|U000[0-9a-fA-F]{5}|x[0-9a-fA-F]{2}"
_ESCAPE = re.compile(rf"{_PATH}|\\{{1,4}}(?P<escaped>r\\{{1,4}}n|[nrt'\"/]|{_CODE})|\\\\")
_WINDOWS_PATH = re.compile(_PATH)
# These are not how prose uses a backslash, as it does in "Linux\network" or "the \n character".
_SURE_ESCAPE = re.compile(r"\\r\\n|(?<=[^\w\s])\\n|(?<=\S)\\n(?![a-z])|\\n[A-Z•*-]|\\u[0-9a-f]{4}")
_ESCAPED_SPACE = {"n": "\n", "r": "\n", "t": "\t"}

_PERCENT_SPACING = re.compile(r"%(?:20|0A|3C)", re.I)
_PERCENT_TAG = re.compile(r"%3C(?:/|%2F)\w+%3E", re.I)
_ADDRESS = re.compile(r"\w+://|www\.")

_LIGATURE = re.compile("[ﬀ-ﬆ]")
_HYPHEN_AT_LINE_END = re.compile(r"[-\u00ad\u2010][ \t]*+[\r\n]")
_BROKEN_WORD = re.compile(rf"(?<![^\W\d_])([^\W\d_]++)({LINE_END_HYPHEN})([^\W\d_]++)")
_AFTER_SUSPENDED_HYPHEN = ("and", "or", "to")  # as in "pre- and post-sales"


def is_missing(text: str) -> bool:
    return len(text) < 20 and text.strip().lower() in _MISSING


def whole_characters(text: str) -> str:
    """Scrapers that cut text in the middle of an emoji leave half of it behind."""
    if text.isascii() or not _SURROGATE.search(text):
        return text
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")


def fix_mojibake(text: str) -> str:
    return ftfy.fix_encoding(text) if _BEYOND_PUNCTUATION.search(text) else text


def undo_typesetting(text: str, is_word: Callable[[str], bool]) -> str:
    """Spell out ligatures, and join the words that were broken at the end of a line.

    "legis-lation" loses its hyphen and "problem-solving" keeps it. If `is_word` knows neither the
    whole nor its parts, the word stays as it is, and the tokenizer still reads it as one.
    """

    def mend(broken: re.Match[str]) -> str:
        first, hyphen, second = broken.groups()
        if hyphen[0] == "\u00ad" or is_word(first + second):
            return first + second
        if second in _AFTER_SUSPENDED_HYPHEN:
            return f"{first}- {second}"
        return f"{first}-{second}" if is_word(first) and is_word(second) else broken.group()

    text = fix_latin_ligatures(text) if _LIGATURE.search(text) else text
    return _BROKEN_WORD.sub(mend, text) if _HYPHEN_AT_LINE_END.search(text) else text


def unescape(text: str) -> str:
    """Undo a printed Python list, written-out line breaks, percent-encoding and colour codes."""
    if _PRINTED.fullmatch(text):
        items = (item.lstrip("ub")[1:-1] for item in _PRINTED_STRING.findall(text))
        text = "\n".join(_ESCAPE.sub(_unescaped, item).strip() for item in items)
    elif "\\" in text and _has_written_out_escapes(text):
        text = _ESCAPE.sub(_unescaped, text)
    if "%" in text and _is_percent_encoded(text):
        # In a form's encoding, a plus sign is a space.
        text = unquote(text) if "%20" in text or " " in text else unquote_plus(text)
    return whole_characters(remove_terminal_escapes(text))


def _has_written_out_escapes(text: str) -> bool:
    if "</script>" in text:  # its escapes are the script's own
        return False
    text = _WINDOWS_PATH.sub("", text)
    sure = len(_SURE_ESCAPE.findall(text))
    return sure > 1 if "\n" in text.strip() else sure > 0 or text.count("\\n") > 1


def _unescaped(escape: re.Match[str]) -> str:
    escaped = escape["escaped"]
    if escaped is None:
        return "\\" if escape.group() == "\\\\" else escape.group()
    if escaped[0] in "uUx":
        return chr(int(escaped[1:], 16))
    return _ESCAPED_SPACE.get(escaped[0], escaped)


def _is_percent_encoded(text: str) -> bool:
    if _ADDRESS.match(text):
        return False
    if len(text.split(maxsplit=1)) == 1:
        return len(_PERCENT_SPACING.findall(text)) > 1
    return text[:3].upper() == "%3C" and bool(_PERCENT_TAG.search(text))
