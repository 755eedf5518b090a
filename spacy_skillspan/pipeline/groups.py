"""Writing span groups."""

from collections.abc import Sequence
from typing import Any

from spacy.tokens import Doc, Span, SpanGroup

from .._moved import moved_names
from ..tagging.bio import GROUPS, LABELS
from ..tagging.crf import Crf, Floats, ScoredSpan
from ..text.reading import Reading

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


__getattr__ = moved_names(__name__)
