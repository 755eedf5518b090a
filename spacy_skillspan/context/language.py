"""Whether a posting is in English."""

import re
from functools import cache
from threading import Lock
from typing import Any

NOT_ENGLISH = "not_english"

_WORD = re.compile(r"[^\W\d_]+")
_ENGLISH_WORDS = frozenset("the and with you your our are that this from".split())
_FEWEST_ENGLISH_WORDS = 2  # a sample with this many of `_ENGLISH_WORDS` counts as English
_ENGLISH = frozenset(["en", "pcm", "sco", "zxx"])  # with Nigerian Pidgin, Scots and "no language"
_FEWEST_BYTES = 50
_SURE_ENOUGH = 0.5
_SAMPLES, _SAMPLE_LENGTH = 8, 250
_loading = Lock()


def is_foreign(text: str) -> bool:
    """False for a text that is too short to tell, or that is only a list of names."""
    step = max(len(text) // _SAMPLES, _SAMPLE_LENGTH)
    samples = [text[start : start + _SAMPLE_LENGTH].lower() for start in range(0, len(text), step)]
    words = [_WORD.findall(sample) for sample in samples]
    if sum(len(word.encode()) for sample in words for word in sample) < _FEWEST_BYTES:
        return False
    # This quick test settles most postings. Loading the identifier takes a second and 100 MB.
    english = sum(len(_ENGLISH_WORDS.intersection(w)) >= _FEWEST_ENGLISH_WORDS for w in words)
    if 2 * english >= len(samples):
        return False
    with _loading:
        identifier = _identifier()
    language, probability = identifier.classify(" ".join(samples))
    return language not in _ENGLISH and bool(probability >= _SURE_ENOUGH)


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
