"""Writing span groups, and scoring them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from spacy.tokens import Doc, Span, SpanGroup
from spacy.training import Example

from ..bio import GROUPS, LABELS, Range
from ..corpus.postings import unlabelled_groups
from ..crf import Crf, Floats, ScoredSpan
from ..reading import Reading
from ..scoring import COMBINED, score

_SEPARATORS = frozenset(",;:/-&")  # a span neither starts nor ends on one


def find_spans(reading: Reading, emissions: Floats, crf: Crf) -> list[ScoredSpan]:
    """Token ranges and probabilities, from a `(words, 3)` array of emission scores."""
    spans = []
    for start, end, probability in crf.decode(emissions, reading.lengths):
        if any(character.isalnum() for word in reading.words[start:end] for character in word):
            kept = [row for row in range(start, end) if reading.words[row] not in _SEPARATORS]
            spans.append((reading.tokens[kept[0]], reading.tokens[kept[-1]] + 1, probability))
    return spans


class OwningGroup(SpanGroup):
    """Keeps its Doc alive. With spaCy's own group, `nlp(text).spans["skill"]` is unusable."""

    def __init__(self, doc: Doc, name: str, spans: Sequence[Span], attrs: dict[str, Any]) -> None:
        super().__init__(doc, name=name, spans=spans, attrs=attrs)
        self.owner = doc


def set_group(doc: Doc, group: str, spans: Sequence[ScoredSpan]) -> None:
    """Write one group. The other is created empty if no tagger has written it."""
    doc.spans[group] = OwningGroup(
        doc,
        group,
        [Span(doc, start, end, LABELS[group]) for start, end, _ in spans],
        {"scores": [probability for _, _, probability in spans]},
    )
    for other in GROUPS:
        if other not in doc.spans:
            set_group(doc, other, [])


def offsets(doc: Doc) -> dict[str, set[Range]]:
    """Character ranges, for each group that was labelled."""
    groups = [group for group in GROUPS if group not in unlabelled_groups(doc)]
    return {g: {(s.start_char, s.end_char) for s in doc.spans.get(g, [])} for g in groups}


def span_rows(docs: Iterable[Doc]) -> Iterator[tuple[int, str, int, int]]:
    """The Doc's number, the group and the token range of every span."""
    for number, doc in enumerate(docs):
        for group in GROUPS:
            yield from ((number, group, span.start, span.end) for span in doc.spans.get(group, []))


def score_examples(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    """Scores both groups, so it does not matter which tagger's result spaCy keeps.

    The combined score goes under `spans_sc`, the only key that `spacy evaluate` prints unasked.
    """
    scores = score((offsets(eg.predicted), offsets(eg.reference)) for eg in examples)
    keys = {COMBINED: "sc", **{group: group for group in GROUPS}}
    return {
        **{f"spans_{keys[name]}_{m}": scores[name][m] for name in scores for m in "prf"},
        "spans_sc_per_type": {LABELS[group]: scores[group] for group in GROUPS},
    }
