"""Scoring the linker on spans that people labelled with ESCO concepts (Decorte et al. 2022)."""

import csv
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from .linker import Linker

FindSpans = Callable[[str], list[tuple[str, str]]]  # a sentence's spans, as text and group

_NO_LINK = ("LABEL NOT PRESENT", "UNDERSPECIFIED")
_RANKS = 5
_FUSION_OFFSET = 1.0
_SENTENCE_WEIGHT = 0.5


@dataclass
class Annotation:
    sentence: str
    phrase: str
    label: str | None


def read_annotations(path: Path) -> list[Annotation]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [
            Annotation(
                row["sentence"],
                row["sub_span"] or row["span"],
                None if row["label"] in _NO_LINK else row["label"],
            )
            for row in csv.DictReader(file)
        ]


def rank_sentence(linker: Linker, sentence: str, spans: Sequence[tuple[str, str]]) -> list[str]:
    """Labels, best first: the spans' candidates and the whole sentence's, fused by rank."""
    votes: dict[int, float] = defaultdict(float)
    queries = [(*span, 1.0) for span in spans] + [(sentence, "", _SENTENCE_WEIGHT)]
    for phrase, group, weight in queries:
        ranking = linker.rank(phrase, group)
        for rank, (concept, score) in enumerate(zip(ranking.concepts, ranking.scores, strict=True)):
            votes[concept] += weight * score**2 / (_FUSION_OFFSET + rank)
    return [linker.index.concepts[c].label for c in sorted(votes, key=lambda c: -votes[c])]


def r_precision(linker: Linker, annotations: Sequence[Annotation], find_spans: FindSpans) -> float:
    """RP@5, averaged over the sentences that have a label."""
    gold: dict[str, set[str]] = defaultdict(set)
    for annotation in annotations:
        if annotation.label:
            gold[annotation.sentence].add(annotation.label)
    precisions = [
        len(labels & set(rank_sentence(linker, sentence, find_spans(sentence))[:_RANKS]))
        / min(_RANKS, len(labels))
        for sentence, labels in gold.items()
    ]
    return sum(precisions) / len(precisions)


def link_scores(
    linker: Linker, annotations: Sequence[Annotation], threshold: float
) -> tuple[float, float]:
    """Precision and recall on gold spans. A link on a span that has no label is wrong."""
    links = [(linker.link(a.phrase, threshold=threshold)["concept"], a.label) for a in annotations]
    right = sum(concept["label"] == label for concept, label in links if concept)
    made, possible = sum(bool(c) for c, _ in links), sum(bool(label) for _, label in links)
    return right / max(made, 1), right / max(possible, 1)
