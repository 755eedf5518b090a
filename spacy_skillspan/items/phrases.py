"""One name for all the wordings of a phrase. The word lists here are model-written."""

from collections.abc import Sequence

from .words import BREAKS, forms_of, is_compound, split_words

ARTICLES = frozenset("a an the our your their its his her".split())
CONJUNCTIONS = frozenset(["and", "or"])
SEPARATORS = BREAKS | {"/"}
PREPOSITIONS = frozenset(
    "about across as at between by for from in into of on per through to under with within".split()
)
# How well something is known or done does not change what it is.
LEVELS = frozenset(
    "advanced basic competent demonstrable demonstrated excellent exceptional extensive extremely "
    "fluent good great highly intermediate outstanding proficient proven strong superb superior "
    "very".split()
)
# These are levels only before a word of MASTERIES, unlike in "solid waste" and "deep cleaning".
WEAK_LEVELS = frozenset(
    "broad deep effective expert general practical previous prior relevant solid some sound "
    "thorough working".split()
)
MASTERIES = frozenset(
    "abilities ability able background capabilities command experience experienced expertise "
    "familiar familiarity fluency knowledge proficiency skill skilled skills understanding".split()
)


def core(keys: Sequence[str]) -> list[str]:
    """The words that say what is meant: "good knowledge of the tax laws" keeps "tax laws"."""
    words = [key for key in keys if key not in ARTICLES and key not in LEVELS]
    words = _trimmed([key for key in words if key not in BREAKS or key == ","])
    lead = next((i for i, key in enumerate(words) if key not in WEAK_LEVELS), 0)
    if len(words) > lead + 2 and words[lead] in MASTERIES and words[lead + 1] in PREPOSITIONS:
        words, lead = words[lead + 2 :], 0
    # The experience in "improve customer experience" is not the candidate's.
    is_action = len(words) > 2 and forms_of(words[0]).verb == words[0] and "skills" not in words
    if len(words) > 1 and words[-1] in MASTERIES and not is_action:
        words = words[lead if lead < len(words) - 1 else 0 : -1]
    return _trimmed(words) or [key for key in keys if key not in SEPARATORS]


def _trimmed(words: list[str]) -> list[str]:
    kept = [i for i, key in enumerate(words) if key not in SEPARATORS and key not in CONJUNCTIONS]
    return words[kept[0] : kept[-1] + 1] if kept else []


def name_of(keys: Sequence[str]) -> str:
    """Each word takes the form that postings most often give it in that place."""
    words = core(keys)
    if len(words) == 1:
        return forms_of(words[0]).alone
    parts, may_be_verb = [], True
    for key, following in zip(words, [*words[1:], ","], strict=False):
        if key in SEPARATORS or key in CONJUNCTIONS:
            parts.append(key)
            continue
        forms = forms_of(key)
        ends_noun = following in SEPARATORS or following in CONJUNCTIONS
        # A word is a verb only at the start, or in an opening list: "planning and running events".
        may_be_verb = may_be_verb and bool(forms.verb) and not is_compound(key, following)
        if may_be_verb:
            parts.append(forms.verb)
        else:
            parts.append(forms.head if ends_noun or following in PREPOSITIONS else forms.modifier)
        may_be_verb = may_be_verb and ends_noun
    return " ".join(part for part in parts if part != ",").replace(" / ", "/")


def phrase_name(phrase: str) -> str:
    return name_of([word.key for word in split_words(phrase)])
