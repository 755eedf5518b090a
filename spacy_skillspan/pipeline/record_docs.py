"""A record as a Doc, for results in spaCy's own format."""

from typing import Any

from spacy.tokens import Doc, SpanGroup
from spacy.vocab import Vocab

from ..records import Record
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
        scores = [span["score"] for span in found]
        doc.spans[group] = SpanGroup(doc, name=group, spans=spans, attrs={"scores": scores})
    doc.user_data.update({key: record[key] for key in ("id", "meta", "error", "model", "format")})
    return doc
