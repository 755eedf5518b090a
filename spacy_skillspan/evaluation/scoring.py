"""Strict span scores: a span is right only if its group and both character offsets are."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass

from ..tagging.bio import GROUPS, Range

COMBINED = "combined"
SpanSets = Mapping[str, Set[Range]]


@dataclass
class Tally:
    right: int = 0
    predicted: int = 0
    gold: int = 0

    def add(self, predicted: Set[Range], gold: Set[Range]) -> None:
        self.right += len(predicted & gold)
        self.predicted += len(predicted)
        self.gold += len(gold)

    def scores(self) -> dict[str, float]:
        return {
            "p": self.right / max(self.predicted, 1),
            "r": self.right / max(self.gold, 1),
            "f": 2 * self.right / max(self.predicted + self.gold, 1),
        }


def labelled_groups(pairs: Sequence[tuple[SpanSets, SpanSets]]) -> list[str]:
    return [group for group in GROUPS if any(group in gold for _, gold in pairs)]


def score(pairs: Iterable[tuple[SpanSets, SpanSets]]) -> dict[str, dict[str, float]]:
    """Precision, recall and F1 of (predicted, gold) postings, per group and micro-averaged."""
    tallies = {name: Tally() for name in (*GROUPS, COMBINED)}
    for predicted, gold in pairs:
        for group in gold:
            for name in (group, COMBINED):
                tallies[name].add(predicted[group], gold[group])
    return {name: tally.scores() for name, tally in tallies.items()}
