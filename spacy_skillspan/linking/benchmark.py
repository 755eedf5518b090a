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
_MOST_RANKED = 100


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
    """Labels, best first, as `skillspan link --sentences` gives them."""
    return [link["label"] for link in linker.rank_sentence(sentence, spans, top_k=_MOST_RANKED)]


def _rank_by_spans(linker: Linker, sentence: str, spans: Sequence[tuple[str, str]]) -> list[str]:
    """Labels, best first, from only the spans' `candidates`, which is all that a record holds."""
    links = [link for span in spans for link in linker.link(*span, top_k=_RANKS)["candidates"]]
    return list(dict.fromkeys(link["label"] for link in sorted(links, key=lambda k: -k["score"])))


def r_precision(
    linker: Linker,
    annotations: Sequence[Annotation],
    find_spans: FindSpans,
    *,
    spans_only: bool = False,
) -> float:
    """R-precision at 5 (RP@5), averaged over the sentences that have a label."""
    rank = _rank_by_spans if spans_only else rank_sentence
    gold: dict[str, set[str]] = defaultdict(set)
    for annotation in annotations:
        if annotation.label:
            gold[annotation.sentence].add(annotation.label)
    precisions = [
        len(labels & set(rank(linker, sentence, find_spans(sentence))[:_RANKS]))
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


def category_scores(linker: Linker, annotations: Sequence[Annotation]) -> tuple[float, float]:
    """Precision of the categories on labelled gold spans, and the share of those that get one."""
    parents = {concept.label: concept.parent_uri for concept in linker.index.concepts}
    pairs = [(linker.link(a.phrase)["category"], a.label) for a in annotations if a.label]
    are_right = [category["uri"] == parents.get(label) for category, label in pairs if category]
    return sum(are_right) / max(len(are_right), 1), len(are_right) / max(len(pairs), 1)
