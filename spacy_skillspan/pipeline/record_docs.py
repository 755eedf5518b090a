"""A record as a Doc, for results in spaCy's own format."""

from typing import Any

from spacy.tokens import Doc, SpanGroup
from spacy.vocab import Vocab

from ..records import SPAN_FIELDS, WARNINGS_KEY, Record
from ..tagging.bio import LABELS
from .segmenter import segment
from .tokenizer import PostingTokenizer


def record_to_doc(record: Record) -> Doc:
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
            if field.attr and (not field.needs_taxonomy or any(field.name in s for s in found))
        }
        doc.spans[group] = SpanGroup(doc, name=group, spans=spans, attrs=attrs)
    doc.user_data.update({key: record[key] for key in ("id", "meta", "error", "model", "format")})
    doc.user_data[WARNINGS_KEY] = record.get(WARNINGS_KEY, [])
    return doc
