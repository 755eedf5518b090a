"""Scoring a pipeline on a corpus, by source, and on cases with known answers."""

from collections.abc import Iterable, Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..corpus.postings import as_raw_text
from ..progress import progress
from ..tagging.bio import GROUPS
from .docs import gold_example, offsets
from .out_of_domain import score_case_records
from .scoring import COMBINED, SpanSets, labelled_groups, score

ALL_SOURCES = "ALL"
Scores = dict[str, dict[str, dict[str, float]]]  # source, then group, then "p", "r" or "f"


def predict(nlp: Language, gold: Sequence[Doc], *, raw: bool = False) -> list[tuple[Doc, Doc]]:
    """(predicted, gold) pairs, from the gold tokens and sentences or from the `raw` text."""
    references = (
        [as_raw_text(doc) if doc.has_unknown_spaces else doc for doc in gold] if raw else gold
    )
    inputs = (doc.text if raw else gold_example(doc).predicted for doc in references)
    pairs = list(zip(progress(nlp.pipe(inputs), total=len(gold)), references, strict=True))
    for (_, reference), original in zip(pairs, gold, strict=True):
        reference.user_data = original.user_data
    return pairs


def score_by_source(pairs: Iterable[tuple[Doc, Doc]]) -> Scores:
    by_source: dict[str, list] = {ALL_SOURCES: []}
    for predicted, gold in pairs:
        for source in {ALL_SOURCES, gold.user_data.get("source", ALL_SOURCES)}:
            by_source.setdefault(source, []).append((offsets(predicted), offsets(gold)))
    return {source: _labelled_scores(spans) for source, spans in sorted(by_source.items())}


def _labelled_scores(pairs: Sequence[tuple[SpanSets, SpanSets]]) -> dict[str, dict[str, float]]:
    """A group that no one labelled is left out, as its zeros would read as failure."""
    scores = score(pairs)
    return {name: scores[name] for name in (*labelled_groups(pairs), COMBINED)}


def score_cases(nlp: Language, cases: Iterable[dict[str, Any]]) -> dict[str, Any]:
    """How many expectations of the cases the pipeline meets, with no repair of their text."""
    cases = list(cases)
    return score_case_records(cases, (_as_record(nlp(case["text"])) for case in cases))


def _as_record(doc: Doc) -> dict[str, Any]:
    spans = (span for group in GROUPS for span in doc.spans[group])
    places = [{"text": s.text, "start": s.start_char, "end": s.end_char} for s in spans]
    return {"text": doc.text, "spans": places}
