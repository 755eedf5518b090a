"""From words to wordpieces, and from wordpieces to the windows that an encoder sees."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from ..text.reading import SOFT_HYPHEN, Reading
from .bio import Range
from .crf import Ints

NO_WORD = -1
_CACHED_WORDS = 20_000
_ATTACHED_TO_PREVIOUS = frozenset(".,;:!?)]%/")
_ATTACHED_TO_NEXT = frozenset("([/$£€")
# Without it, the encoder could not tell where one line of a list ends and the next begins.
_SEPARATOR = ";"
_CASES = _LOWER, _CAPITALISED, _UPPER, _MIXED = range(4)


@dataclass
class Window:
    ids: Ints  # wordpiece ids, between the encoder's two special tokens
    words: Ints  # the word that each piece belongs to, or NO_WORD
    cases: Ints | None = None  # how that word is capitalised, for an encoder that is told


@dataclass
class Pieces:
    ids: list[int]
    words: list[int]
    word_ends: list[int]
    sentence_ends: list[int]


class Windower:
    """The one rule for cutting and aligning, shared by the torch and the ONNX encoders.

    size: the most wordpieces in a window, not counting the two special tokens.
    passes: how many times the text is covered, each time with other window edges.
    single_sentences: whether each sentence is read alone, as in the paper.
    """

    def __init__(
        self, tokenizer_json: str, *, size: int, passes: int = 1, single_sentences: bool = False
    ) -> None:
        self.size, self.passes, self.single_sentences = size, passes, single_sentences
        self._json = tokenizer_json
        self._tokenizer = Tokenizer.from_str(tokenizer_json)
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True  # a literal "[SEP]" is text
        self._first_id, self._last_id = self._tokenizer.encode("").ids
        self._encode = lru_cache(_CACHED_WORDS)(self._encode_word)

    def __reduce__(self) -> tuple[Any, ...]:
        settings = {name: getattr(self, name) for name in ("size", "passes", "single_sentences")}
        return partial(Windower, **settings), (self._json,)

    def _encode_word(self, word: str) -> list[int]:
        if SOFT_HYPHEN in word:
            # The likelier spelling has fewer pieces: "legislation", but "problem-solving".
            spellings = (word.replace(SOFT_HYPHEN, hyphen) for hyphen in ("-", ""))
            return min(map(self._encode_word, spellings), key=len)
        ids: list[int] = self._tokenizer.encode(word, add_special_tokens=False).ids
        return ids or self._tokenizer.encode("?", add_special_tokens=False).ids

    def pieces(self, reading: Reading) -> Pieces:
        pieces = Pieces([], [], [], [])
        start, word = 0, ""
        for length in reading.lengths:
            for index in range(start, start + length):
                previous, word = word, reading.words[index]
                # Spacing is rebuilt, so that gold tokens and raw text give the same pieces.
                is_attached = word in _ATTACHED_TO_PREVIOUS or previous in _ATTACHED_TO_NEXT
                ids = self._encode(word if is_attached else " " + word)
                pieces.ids += ids
                pieces.words += [index] * len(ids)
                pieces.word_ends.append(len(pieces.ids))
            if word[-1] not in ".!?:;":
                ids = self._encode(_SEPARATOR)
                pieces.ids += ids
                pieces.words += [NO_WORD] * len(ids)
            pieces.sentence_ends.append(len(pieces.ids))
            start += length
        return pieces

    def windows(self, reading: Reading, *, passes: int | None = None) -> list[Window]:
        """Windows that hold every piece of every word at least once."""
        pieces = self.pieces(reading)
        passes = 1 if len(pieces.ids) <= self.size else passes or self.passes
        ranges = {
            piece_range
            for done in range(passes)
            for piece_range in self._cut(pieces, self.size * (passes - done) // passes)
        }
        cases = np.array([*map(_case, reading.words), _LOWER])  # NO_WORD indexes the last
        windows = []
        for start, end in sorted(ranges):
            ids = np.array([self._first_id, *pieces.ids[start:end], self._last_id])
            words = np.array([NO_WORD, *pieces.words[start:end], NO_WORD])
            windows.append(Window(ids, words, cases[words]))
        return windows

    def _cut(self, pieces: Pieces, first_size: int) -> list[Range]:
        """Cut after a sentence if one ends in reach, else after a word, else inside the word."""
        ranges: list[Range] = []
        start, limit = 0, max(first_size, 1)
        while start < len(pieces.ids):
            if self.single_sentences:
                sentence_end = pieces.sentence_ends[bisect_right(pieces.sentence_ends, start)]
                limit = min(start + self.size, sentence_end)
            end = (
                _last_within(pieces.sentence_ends, start, limit)
                or _last_within(pieces.word_ends, start, limit)
                or limit
            )
            ranges.append((start, end))
            start, limit = end, end + self.size
        return ranges


def _case(word: str) -> int:
    if word == word.lower():
        return _LOWER
    if word.isupper():
        return _UPPER
    return _CAPITALISED if word.istitle() or word == word.capitalize() else _MIXED


def _last_within(ends: Sequence[int], start: int, limit: int) -> int | None:
    position = bisect_right(ends, limit)
    return ends[position - 1] if position and ends[position - 1] > start else None
