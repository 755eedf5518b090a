"""A Doc's spans as plain data."""

from typing import Any

from spacy.tokens import Doc

from ..records import SPAN_FIELDS
from ..tagging.bio import GROUPS


def _record_spans(doc: Doc) -> list[dict[str, Any]]:
    """The spans of both groups as a record has them, with each field that the groups hold."""
    spans = []
    for group in (doc.spans[name] for name in GROUPS if name in doc.spans):
        lists = {f.name: group.attrs[f.attr] for f in SPAN_FIELDS if f.attr in group.attrs}
        for index, span in enumerate(group):
            place = {"text": span.text, "start": span.start_char, "end": span.end_char}
            spans.append({"label": span.label_, **place, **{n: v[index] for n, v in lists.items()}})
    return spans
