"""Model-labelled ESCO concepts for common phrases, used to link those and similar phrases."""

import csv
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..records import Kind
from ..tagging.crf import Floats, Ints
from .index import Index
from .names import exact_key
from .search import _is_among

PHRASES_FILE = Path(__file__).with_name("labelled_phrases.tsv")
_NONE, _VAGUE = "none", "vague"
_ID_LENGTH = 8  # the start of the id in a concept's URI, which is unique within ESCO
_NEIGHBOURS = 20


class Answer(NamedTuple):
    concepts: list[int]  # the acceptable ones, best first, as positions in the index
    may_be_none: bool
    is_vague: bool = False  # it names no skill, so it has no category either
    prefers_none: bool = False  # the concepts are close, but their labels would misname it


class Neighbours(NamedTuple):
    """The labelled phrases that are nearest to an item, without the item itself."""

    similarities: list[float]
    answers: list[Answer]

    def best_by_concept(self) -> dict[int, float]:
        pairs = zip(reversed(self.similarities), reversed(self.answers), strict=True)
        return {number: value for value, answer in pairs for number in answer.concepts}


def esco_positions(index: Index) -> dict[str, int]:
    concepts = enumerate(index.concepts)
    return {c.uri.rpartition("/")[2][:_ID_LENGTH]: n for n, c in concepts if c.is_esco}


def parse_answer(text: str, positions: Mapping[str, int]) -> Answer:
    """From ids of concepts, "none" and "vague". A concept that the index lacks is left out."""
    words = text.split()
    concepts = [positions[word] for word in words if word in positions]
    return Answer(concepts, _NONE in words or not concepts, _VAGUE in words, words[:1] == [_NONE])


def labelled_phrases() -> list[tuple[str, Kind, str]]:
    """Each item's name, kind and answers. docs/linking.md says how they were labelled."""
    with PHRASES_FILE.open(encoding="utf-8", newline="") as file:
        rows: Iterable[Any] = csv.DictReader(file, delimiter="\t")
        return [(row["name"], row["kind"], row["answers"]) for row in rows]


def names_no_skill(phrase: str) -> bool:
    """Whether the phrase was labelled as vague, as "development" and "best practices" were."""
    return exact_key(phrase) in _vague_keys()


@cache
def _vague_keys() -> frozenset[str]:
    rows = labelled_phrases()
    return frozenset(exact_key(name) for name, _, text in rows if _VAGUE in text.split())


class Precedents:
    """The labelled phrases and their answers. Empty for an index without ESCO concepts."""

    def __init__(self, index: Index) -> None:
        positions = esco_positions(index)
        rows = labelled_phrases() if positions else []
        phrases = {(exact_key(name), kind): text for name, kind, text in rows}
        self._rows = {key: row for row, key in enumerate(phrases)}
        self._answers = [parse_answer(text, positions) for text in phrases.values()]
        self._vectors = index.embedder.embed_all([name for name, _ in phrases], workers=1).astype(
            np.float32
        )
        chosen = [number for answer in self._answers for number in answer.concepts]
        self._uses = np.bincount(np.array(chosen, dtype=int), minlength=len(index.concepts))

    def answer_for(self, name: str, kind: Kind) -> Answer | None:
        row = self._rows.get((exact_key(name), kind))
        return None if row is None else self._answers[row]

    def neighbours(self, name: str, kind: Kind, vector: Floats) -> Neighbours:
        if not self._answers:
            return Neighbours([], [])
        similarities = np.vecdot(self._vectors, vector)
        if (row := self._rows.get((exact_key(name), kind))) is not None:
            similarities[row] = -1
        rows = np.argpartition(-similarities, _NEIGHBOURS)[:_NEIGHBOURS]
        rows = rows[np.argsort(-similarities[rows], kind="stable")]
        return Neighbours(similarities[rows].tolist(), [self._answers[row] for row in rows])

    def uses(self, name: str, kind: Kind, concepts: Ints) -> Ints:
        """How many other labelled phrases have each concept."""
        own = self.answer_for(name, kind)
        uses: Ints = self._uses[concepts] - _is_among(concepts, own.concepts if own else [])
        return uses
