"""Comparing predicted Docs with labelled ones."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from spacy.tokens import Doc
from spacy.training import Example

from ..corpus.gold import KEYS_KEY, group_spans
from ..corpus.postings import unlabelled_groups
from ..tagging.bio import GROUPS, LABELS, Range
from .scoring import COMBINED, score


def gold_example(reference: Doc) -> Example:
    """Unlike spaCy's reader, this passes the gold sentence starts to the predicted Doc."""
    predicted = Doc(
        reference.vocab,
        words=[token.text for token in reference],
        spaces=[bool(token.whitespace_) for token in reference],
        sent_starts=[token.is_sent_start for token in reference],
    )
    return Example(predicted, reference)


def offsets(doc: Doc, keys: Mapping[str, str] | None = None) -> dict[str, set[Range]]:
    """Character ranges, for each group that was labelled. `keys` are the taggers' `spans_key`s."""
    groups = [group for group in GROUPS if group not in unlabelled_groups(doc)]
    spans = {group: group_spans(doc, group, (keys or {}).get(group, group)) for group in groups}
    return {group: {(s.start_char, s.end_char) for s in spans[group]} for group in groups}


def _compared(example: Example) -> tuple[dict[str, set[Range]], dict[str, set[Range]]]:
    keys = example.predicted.user_data.get(KEYS_KEY)
    return offsets(example.predicted, keys), offsets(example.reference, keys)


def span_rows(docs: Iterable[Doc]) -> Iterator[tuple[int, str, int, int]]:
    """The Doc's number, the group and the token range of every span."""
    for number, doc in enumerate(docs):
        for group in GROUPS:
            yield from ((number, group, span.start, span.end) for span in doc.spans.get(group, []))


def score_examples(examples: Iterable[Example], **_: Any) -> dict[str, Any]:
    """Scores both groups, so it does not matter which tagger's result spaCy keeps.

    The combined score goes under `spans_sc`, the only key that `spacy evaluate` prints unasked.
    """
    scores = score(map(_compared, examples))
    keys = {COMBINED: "sc", **{group: group for group in GROUPS}}
    return {
        **{f"spans_{keys[name]}_{m}": scores[name][m] for name in scores for m in "prf"},
        "spans_sc_per_type": {LABELS[group]: scores[group] for group in GROUPS},
    }
