"""Writing span groups."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from spacy.tokens import Doc, Span, SpanGroup

from .._moved import moved_names
from ..corpus.gold import KEYS_KEY, is_of_other_group
from ..tagging.bio import GROUPS, LABELS
from ..tagging.crf import Crf, Floats, ScoredSpan
from ..tagging.edges import tidy
from ..text.reading import Reading


def find_spans(reading: Reading, emissions: Floats, crf: Crf) -> list[ScoredSpan]:
    """Token ranges and probabilities, from a `(words, 3)` array of emission scores."""
    decoded = crf.decode(emissions, reading.lengths)
    edges = list(accumulate(reading.lengths, initial=0))
    spans, taken = [], 0
    for place, (start, end, probability) in enumerate(decoded):
        sentence = bisect_right(edges, start)
        following = decoded[place + 1][0] if place + 1 < len(decoded) else edges[-1]
        room = (max(taken, edges[sentence - 1]), min(following, edges[sentence]))
        if kept := tidy(reading.words, (start, end), room):
            spans.append((reading.tokens[kept[0]], reading.tokens[kept[1] - 1] + 1, probability))
            taken = kept[1]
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


def _set_under_key(doc: Doc, group: str, key: str, spans: Sequence[ScoredSpan]) -> None:
    """Write one group under another key, beside what the other group's tagger wrote there."""
    scored = [(Span(doc, start, end, LABELS[group]), score) for start, end, score in spans]
    if key in doc.spans:
        before = zip(doc.spans[key], doc.spans[key].attrs.get("scores", ()), strict=False)
        scored += [(span, score) for span, score in before if is_of_other_group(span, group)]
    scored.sort(key=lambda pair: pair[0].start)
    scores = [score for _, score in scored]
    doc.spans[key] = OwningGroup(doc, key, [span for span, _ in scored], {"scores": scores})
    doc.user_data.setdefault(KEYS_KEY, {})[group] = key


__getattr__ = moved_names(__name__)
