"""Finding the concepts that are nearest to a vector."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..tagging.crf import Floats, Ints
from .index import Index
from .scorer import Bools

CANDIDATES = 30
_ROUGH_WIDTH, _ROUGH_SHORTLIST, _SAMPLE = 96, 400, 5000
_SHORTLIST = 60  # concepts whose every name is compared
# Every float16, by its bits. Looking one up is three times as fast as NumPy's conversion.
_WIDENED = np.arange(2**16, dtype=np.uint16).view(np.float16).astype(np.float32)


class Nearest(NamedTuple):
    """One entry per candidate, nearest first. The similarities are cosines."""

    concepts: Ints  # positions in the index
    closeness: Floats  # the mean of `to_best_name` and `to_mean`
    to_label: Floats
    to_best_name: Floats
    to_mean: Floats
    best_names: Ints  # rows of the index's name vectors


class Search:
    def __init__(self, index: Index) -> None:
        self._index = index
        self.name_starts = np.cumsum([0, *(len(concept.names) for concept in index.concepts)])
        # Comparing with every full vector would take longer than encoding the query, so the
        # first pass uses only the vectors' principal components.
        sample = index.concept_vectors[:: len(index.concepts) // _SAMPLE + 1]
        sample = sample - sample.mean(axis=0)
        self._axes = np.linalg.eigh(sample.T @ sample)[1][:, -_ROUGH_WIDTH:].T.copy()
        self._components = self._axes @ index.concept_vectors.T

    def _roughly_nearest(self, vector: Floats, including: list[int]) -> Ints:
        """A shortlist of concepts, compared only by their vectors' principal components."""
        # einsum and vecdot use one thread, where `@` would start more in each of our workers.
        rough = np.einsum("ij,i->j", self._components, np.vecdot(self._axes, vector))
        rough[including] = np.inf
        last = max(len(rough) - _ROUGH_SHORTLIST, 0)
        return np.flatnonzero(rough >= np.partition(rough, last)[last])

    def nearest(self, vector: Floats, including: Collection[int] = ()) -> Nearest:
        """The best candidates. Concepts in `including` are selected first, however far they are."""
        concepts = self._roughly_nearest(vector, list(including))
        to_mean = np.vecdot(self._index.concept_vectors[concepts], vector)
        bonus = 2 * _is_among(concepts, including)
        shortlist = _highest(to_mean + bonus, _SHORTLIST)
        concepts, to_mean, bonus = concepts[shortlist], to_mean[shortlist], bonus[shortlist]
        starts = self.name_starts[concepts]
        counts = self.name_starts[concepts + 1] - starts
        firsts = np.cumsum(counts) - counts
        rows = np.repeat(starts - firsts, counts) + np.arange(counts.sum())
        to_names = np.vecdot(_widened(self._index.name_vectors[rows]), vector)
        to_best = np.maximum.reduceat(to_names, firsts)
        best = np.minimum.reduceat(
            np.where(to_names == np.repeat(to_best, counts), rows, rows[-1]), firsts
        )
        closeness = (to_best + to_mean) / 2
        kept = np.argsort(-(closeness + bonus), kind="stable")[:CANDIDATES]
        kept = kept[np.argsort(-closeness[kept], kind="stable")]
        columns: Sequence[Any] = (concepts, closeness, to_names[firsts], to_best, to_mean, best)
        return Nearest(*(column[kept] for column in columns))


def _is_among(concepts: Ints, others: Collection[int]) -> Bools:
    """As `np.isin`, which is slow to start for so few."""
    found: Bools = (concepts[:, None] == np.fromiter(others, int)).any(axis=1)
    return found


def _widened(vectors: Floats) -> Floats:
    return _WIDENED.take(vectors.astype(np.float16, copy=False).view(np.uint16), mode="wrap")


def _highest(values: Floats, count: int) -> Ints:
    """The positions of the `count` highest values, sorted by position."""
    return np.sort(np.argpartition(-values, min(count, len(values)) - 1)[:count])
