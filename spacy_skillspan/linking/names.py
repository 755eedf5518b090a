"""Normalising names, so that the variants of a name get the same key."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise

_WORD = re.compile(r"\.net\b|[^\W_]+(?:\+\+|[#+])?")
_VENDOR = re.compile(r"^(?:(?:ms|microsoft)(?: office)?+|adobe|apache|atlassian|autodesk) (?=.)")
_QUALIFIER = re.compile(r"\s*\([^()]*\)$")
_FUNCTION_WORDS = frozenset("a an and as at by for in of on our s the to with your".split())
# How well something is known does not change what it is.
_LEVELS = frozenset(
    "advanced basic excellent fluent good great intermediate proficient solid strong "
    "use using".split()
)
_MASTERIES = frozenset(
    "abilities ability experience expertise fluency knowledge proficiency skill skills".split()
)
_INFLECTION = re.compile(r"(?<=\w{3})(?:ing|es|e|(?<![su])s)$")
_AMERICAN = [
    (re.compile(a), b) for a, b in [(r"(?<=\w\w[iy])z(?=[aei])", "s"), (r"(?<=\w{3})our", "or")]
]


def exact_key(name: str) -> str:
    """Ignores only case, spacing and punctuation. C, C# and C++ stay apart."""
    plain = unicodedata.normalize("NFKC", name).casefold().replace("\\", "").replace("&", " and ")
    return " ".join(_WORD.findall(plain))


def without_qualifier(name: str) -> str:
    """`Java (computer programming)` is also `Java`."""
    return _QUALIFIER.sub("", name) or name


def acronym_forms(name: str) -> list[str]:
    """Splits `Amazon Web Services AWS software` into `Amazon Web Services` and `AWS`."""
    *words, last = name.removesuffix(" software").split() or [""]
    acronym = last.strip("()")
    spells_it = acronym.isupper() and acronym == "".join(word[0] for word in words).upper()
    return [" ".join(words), acronym] if spells_it and len(words) > 1 else []


def stems(name: str) -> list[str]:
    """A name's words without vendor, skill level, inflection or US/UK spelling differences."""
    return stems_of_key(exact_key(name))


def stems_of_key(key: str) -> list[str]:
    words = key.split()
    core = [word for word, after in pairwise([*words, ""]) if not _is_filler(word, after)]
    core = core or [word for word in words if word not in _FUNCTION_WORDS]
    return [_stem(word) for word in _VENDOR.sub("", " ".join(core)).split()]


def _is_filler(word: str, after: str) -> bool:
    """Position matters: "Visual Basic" keeps "basic", and "knowledge base" keeps "knowledge"."""
    if word in _MASTERIES:
        return not after or after in _FUNCTION_WORDS or after in _LEVELS
    return word in _FUNCTION_WORDS or (word in _LEVELS and bool(after))


def loose_key(name: str) -> str:
    return " ".join(stems(name))


@lru_cache(50_000)
def _stem(word: str) -> str:
    """Strips only inflections, as a full stemmer would merge `production` with `product`."""
    for pattern, spelling in _AMERICAN:
        word = pattern.sub(spelling, word)
    return _INFLECTION.sub("", re.sub(r"(?<=\w{3})ies$", "y", word))
