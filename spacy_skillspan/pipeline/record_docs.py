"""A record as a Doc, for results in spaCy's own format."""

from collections.abc import Iterable
from typing import Any

from spacy.tokens import Doc, SpanGroup
from spacy.vocab import Vocab

from ..records import SPAN_FIELDS, WARNINGS_KEY, Record
from ..tagging.bio import LABELS
from .segmenter import segment
from .tokenizer import PostingTokenizer


def record_to_doc(record: Record, fields: Iterable[str] = ()) -> Doc:
    """`fields` are those of the run's other spans, so that an empty group has the same lists."""
    fields = set(fields).union(*record["spans"])
    doc = segment(PostingTokenizer(Vocab())(record["text"]))
    for group, label in LABELS.items():
        found = [span for span in record["spans"] if span["label"] == label]
        spans: list[Any] = [
            doc.char_span(
                span["start"],
                span["end"],
                label,
                kb_id=(span.get("concept") or {}).get("uri", ""),
                alignment_mode="expand",
            )
            for span in found
        ]
        attrs = {
            field.attr: [span.get(field.name) for span in found]
            for field in SPAN_FIELDS
            if field.attr and (not field.needs_taxonomy or field.name in fields)
        }
        doc.spans[group] = SpanGroup(doc, name=group, spans=spans, attrs=attrs)
    doc.user_data.update({key: record[key] for key in ("id", "meta", "error", "model", "format")})
    doc.user_data[WARNINGS_KEY] = record.get(WARNINGS_KEY, [])
    return doc
