"""Whether a posting is in English."""

import re
from functools import cache
from threading import Lock
from typing import Any

NOT_ENGLISH = "not_english"

_WORD = re.compile(r"[^\W\d_]+")
_ENGLISH_WORDS = frozenset("the and with you your our are that this from".split())
_PLAINLY_ENGLISH = 0.06  # their share of a text's words
_ENGLISH = frozenset(["en", "pcm", "sco", "zxx"])  # with Nigerian Pidgin, Scots and "no language"
_FEWEST_BYTES = 50
_SURE_ENOUGH = 0.5
_SAMPLES, _SAMPLE_LENGTH = 8, 250
_loading = Lock()


def is_foreign(text: str) -> bool:
    """False for a text that is too short to tell, or that is only a list of names."""
    step = max(len(text) // _SAMPLES, _SAMPLE_LENGTH)
    sample = " ".join(text[start : start + _SAMPLE_LENGTH] for start in range(0, len(text), step))
    words = _WORD.findall(sample.lower())
    if len("".join(words).encode(errors="replace")) < _FEWEST_BYTES:
        return False
    # Most postings end here, which spares the second and the 100 MB that the identifier takes.
    if sum(word in _ENGLISH_WORDS for word in words) >= _PLAINLY_ENGLISH * len(words):
        return False
    with _loading:
        identifier = _identifier()
    language, probability = identifier.classify(sample)
    return language not in _ENGLISH and bool(probability >= _SURE_ENOUGH)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
