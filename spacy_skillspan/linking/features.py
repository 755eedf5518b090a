"""What the linker's model sees of an item and of each concept that it might mean."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..items.phrases import PREPOSITIONS
from ..items.words import forms_of
from ..records import Kind
from ..tagging.crf import Floats
from .index import Index
from .known import KnownNames
from .lexicon import Lexicon, bearers
from .names import exact_key, loose_key, without_qualifier
from .precedents import Neighbours, Precedents
from .scorer import Bools, Features, as_matrix
from .search import Nearest, Search, _is_among

_REUSE_LEVELS = ("transversal", "cross-sector", "occupation-specific")
# A label that starts with one of these verbs is not about doing the work itself: to teach welding
# is not to weld.
_OTHER_ROLES = frozenset(
    map(
        loose_key,
        "advise assess assist coordinate evaluate inspect instruct monitor oversee promote sell "
        "supervise support teach train".split(),
    )
)
_NEAR, _NEIGHBOURS_HEEDED = 0.5, 5


class Candidates(NamedTuple):
    vector: Floats
    nearest: Nearest
    neighbours: Neighbours
    features: Features
    is_allowed: Bools  # whether each may be linked at all

    @property
    def matrix(self) -> Floats:
        return as_matrix(self.features, len(self.is_allowed))


class _Keys(NamedTuple):
    """Of all an item's spellings."""

    exact: set[str]
    loose: set[str]


class Describer:
    def __init__(self, index: Index, known: KnownNames) -> None:
        self.index, self.known = index, known
        self.lexicon, self.search = Lexicon(index.concepts), Search(index)
        self.precedents = Precedents(index)
        self._traits = np.array(
            [
                (
                    not c.is_esco,
                    c.group == "knowledge",
                    c.label != without_qualifier(c.label),
                    not PREPOSITIONS.isdisjoint(c.label.split()),
                    c.label != c.label.lower() and c.is_esco,
                    len(c.aliases) * c.is_esco,
                    *(c.reuse == level for level in _REUSE_LEVELS),
                )
                for c in index.concepts
            ],
            dtype=np.float32,
        )

    def candidates(self, name: str, kind: Kind) -> Candidates:
        return self._candidates_of_each([(name, kind)])[0]

    def _candidates_of_each(self, items: Sequence[tuple[str, Kind]]) -> list[Candidates]:
        """Each step takes all the items in a row, while its weights are in the CPU's cache."""
        names, kinds = [name for name, _ in items], [kind for _, kind in items]
        vectors = list(map(self.index.embedder.embed, names))
        neighbours = list(map(self.precedents.neighbours, names, kinds, vectors))
        keys = list(map(self._keys_of, names))
        required = list(map(self._required, names, kinds, keys, neighbours))
        nearest = list(map(self.search.nearest, vectors, required))
        return list(map(self._described, names, kinds, keys, vectors, neighbours, nearest))

    def _keys_of(self, name: str) -> _Keys:
        spellings = self.known.spellings_of(name)
        return _Keys(set(map(exact_key, spellings)), set(map(loose_key, spellings)))

    def _labelled(self, name: str, kind: Kind) -> list[int]:
        answer = self.precedents.answer_for(name, kind)
        return answer.concepts if answer else []

    def _required(self, name: str, kind: Kind, keys: _Keys, neighbours: Neighbours) -> set[int]:
        """The concepts that are candidates however far their vectors are."""
        suggested = [
            number
            for value, answer in list(zip(*neighbours, strict=True))[:_NEIGHBOURS_HEEDED]
            for number in answer.concepts
            if value > _NEAR
        ]
        return {*bearers(self.lexicon.loose, keys.loose), *suggested, *self._labelled(name, kind)}

    def _described(
        self,
        name: str,
        kind: Kind,
        keys: _Keys,
        vector: Floats,
        neighbours: Neighbours,
        nearest: Nearest,
    ) -> Candidates:
        exact = bearers(self.lexicon.exact, keys.exact)
        loose = bearers(self.lexicon.loose, keys.loose)
        numbers = nearest.concepts.tolist()
        traits = self._traits[nearest.concepts].T
        is_own, is_knowledge, has_qualifier, has_preposition, is_name, aliases, *reuse = traits

        # A user's aliases are as reliable as labels, so for a user's concept the name that is
        # nearest to the item serves as the label.
        label_rows = np.where(is_own, nearest.best_names, self.search.name_starts[numbers])
        labels = [self.lexicon.name_keys[row] for row in label_rows.tolist()]
        best_names = [self.lexicon.name_keys[row] for row in nearest.best_names.tolist()]
        own_exact, own_loose = exact_key(name), loose_key(name)
        is_exact = np.array([self.lexicon.label_keys[n][0] in keys.exact for n in numbers])
        is_label = np.array([label in keys.loose for label in labels])
        is_alias = np.array([n in loose for n in numbers]) & ~is_label

        words = own_exact.split() or [""]
        rarities = {stem: self.lexicon.rarity(stem) for stem in own_loose.split()}
        in_label, of_label, rarest_extra = np.array(self.lexicon.overlaps(rarities, labels)).T
        in_name, of_name, rarest_of_name = np.array(self.lexicon.overlaps(rarities, best_names)).T
        is_one_word, is_known = len(rarities) == 1, kind != "phrase"
        starts_with_verb = len(words) > 1 and forms_of(words[0]).verb == words[0]
        is_labelled = _is_among(nearest.concepts, self._labelled(name, kind))
        is_allowed = self._allowed(name, kind, numbers, exact) | is_labelled
        firsts = [label.partition(" ")[0] for label in labels]
        closeness, runner_up = nearest.closeness, nearest.closeness[min(1, len(numbers) - 1)]
        features = {
            "any link": 1.0,
            "one word": is_one_word,
            "length": np.log(len(words)),
            "unknown word": any(map(self._is_unknown, words)),
            "rarest word": max(rarities.values(), default=0),
            "action": starts_with_verb,
            "topic of the vocabulary": not is_known and self.known.is_listed(name),
            "closeness of the nearest": closeness[0],
            "lead": closeness - np.where(closeness == closeness[0], runner_up, closeness[0]),
            "similarity to label": np.where(is_own, nearest.to_best_name, nearest.to_label),
            "similarity to best name": nearest.to_best_name,
            "similarity to mean of names": nearest.to_mean,
            "share of words in label": in_label,
            "share of label in words": of_label,
            "all of label in words": of_label == 1,
            "rarest other word of label": rarest_extra,
            "first word of label": [first in rarities for first in firsts],
            "another role": [first in _OTHER_ROLES and first not in rarities for first in firsts],
            "last word of label": [label.rpartition(" ")[2] in rarities for label in labels],
            "share of words in best name": in_name,
            "share of best name in words": of_name,
            "rarest other word of best name": rarest_of_name,
            "exact label": is_exact,
            "label or its variant": is_label,
            "one word, variant of label": is_label & ~is_exact & is_one_word,
            "label with qualifier": is_label * has_qualifier * (not is_known),
            "alias or its variant": is_alias,
            "exact alias": np.array([n in exact for n in numbers]) & is_alias,
            "one word, alias": is_alias & is_one_word,
            "length of label": np.log([label.count(" ") + 1 for label in labels]),
            "preposition in label": has_preposition,
            "label is a name": is_name * (not is_known),
            "number of aliases": np.log1p(aliases),
            "knowledge": is_knowledge,
            "knowledge for an action": is_knowledge * starts_with_verb,
            **dict(zip(_REUSE_LEVELS, reuse, strict=True)),
            "own taxonomy": is_own,
            "known name, itself": is_known & is_allowed,
            "known name, another concept": ~is_allowed,
            "labelled phrases": np.log1p(self.precedents.uses(name, kind, nearest.concepts)),
            **{k: v * (1 - is_own) for k, v in _from_neighbours(neighbours, numbers).items()},
        }
        return Candidates(vector, nearest, neighbours, features, is_allowed)

    def _is_unknown(self, word: str) -> bool:
        """Whether neither the taxonomy nor the encoder knows the word.

        Similarities then mislead, as the encoder puts the word near whatever is spelt like it.
        """
        return not self.lexicon.has_word(loose_key(word)) and not self.index.embedder.knows(word)

    def _allowed(self, name: str, kind: Kind, numbers: list[int], named: set[int]) -> Bools:
        """Which candidates the item may be linked to.

        A tool, credential or language links only to a concept that stands for it. A phrase that
        names a tool, such as "Docker operations", links only to a concept whose label has that
        tool, or to one of `named`: the concepts that have the item's name as a label or alias.
        """
        if kind != "phrase":
            return np.array([self._is_itself(name, number, named) for number in numbers])
        tools = self.known.tools_in(name)
        keys = [f" {exact_key(text)} " for tool in tools for text in self.known.spellings_of(tool)]
        labels = (f" {self.lexicon.label_keys[number][0]} " for number in numbers)
        mentions = [not keys or any(key in label for key in keys) for label in labels]
        return np.array([has or n in named for n, has in zip(numbers, mentions, strict=True)])

    def _is_itself(self, name: str, number: int, named: set[int]) -> bool:
        concept = self.index.concepts[number]
        if self.known.identity_of(concept) == name:
            return True
        is_in_label = f" {exact_key(name)} " in f" {exact_key(concept.label)} "
        return number in named and (is_in_label or self.known.is_kind_of_tool(concept))


def _from_neighbours(neighbours: Neighbours, numbers: list[int]) -> dict[str, Floats]:
    """Features from the nearest labelled phrases: how far their similarity exceeds `_NEAR`."""
    best = neighbours.best_by_concept()
    pairs = list(zip(*neighbours, strict=True))
    values = {
        "like a phrase with this concept": [best.get(number, 0) for number in numbers],
        "like a phrase with any concept": next((v for v, a in pairs if not a.may_be_none), 0),
        "like a phrase with no concept": next((v for v, a in pairs if not a.concepts), 0),
    }
    return {key: np.maximum(np.array(value) - _NEAR, 0) for key, value in values.items()}
