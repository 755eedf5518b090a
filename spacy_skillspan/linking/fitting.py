"""Fitting the linker's two scorers."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..records import Kind
from ..tagging.crf import Floats
from .embedder import unit
from .index import Index
from .linker import Linker
from .precedents import Answer
from .scorer import Bools, Scorer

_UNITS, _EPOCHS, _BATCH, _RATE, _DECAY = 16, 40, 128, 0.01, 2e-3
_OWN_TAXONOMIES = ((150, 0), (600, 2), (3000, 0), (3000, 2))  # concepts, and aliases of each
_OWN_WEIGHT = 0.5
_SEEDS = 4


class Labelled(NamedTuple):
    name: str
    kind: Kind
    answer: Answer
    weight: float = 1.0


class Choice(NamedTuple):
    """One training example. With `may_be_none`, choosing no candidate is a right answer too."""

    names: list[str]  # of the features
    matrix: Floats  # (candidates, features)
    is_right: Bools  # (candidates,)
    may_be_none: bool
    weight: float


def link_choices(linker: Linker, items: Iterable[Labelled]) -> Iterator[Choice]:
    for name, kind, answer, weight in items:
        found = linker.describer.candidates(name, kind)
        is_right = np.isin(found.nearest.concepts, answer.concepts)
        may_be_none = answer.may_be_none or not is_right.any()
        yield Choice(list(found.features), found.matrix, is_right, may_be_none, weight)


def category_choices(linker: Linker, items: Iterable[Labelled]) -> Iterator[Choice]:
    """Skips a phrase with no concept, as its category is unknown. A vague one has no category."""
    for name, kind, answer, weight in items:
        if answer.concepts or answer.is_vague:
            found = linker.describer.candidates(name, kind)
            scores = linker.scorers["links"].probabilities(found.matrix)
            groups = linker.categories.candidates(found, scores)
            is_right = np.isin(groups.numbers, linker.categories.of_concept[answer.concepts])
            yield Choice(list(groups.features), groups.matrix, is_right, not is_right.any(), weight)


def own_taxonomy(
    esco: Index, items: Sequence[Labelled], size: int, aliases: int, seed: int
) -> tuple[Index, list[Labelled]]:
    """A sample of ESCO as a user's plain table, and the items with their answers in it.

    Up to a third of the sample is concepts that answer some item, since a user's taxonomy would
    cover many of the phrases in their postings.
    """
    chance = random.Random(seed)
    used = sorted({number for item in items for number in item.answer.concepts})
    chosen = set(chance.sample(used, min(size // 3, len(used) * 2 // 3)))
    others = sorted(set(range(len(esco.concepts))) - set(used))
    numbers = sorted(chosen | set(chance.sample(others, min(size - len(chosen), len(others)))))
    starts = np.cumsum([0, *(len(concept.names) for concept in esco.concepts)])
    concepts, vectors = [], []
    for number in numbers:
        concept = esco.concepts[number]
        names = concept.names[: 1 + aliases]
        group = concept.group if aliases else ""
        concepts.append(replace(concept, uri=str(number), aliases=names[1:], group=group, reuse=""))
        vectors.append(esco.name_vectors[starts[number] :][: len(names)])
    means = unit(np.array([rows.sum(axis=0, dtype=np.float32) for rows in vectors]))
    index = Index({}, concepts, esco.embedder, np.concatenate(vectors), means)
    places = {number: place for place, number in enumerate(numbers)}
    moved = []
    for item in items:
        kept = [places[number] for number in item.answer.concepts if number in places]
        # Drop an item whose concepts were all left out: a similar one might be right for it.
        if kept or not item.answer.concepts:
            moved.append(item._replace(answer=item.answer._replace(concepts=kept)))
    return index, moved


def own_taxonomy_choices(esco: Index, items: Sequence[Labelled]) -> Iterator[Choice]:
    for seed, (size, aliases) in enumerate(_OWN_TAXONOMIES):
        index, moved = own_taxonomy(esco, items, size, aliases, seed)
        # Sampling dropped many items that have a concept, so drop half of those without one too.
        moved = [item for n, item in enumerate(moved) if item.answer.concepts or n % 2 == seed % 2]
        for choice in link_choices(Linker(index, scorers={}), moved):
            yield choice._replace(weight=choice.weight * _OWN_WEIGHT)


def fit(choices: Sequence[Choice], seed: int = 0) -> Scorer:
    """Uses Adam to maximise the log of the summed probability of each example's right answers."""
    width, names = max(len(choice.matrix) for choice in choices), choices[0].names
    inputs = np.zeros((len(choices), width, len(names)), dtype=np.float32)
    # `is_real` masks the padding. Both masks have an extra last column for choosing no candidate.
    is_real, is_right = np.zeros((2, len(choices), width + 1), dtype=bool)
    for row, choice in enumerate(choices):
        count = len(choice.matrix)
        inputs[row, :count], is_right[row, :count] = choice.matrix, choice.is_right
        is_real[row, :count], is_real[row, -1], is_right[row, -1] = True, True, choice.may_be_none
    weights = np.array([choice.weight for choice in choices], dtype=np.float32)
    real = inputs[is_real[:, :-1]]
    # Standardise every feature but the first, which is a constant 1. The floor on the spread
    # limits how far a rare feature is scaled up.
    mean, spread = real.mean(axis=0), np.maximum(real.std(axis=0), 0.1)
    mean[0], spread[0] = 0, 1
    inputs = (inputs - mean) / spread

    chance = np.random.default_rng(seed)
    shapes = [(len(names),), (len(names), _UNITS), (_UNITS,)]
    parameters = [chance.normal(0, 0.1, shape).astype(np.float32) for shape in shapes]
    first, second = ([np.zeros_like(p) for p in parameters] for _ in range(2))
    parts = max(len(choices) // _BATCH, 1)
    batches = [
        b for _ in range(_EPOCHS) for b in np.array_split(chance.permutation(len(choices)), parts)
    ]
    for step, rows in enumerate(batches, start=1):
        shares = weights[rows] / weights[rows].sum()
        gradients = _gradients(parameters, inputs[rows], is_real[rows], is_right[rows], shares)
        rate = _RATE * (1 - step / len(batches)) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        for parameter, gradient, m, v in zip(parameters, gradients, first, second, strict=True):
            gradient += _DECAY * parameter
            m += 0.1 * (gradient - m)
            v += 0.01 * (gradient**2 - v)
            parameter -= rate * m / (np.sqrt(v) + 1e-8)

    direct, hidden, output = parameters
    direct, hidden = direct / spread, hidden / spread[:, None]
    direct[0] -= mean @ direct
    return Scorer(names, direct, hidden, -mean @ hidden, output)


def fit_averaged(choices: Sequence[Choice]) -> Scorer:
    """One network whose logits are the mean of several fits', as a single fit varies by seed."""
    fits = [fit(choices, seed) for seed in range(_SEEDS)]
    return Scorer(
        fits[0].names,
        np.mean([each.direct for each in fits], axis=0),
        np.hstack([each.hidden for each in fits]),
        np.hstack([each.bias for each in fits]),
        np.hstack([each.output for each in fits]) / len(fits),
    )


def _gradients(
    parameters: Sequence[Floats], inputs: Floats, is_real: Bools, is_right: Bools, shares: Floats
) -> list[Floats]:
    """`inputs` is `(examples, candidates, features)`. The masks' extra column is "none"."""
    direct, hidden, output = parameters
    flat = inputs.reshape(-1, inputs.shape[-1])
    units = np.tanh(flat @ hidden)
    logits = np.pad((flat @ direct + units @ output).reshape(inputs.shape[:2]), [(0, 0), (0, 1)])
    slope = (_softmax(logits, is_real) - _softmax(logits, is_right)) * shares[:, None]
    slope = slope[:, :-1].reshape(-1)
    return [slope @ flat, flat.T @ (slope[:, None] * output * (1 - units**2)), slope @ units]


def _softmax(logits: Floats, mask: Bools) -> Floats:
    logits = np.where(mask, logits, -np.inf)
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    shares: Floats = odds / odds.sum(axis=1, keepdims=True)
    return shares
