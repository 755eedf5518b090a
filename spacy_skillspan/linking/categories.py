"""The broad group of a taxonomy that an item belongs to, whether or not it has a concept."""

import csv
from collections import defaultdict
from functools import cache
from typing import NamedTuple
from urllib.parse import quote

import numpy as np

from ..items.names import VOCABULARY, unmarked
from ..records import Item
from ..tagging.crf import Floats, Ints
from .embedder import unit
from .features import Candidates
from .index import Index
from .scorer import Features, as_matrix

_TEMPERATURE = 0.05
_FLOOR = 1e-3
_OF_THE_ITEM = (
    "one word",
    "length",
    "unknown word",
    "action",
    "topic of the vocabulary",
    "closeness of the nearest",
)
# The encoder would put "Docker" near dock work. So a name that is not linked takes its category
# from the description of its vocabulary file.
_DESCRIPTIONS = {
    "tools-computing": "computer programming",
    "tools-business": "office software",
    "languages": "speak different languages",
}


@cache
def _descriptions() -> dict[str, str]:
    described: dict[str, str] = {}
    for stem, description in _DESCRIPTIONS.items():
        with (VOCABULARY / f"{stem}.csv").open(encoding="utf-8", newline="") as file:
            described |= {unmarked(row["name"])[0]: description for row in csv.DictReader(file)}
    return described


def description_of(item: Item) -> str | None:
    """The phrase whose category a tool or language takes when it has no link."""
    return None if item["kind"] == "phrase" else _descriptions().get(item["name"])


class Groups(NamedTuple):
    numbers: Ints  # positions in `Categories.names`
    features: Features

    @property
    def matrix(self) -> Floats:
        return as_matrix(self.features, len(self.numbers))


class Categories:
    def __init__(self, index: Index) -> None:
        by_id = {concept.uri: concept for concept in index.concepts}
        by_label = {concept.label: concept for concept in index.concepts}
        numbers: dict[tuple[str, str], int] = {}
        self.of_concept = np.full(len(index.concepts), -1)
        for position, concept in enumerate(index.concepts):
            if concept.parent_uri:
                name = (concept.parent_uri, concept.parent)
            elif parent := by_id.get(concept.parent) or by_label.get(concept.parent):
                name = (parent.uri, parent.label)
            elif concept.parent:
                name = (f"category:{quote(concept.parent, errors='replace')}", concept.parent)
            else:
                continue
            self.of_concept[position] = numbers.setdefault(name, len(numbers))
        self.names = list(numbers)  # each category's URI and label
        # A concept that heads a category and has no parent of its own belongs to that category.
        heads = {uri: number for (uri, _), number in numbers.items()}
        for position in np.flatnonzero(self.of_concept < 0).tolist():
            self.of_concept[position] = heads.get(index.concepts[position].uri, -1)
        members = [np.flatnonzero(self.of_concept == n) for n in range(len(numbers))]
        self._sizes = np.array([len(rows) for rows in members])
        self._centres = np.array([unit(index.concept_vectors[r].sum(axis=0)) for r in members])

    def candidates(self, found: Candidates, probabilities: Floats) -> Groups:
        """The categories of the candidate concepts, which have the given `probabilities`."""
        of_each = self.of_concept[found.nearest.concepts]
        numbers = np.unique(of_each[of_each >= 0])
        if not len(numbers):
            return Groups(numbers, {})
        is_in = (numbers[:, None] == of_each).astype(np.float32)
        closeness = found.nearest.closeness
        votes = np.exp((closeness - closeness[0]) / _TEMPERATURE)
        by_neighbours: dict[int, float] = defaultdict(float)
        vague = 0.0
        for value, answer in zip(*found.neighbours, strict=True):
            vague = max(vague, value * answer.is_vague)
            for number in answer.concepts:
                share = np.exp((value - 1) / (2 * _TEMPERATURE)) / len(answer.concepts)
                by_neighbours[self.of_concept[number]] += share
        precedent = np.array([by_neighbours[number] for number in numbers])
        vote = (is_in * votes).sum(axis=1) / votes.sum()
        mass = (is_in * probabilities).sum(axis=1)
        share = mass / max(probabilities.sum(), 1e-12)
        return Groups(
            numbers,
            {
                "any category": 1.0,
                **{name: found.features[name] for name in _OF_THE_ITEM},
                "like a vague phrase": vague,
                "probability of a link": np.log(probabilities.sum() + _FLOOR),
                "vote": vote,
                "log of vote": np.log(vote + _FLOOR),
                "probability of its concepts": mass,
                "share of the probability": share,
                "log of that share": np.log(share + _FLOOR),
                "closeness of its nearest": (is_in * closeness).max(axis=1),
                "similarity to its centre": (self._centres[numbers] * found.vector).sum(axis=1),
                "vote of labelled phrases": precedent / (sum(by_neighbours.values()) + _FLOOR),
                "size": np.log(self._sizes[numbers]),
            },
        )
