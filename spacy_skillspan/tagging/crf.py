"""Decoding a BIO chain CRF: spans, each with its exact probability.

A CRF's weights are one `(5, 3)` array: rows O, B and I score the step from that tag to
the next, then come the scores for starting and for ending a sentence with each tag.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import exp

import numpy as np
from numpy.typing import NDArray

from ..errors import SkillSpanError
from .bio import BEGIN, INSIDE, OUTSIDE, TAG_COUNT, tags_to_spans

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
ScoredSpan = tuple[int, int, float]

START, END = TAG_COUNT, TAG_COUNT + 1
WEIGHTS_SHAPE = (TAG_COUNT + 2, TAG_COUNT)
THRESHOLD = 0.35  # chosen on dev

# Added to the weights in training and decoding. -inf would make the gradients NaN.
CONSTRAINTS = np.zeros(WEIGHTS_SHAPE, dtype=np.float32)
CONSTRAINTS[[OUTSIDE, START], INSIDE] = -1e4


def _check_threshold(threshold: float | None) -> None:
    if threshold is not None and not 0 < threshold <= 1:
        raise SkillSpanError(f"The threshold is {threshold}. Give a probability above 0, or null.")


@dataclass(frozen=True)
class Crf:
    """With a `threshold`, it finds every span that is at least that probable, and keeps the more
    probable of two that overlap. With None it takes the single best path, which scores lower."""

    weights: Floats
    threshold: float | None = THRESHOLD

    def __post_init__(self) -> None:
        _check_threshold(self.threshold)

    def decode(self, emissions: Floats, lengths: Sequence[int]) -> list[ScoredSpan]:
        """Spans in order, each with the probability that exactly that span is tagged.

        emissions: `(words, 3)`, the sentences one after another.
        lengths: the words in each sentence, none zero.
        """
        if not len(lengths):
            return []
        lattice = _Lattice(
            emissions.astype(np.float64), np.asarray(lengths), self.weights + CONSTRAINTS
        )
        if self.threshold is None:
            return [
                next(span for span in lattice.spans_from(start, 0.0) if span[1] == end)
                for start, end in tags_to_spans(lattice.best_tags().tolist())
            ]
        is_taken, chosen = bytearray(len(emissions)), []
        for start, end, probability in sorted(lattice.spans(self.threshold), key=lambda s: -s[2]):
            if not any(is_taken[start:end]):
                is_taken[start:end] = [True] * (end - start)
                chosen.append((start, end, probability))
        return sorted(chosen)


class _Lattice:
    """Steps through all sentences at once, with no padding."""

    def __init__(self, emissions: Floats, lengths: Ints, weights: Floats) -> None:
        self.emissions = emissions
        self.steps, self.start, self.end = weights[:START], weights[START], weights[END]
        self.last = np.cumsum(lengths) - 1
        self.first = self.last - lengths + 1
        longest_first = np.argsort(-lengths)
        firsts = self.first[longest_first]
        still_running = np.searchsorted(-lengths[longest_first], -np.arange(1, lengths.max()))
        # Item t holds the row of word t + 1 of every sentence that has one.
        self.columns = [firsts[:count] + t for t, count in enumerate(still_running, start=1)]
        self.forward, self.backward = self._forward(np.logaddexp), self._backward()
        log_totals = np.logaddexp.reduce(self.forward[self.last] + self.end, axis=1)
        self.forward -= np.repeat(log_totals, lengths)[:, None]  # so that sums are probabilities

    def _forward(self, combine: np.ufunc) -> Floats:
        scores = self.emissions.copy()
        scores[self.first] += self.start
        for rows in self.columns:
            scores[rows] += combine.reduce(scores[rows - 1, :, None] + self.steps, axis=1)
        return scores

    def _backward(self) -> Floats:
        scores = np.empty_like(self.emissions)
        scores[self.last] = self.end
        for rows in reversed(self.columns):
            ahead = self.emissions[rows] + scores[rows]
            scores[rows - 1] = np.logaddexp.reduce(self.steps + ahead[:, None, :], axis=2)
        return scores

    def best_tags(self) -> Ints:
        scores = self._forward(np.maximum)
        tags = np.empty(len(scores), dtype=np.int64)
        tags[self.last] = (scores[self.last] + self.end).argmax(axis=1)
        for rows in reversed(self.columns):
            tags[rows - 1] = (scores[rows - 1] + self.steps.T[tags[rows]]).argmax(axis=1)
        return tags

    def spans(self, lowest: float) -> Iterator[ScoredSpan]:
        begins = np.exp(self.forward[:, BEGIN] + self.backward[:, BEGIN])
        for start in np.flatnonzero(begins >= lowest).tolist():
            yield from self.spans_from(start, lowest)

    def spans_from(self, start: int, lowest: float) -> Iterator[ScoredSpan]:
        """Ever longer spans, for as long as one could still have the `lowest` probability."""
        last = int(self.last[np.searchsorted(self.last, start)])
        score, tag = self.forward[start, BEGIN], BEGIN
        for row in range(start, last + 1):
            if exp(score + self.backward[row, tag]) < lowest:
                return
            if row == last:
                probability = exp(score + self.end[tag])
            else:
                after = score + self.steps[tag] + self.emissions[row + 1]
                ending = after + self.backward[row + 1]
                probability = exp(ending[OUTSIDE]) + exp(ending[BEGIN])
                score, tag = after[INSIDE], INSIDE
            if probability >= lowest:
                yield start, row + 1, min(probability, 1.0)
