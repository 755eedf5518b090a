"""Decoding a BIO chain CRF: the best tags, and each span's exact probability.

A CRF's weights are one `(5, 3)` array: rows O, B and I score the step from that tag to
the next, then come the scores for starting and for ending a sentence with each tag.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .bio import BEGIN, INSIDE, OUTSIDE, TAG_COUNT, tags_to_spans

Floats = NDArray[np.floating]
Ints = NDArray[np.integer]
ScoredSpan = tuple[int, int, float]

START, END = TAG_COUNT, TAG_COUNT + 1
WEIGHTS_SHAPE = (TAG_COUNT + 2, TAG_COUNT)

# Added to the weights in training and decoding. -inf would make the gradients NaN.
CONSTRAINTS = np.zeros(WEIGHTS_SHAPE, dtype=np.float32)
CONSTRAINTS[[OUTSIDE, START], INSIDE] = -1e4


def decode(emissions: Floats, lengths: Sequence[int], weights: Floats) -> list[ScoredSpan]:
    """The most likely spans, with the probability that exactly that span is tagged.

    emissions: `(words, 3)`, the sentences one after another.
    lengths: the words in each sentence, none zero.
    """
    if not len(lengths):
        return []
    lattice = _Lattice(emissions.astype(np.float64), np.asarray(lengths), weights + CONSTRAINTS)
    spans = tags_to_spans(lattice.best_tags().tolist())
    if not spans:
        return []
    return [(*span, p) for span, p in zip(spans, lattice.probabilities(spans), strict=True)]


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

    def probabilities(self, spans: list[tuple[int, int]]) -> list[float]:
        forward, backward = self._forward(np.logaddexp), self._backward()
        log_totals = np.logaddexp.reduce(forward[self.last] + self.end, axis=1)
        probabilities = []
        for start, end in spans:
            sentence = np.searchsorted(self.last, start)
            score, tag = forward[start, BEGIN], BEGIN
            for row in range(start + 1, end):
                score += self.steps[tag, INSIDE] + self.emissions[row, INSIDE]
                tag = INSIDE
            if end > self.last[sentence]:
                score += self.end[tag]
            else:
                after = self.steps[tag] + self.emissions[end] + backward[end]
                score += np.logaddexp(after[OUTSIDE], after[BEGIN])
            probabilities.append(min(1.0, float(np.exp(score - log_totals[sentence]))))
        return probabilities
