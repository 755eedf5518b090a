"""Making the corpus look like the postings that people really pass in.

The corpus has no commas, no names and no shouting. Every change here keeps the labels right.
"""

import random
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from ..corpus.postings import Sentence
from ..tagging.bio import BEGIN, GROUPS, INSIDE, OUTSIDE, tags_to_spans

_CONJUNCTIONS = ("and", "or", "and/or", "&")
_CLAUSE_OPENERS = frozenset(
    "but e.g especially etc etc. however ideally including preferably so such where which".split()
)
_STAND_INS = {
    "<ORGANIZATION>": (
        "Acme Alder Brightwell Corvane Dunmore Everline Fenwick Halden Kestrel Lumora "
        "Marlow Northgate Orbis Pinecrest Quillon Redfern Solvay Tandem Vantor Wexley"
    ).split(),
    "<LOCATION>": (
        "Austin Berlin Boston Canada Chicago Denmark Dublin Europe Germany India "
        "Leeds London Manchester Ohio Singapore Sydney Texas Toronto UK US"
    ).split(),
    "<NAME>": "Ahmed Anna Chen David Garcia Jensen Maria Patel Sarah Smith".split(),
}
_PRODUCT_NAME = re.compile(r"[A-Z]|(?=.+[A-Z\d#+])\.?[A-Za-z][\w./#+-]*(?<![./-])")
_COMMA_SHARE, _DETACH_SHARE, _NAME_SHARE, _SWAP_SHARE = 0.3, 0.6, 0.4, 0.1
_LOWER_CASE_SHARE, _UPPER_CASE_SHARE = 0.05, 0.015


class Augmenter:
    """Learns from the training sentences which words open skills and which name technologies."""

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        openers: Counter[str] = Counter()
        names: set[str] = set()
        for sentence in sentences:
            for start, end in tags_to_spans(sentence.tags["skill"]):
                openers[sentence.words[start].lower()] += end - start > 2
            names.update(sentence.words[index] for index in _name_positions(sentence))
        self._verbs = {word for word, count in openers.items() if count}
        self._names = sorted(names)

    def __call__(self, sentence: Sentence, rng: random.Random) -> Sentence:
        sentence = sentence[:]
        for index in _name_positions(sentence):
            if self._names and rng.random() < _SWAP_SHARE:
                sentence.words[index] = rng.choice(self._names)
        if rng.random() < _NAME_SHARE:
            sentence.words = [rng.choice(_STAND_INS.get(word, [word])) for word in sentence.words]
        if rng.random() < _DETACH_SHARE:
            _detach_punctuation(sentence)
        _untag_stray_brackets(sentence)
        if rng.random() < _COMMA_SHARE:
            self._add_commas(sentence, rng)
        draw = rng.random()
        if draw < _LOWER_CASE_SHARE + _UPPER_CASE_SHARE:
            change = str.lower if draw < _LOWER_CASE_SHARE else str.upper
            sentence.words = [
                word if word in _STAND_INS else change(word) for word in sentence.words
            ]
        return sentence

    def _add_commas(self, sentence: Sentence, rng: random.Random) -> None:
        words = sentence.words
        lower = [word.lower() for word in words]
        serial_comma = rng.random() < 0.4
        for index in range(len(words) - 1, 0, -1):
            if words[index - 1][-1] in ",.:;(/-?!" or words[index][0] in ",.:;()/-?!":
                continue
            here = [sentence.tags[group][index] for group in GROUPS]
            before = [sentence.tags[group][index - 1] for group in GROUPS]
            ends_span = any(before) and INSIDE not in here
            if (
                (ends_span and BEGIN in here and _is_list_item(before, here))
                or (ends_span and serial_comma and lower[index] in _CONJUNCTIONS)
                or (lower[index] in _CLAUSE_OPENERS and INSIDE not in here)
                or self._is_verb_list(lower, index - 1)
            ):
                words.insert(index, ",")
                for group, tag in zip(GROUPS, here, strict=True):
                    sentence.tags[group].insert(index, INSIDE if tag == INSIDE else OUTSIDE)

    def _is_verb_list(self, words: Sequence[str], start: int) -> bool:
        """As in "design build and test": two or more verbs, a conjunction, and a verb."""
        end = start
        while end < len(words) and words[end] in self._verbs:
            end += 1
        if end - start < 2 or end + 1 >= len(words):
            return False
        return words[end] in _CONJUNCTIONS and words[end + 1] in self._verbs


def _detach_punctuation(sentence: Sentence) -> None:
    """The corpus has "Java;" as one token, inside the span. Raw text has two."""
    for index in range(len(sentence.words) - 1, -1, -1):
        word = sentence.words[index]
        while len(word) > 1 and (word[-1] in ",:;?!" or (word[-1] == ")" and "(" not in word)):
            word, mark = word[:-1], word[-1]
            sentence.words[index : index + 1] = [word, mark]
            for tags in sentence.tags.values():
                goes_on = INSIDE in tags[index + 1 : index + 2] or (mark == ")" and tags[index])
                tags.insert(index + 1, INSIDE if goes_on else OUTSIDE)


def _untag_stray_brackets(sentence: Sentence) -> None:
    """The corpus often ends a span on the bracket that closes a list, as in "Hive )"."""
    for tags in sentence.tags.values():
        for start, end in tags_to_spans(tags):
            text = "".join(sentence.words[start:end])
            if sentence.words[end - 1] in ("(", ")") and text.count("(") != text.count(")"):
                tags[end - 1] = OUTSIDE


def _is_list_item(before: list[int], here: list[int]) -> bool:
    return any(left and tag == BEGIN for left, tag in zip(before, here, strict=True))


def _name_positions(sentence: Sentence) -> list[int]:
    """One-word knowledge spans written like a product name: SQL, PyTorch, S3."""
    return [
        start
        for start, end in tags_to_spans(sentence.tags["knowledge"])
        if end - start == 1 and _PRODUCT_NAME.fullmatch(sentence.words[start])
    ]
