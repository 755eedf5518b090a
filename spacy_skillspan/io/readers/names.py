"""What a column's name says about its text. The lists of words are model-written."""

import re
from functools import lru_cache

from ...text.parts import name_words
from .columns import is_text_name, name_key, stem

# A column with one of these in its name lists what the job involves or asks for.
_PART = re.compile(
    "responsibilit|accountabilit|duties|tasks|essentialfunction|requirement|requirment|"
    "qualification|qual$|quals|skill|competenc|knowledge|nicetohave|musthave|personspec|aboutyou$|"
    "(?:what|who)(?:you|we(?:a?re)?(?:looking|need|expect))(?!.*(?:get|receive|offer))"
)
# These name a part only if the column holds sentences: "experience" is often just "Senior".
_PART_IF_PROSE = frozenset(
    "abilities criteria desc description desirable desired details education essential "
    "experience functions intro introduction mission opening overview preferred profile purpose "
    "required role specification summary".split()
)
_FILLERS = frozenset(
    "about and basic brief candidate detailed full html ideal job key long main markdown minimum "
    "of plain position posting raw short text the vacancy work your".split()
)
# A column with one of these words in its path is about something else than the job's content.
_ASIDE = frozenset(
    "address agency application apply benefit benefits citizenship code codes company compensation "
    "count department employer extracted id ids level link location locations meta offices "
    "organisation organization perks predicted question questions recommended related remuneration "
    "residency salary score seo sharing similar translations travel uri url".split()
)
_SECTION_LISTS = re.compile(r"(?:job)?(?:lists|sections|descriptions|highlights|paragraphs|blocks)")


def _leaf(path: str) -> str:
    return path.rpartition(".")[2]


@lru_cache(4096)
def is_aside(path: str) -> bool:
    return not _ASIDE.isdisjoint(name_words(path))


@lru_cache(4096)
def is_section_list(path: str) -> bool:
    return bool(_SECTION_LISTS.fullmatch(name_key(_leaf(path))))


@lru_cache(4096)
def is_part_name(path: str) -> bool:
    """Whether the column is joined to the posting, however short it is."""
    if len(path) > 200 or is_aside(path):
        return False
    parent, _, leaf = path.rpartition(".")
    is_named = _PART.search(re.sub("['’]", "", stem(leaf))) or is_section_list(leaf)
    is_within = parent and is_part_name(parent) and may_be_part_name(leaf)
    return bool(is_named or is_within and not is_text_name(leaf))


@lru_cache(4096)
def may_be_part_name(path: str) -> bool:
    """Whether the column is joined to the posting if it holds sentences."""
    words = set(name_words(_leaf(path)))
    is_named = words & _PART_IF_PROSE or {"about", "job"} <= words
    return bool(is_named) and words <= _PART_IF_PROSE | _FILLERS and not is_aside(path)


@lru_cache(4096)
def holds_posting_text(path: str) -> bool:
    return is_part_name(path) or is_text_name(path) and not is_aside(path)
