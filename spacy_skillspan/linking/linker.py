"""From a phrase to a concept, or to no link: names first, then embeddings."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from ..tagging.crf import Floats, Ints
from .index import Index
from .names import exact_key, loose_key, stems, without_qualifier

# Chosen on the validation sets of the ESCO benchmark.
LINK_THRESHOLD = 0.8
_ONE_WORD_THRESHOLD, _SMALLEST_LEAD = 0.87, 0.1
_STRAY_SIMILARITY = 0.48
_LABELS_OF_A_GENERAL_WORD = 25
_NAME_WEIGHT, _CONCEPT_WEIGHT = 0.6, 0.4
_GROUP_BONUS = 0.02
_REUSE_BONUS = {"transversal": 0.03, "cross-sector": 0.02, "occupation-specific": -0.02}

_EXACT_SCORE, _VARIANT_SCORE, _HIGHEST_SIMILARITY = 1.0, 0.98, 0.97
_SHORTLIST = 100
_PHRASES_CACHED = 20_000


@dataclass(frozen=True)
class Ranking:
    concepts: Ints  # positions in the index, best first
    scores: Floats
    is_trusted: bool  # whether the best one's score can be believed


class Linker:
    def __init__(self, index: Index) -> None:
        self.index = index
        counts = [len(concept.names) for concept in index.concepts]
        self._name_starts = np.cumsum([0, *counts])
        self._groups = np.array([concept.group for concept in index.concepts])
        self._priors = np.array([_REUSE_BONUS.get(concept.reuse, 0) for concept in index.concepts])
        self._labels: dict[str, list[int]] = defaultdict(list)
        self._aliases: dict[str, list[int]] = defaultdict(list)
        self._label_variants: dict[str, list[int]] = defaultdict(list)
        self._variants: dict[str, list[int]] = defaultdict(list)
        for number, concept in enumerate(index.concepts):
            labels = {concept.label, without_qualifier(concept.label)}
            for label in labels:
                self._labels[exact_key(label)].append(number)
                self._label_variants[loose_key(label)].append(number)
            for name in {*labels, *concept.aliases}:
                self._aliases[exact_key(name)].append(number)
                self._variants[loose_key(name)].append(number)
        self._known_stems = {stem for key in self._variants for stem in key.split()}
        self._labels_with = Counter(s for key in self._label_variants for s in set(key.split()))
        self.rank = lru_cache(_PHRASES_CACHED)(self._rank)

    def link(
        self, phrase: str, group: str = "", *, top_k: int = 3, threshold: float = LINK_THRESHOLD
    ) -> dict[str, Any]:
        """The `concept`, or None, and the `top_k` best `candidates` either way."""
        ranking = self.rank(phrase, group)
        best = [
            {
                "uri": self.index.concepts[number].uri,
                "label": self.index.concepts[number].label,
                "score": round(float(score), 4),
            }
            for number, score in zip(
                ranking.concepts[: max(top_k, 1)], ranking.scores, strict=False
            )
        ]
        is_linked = ranking.is_trusted and ranking.scores[0] >= threshold
        return {"concept": dict(best[0]) if is_linked else None, "candidates": best[:top_k]}

    def _rank(self, phrase: str, group: str) -> Ranking:
        if not exact_key(phrase):
            return Ranking(np.empty(0, np.int32), np.empty(0, np.float32), False)
        named, named_score = self._by_name(phrase)
        vector = self.index.embedder.embed(phrase)
        # einsum uses one thread, where BLAS would start its own in each of our workers.
        coarse = np.einsum("ij,j->i", self.index.concept_vectors, vector)
        nearest = np.argpartition(-coarse, min(_SHORTLIST, len(coarse)) - 1)[:_SHORTLIST]
        concepts = np.union1d(nearest, np.array(named, dtype=np.int32))
        scores = np.minimum(
            self._similarities(vector, concepts, coarse, group), _HIGHEST_SIMILARITY
        )
        if named:
            # Where concepts share the name, the most similar one takes it.
            scores[np.argmax(np.where(np.isin(concepts, named), scores, -np.inf))] = named_score
        order = np.argsort(-scores, kind="stable")[:_SHORTLIST]
        concepts, scores = concepts[order].astype(np.int32), scores[order].astype(np.float32)
        if named:
            is_trusted = not self._is_stray(phrase, int(concepts[0]), coarse[concepts[0]])
        else:
            is_trusted = self._is_clear(phrase, scores)
        is_trusted = is_trusted and not self._is_too_general(phrase, vector, int(concepts[0]))
        return Ranking(concepts, scores, is_trusted)

    def _by_name(self, phrase: str) -> tuple[list[int], float]:
        key = exact_key(phrase)
        if exact := self._labels.get(key) or self._aliases.get(key):
            return exact, _EXACT_SCORE
        key = loose_key(phrase)
        return self._label_variants.get(key) or self._variants.get(key, []), _VARIANT_SCORE

    def _similarities(self, vector: Floats, concepts: Ints, coarse: Floats, group: str) -> Floats:
        starts, ends = self._name_starts[concepts], self._name_starts[concepts + 1]
        rows = np.concatenate(
            [np.arange(start, end) for start, end in zip(starts, ends, strict=True)]
        )
        by_name = np.einsum("ij,j->i", self.index.name_vectors[rows].astype(np.float32), vector)
        best_name = np.maximum.reduceat(by_name, np.cumsum(ends - starts) - (ends - starts))
        scores: Floats = (
            _NAME_WEIGHT * best_name
            + _CONCEPT_WEIGHT * coarse[concepts]
            + _GROUP_BONUS * (bool(group) & (self._groups[concepts] == group))
            + self._priors[concepts]
        )
        return scores

    def _is_stray(self, phrase: str, number: int, similarity: float) -> bool:
        """Whether a variant, or an alias of a catch-all concept, means something else."""
        key, concept = exact_key(phrase), self.index.concepts[number]
        if key in self._labels or (key in self._aliases and not concept.is_catch_all):
            return False
        return similarity < _STRAY_SIMILARITY

    def _is_too_general(self, phrase: str, vector: Floats, number: int) -> bool:
        """Whether a word of many labels, such as "design", is going to one that is unlike it."""
        if self._labels_with[loose_key(phrase)] < _LABELS_OF_A_GENERAL_WORD:
            return False
        label_vector = self.index.name_vectors[self._name_starts[number]].astype(np.float32)
        return bool(label_vector @ vector < _STRAY_SIMILARITY)

    def _is_clear(self, phrase: str, scores: Floats) -> bool:
        """The encoder puts a name that it does not know near whatever is spelt like it."""
        words = exact_key(phrase).split()
        has_unknown_name = any(
            loose_key(word) not in self._known_stems and not self.index.embedder.knows(word)
            for word in words
        )
        is_too_short = len(stems(phrase)) == 1 and scores[0] < _ONE_WORD_THRESHOLD
        is_close_race = len(scores) > 1 and scores[0] - scores[1] < _SMALLEST_LEAD
        return not (has_unknown_name or is_too_short or is_close_race)
