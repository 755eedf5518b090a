"""A pipeline's scores on labelled Docs, and a page of its mistakes."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc

from ..corpus.doc_spans import _record_spans
from ..io.writers.pages import write_page
from ..io.writers.span_table import write_csv
from ..tagging.bio import GROUPS, LABELS, Range
from ..text.highlight import Span, context_parts
from ..text.outline import credit_for
from .docs import offsets
from .pipelines import predict
from .scoring import COMBINED, labelled_groups, score

MISS, FALSE_FIND, BOUNDARY, OTHER_GROUP = KINDS = (
    "miss",
    "false find",
    "boundary error",
    "wrong group",
)
_SHOWN = 300
_Place = tuple[str, Range]  # a span's label and offsets


class Mistake(NamedTuple):
    kind: str
    id: str
    group: str
    labelled: str
    found: str
    before: str  # these three are the sentence, cut at the span
    span: str
    after: str


@dataclass
class Review:
    model: str
    scores: dict[str, dict[str, float]]  # for each labelled group, and combined
    mistakes: list[Mistake]
    finds: list[list[Span]] = field(default_factory=list)  # what was found, for each mistake

    def summary(self) -> dict[str, Any]:
        counts = Counter(mistake.kind for mistake in self.mistakes)
        return {
            "model": self.model,
            "scores": self.scores,
            "mistakes": {k: counts[k] for k in KINDS},
        }


def review(model: str, nlp: Language, gold: Sequence[Doc]) -> Review:
    predicted = [found for found, _ in predict(nlp, gold)]
    pairs = [(offsets(found), offsets(doc)) for found, doc in zip(predicted, gold, strict=True)]
    names = labelled_groups(pairs)
    strict = score(pairs)
    scores = {name: strict[name] | {"overlap_f": _overlap_f([name], pairs)} for name in names}
    if len(names) > 1:
        scores[COMBINED] = strict[COMBINED] | {"overlap_f": _overlap_f(names, pairs)}
    result = Review(model, scores, [])
    for doc, found, pair in zip(gold, predicted, pairs, strict=True):
        spans = {(s["label"], (s["start"], s["end"])): s for s in _record_spans(found)}
        for mistake, places in _mistakes_with_finds(doc, *pair):
            result.mistakes.append(mistake)
            result.finds.append([spans[place] for place in places if place in spans])
    return result


def find_mistakes(
    doc: Doc, found: dict[str, set[Range]], labelled: dict[str, set[Range]]
) -> Iterator[Mistake]:
    """One for each labelled span that was not found, and each find that touches no label."""
    return (mistake for mistake, _ in _mistakes_with_finds(doc, found, labelled))


def _mistakes_with_finds(
    doc: Doc, found: dict[str, set[Range]], labelled: dict[str, set[Range]]
) -> Iterator[tuple[Mistake, list[_Place]]]:
    text = doc.text

    def mistake(
        kind: str, group: str, span: Range, finds: Sequence[Range]
    ) -> tuple[Mistake, list[_Place]]:
        wanted = "" if kind == FALSE_FIND else text[span[0] : span[1]]
        got = " | ".join(text[start:end] for start, end in finds)
        row = Mistake(kind, doc.user_data["id"], group, wanted, got, *context_parts(text, *span))
        return row, [(LABELS[other if kind == OTHER_GROUP else group], find) for find in finds]

    for group, spans in labelled.items():
        (other,) = set(GROUPS) - {group}
        found_as_other = found[other] - labelled.get(other, set())
        missed_as_other = labelled.get(other, set()) - found[other]
        touching_found, touching_labelled = _Touching(found[group]), _Touching(spans)
        for span in sorted(spans - found[group]):
            if touching := touching_found(span):
                yield mistake(BOUNDARY, group, span, touching)
            elif span in found_as_other:
                yield mistake(OTHER_GROUP, group, span, [span])
            else:
                yield mistake(MISS, group, span, [])
        for span in sorted(found[group] - spans - missed_as_other):
            if not touching_labelled(span):
                yield mistake(FALSE_FIND, group, span, [span])


class _Touching:
    """Finds the spans that share a character with another. Its own spans never overlap."""

    def __init__(self, spans: set[Range]) -> None:
        self.spans = sorted(spans)

    def __call__(self, span: Range) -> list[Range]:
        first = bisect_right(self.spans, span[0], key=itemgetter(1))
        return self.spans[first : bisect_left(self.spans, span[1], key=itemgetter(0))]


def _overlap_f(groups: Sequence[str], pairs: Sequence[tuple[dict, dict]]) -> float:
    """F1 where a span is right if it touches one of its group."""
    sides = [(found[g], labelled[g]) for found, labelled in pairs for g in groups if g in labelled]

    def share_touched(sides: Sequence[tuple[set[Range], set[Range]]]) -> float:
        touched = [bool(hit) for own, other in sides for hit in map(_Touching(other), own)]
        return sum(touched) / max(len(touched), 1)

    precision, recall = share_touched(sides), share_touched([side[::-1] for side in sides])
    return 2 * precision * recall / (precision + recall or 1)


def write_review(
    reviews: Sequence[Review], postings: int, notes: Sequence[str], page: Path
) -> Path:
    """The page shows the first mistakes of the last model. Returns the CSV with all of them."""
    page.parent.mkdir(parents=True, exist_ok=True)
    table = page.with_name(f"{page.stem}-mistakes.csv")
    rows = ((each.model, *mistake) for each in reviews for mistake in each.mistakes)
    write_csv([("model", *Mistake._fields), *rows], table)
    last = reviews[-1]
    listed: list[tuple[Any, Any]] = list(zip_longest(last.mistakes, last.finds, fillvalue=[]))
    write_page(
        "evaluation/review.html",
        page,
        summaries=[each.summary() for each in reviews],
        mistakes={kind: [row for row in listed if row[0].kind == kind] for kind in KINDS},
        credit=credit_for(span for finds in last.finds for span in finds),
        postings=postings,
        notes=notes,
        labels=LABELS,
        shown=_SHOWN,
        table=table.name,
    )
    return table
