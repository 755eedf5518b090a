"""The `skillspan_context` pipe: says how each span is asked for."""

from spacy.tokens import Doc

from ..context.language import NOT_ENGLISH, is_foreign
from ..records import WARNINGS_KEY
from ..tagging.bio import GROUPS
from .base import SpanPipe
from .segmenter import sentence_ranges


class SpanContext(SpanPipe):
    """Fills `sections`, `needs` and `years` in both groups' `attrs`, and the Doc's warnings."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __call__(self, doc: Doc) -> Doc:
        # Its patterns take a while to compile, and spaCy imports this file for every pipeline.
        from ..context.asking import find_contexts

        text, groups = doc.text, [doc.spans[name] for name in GROUPS if name in doc.spans]
        starts = [span.start_char for group in groups for span in group]
        contexts = iter(find_contexts(text, sentence_ranges(doc), starts))
        for group in groups:
            found = [next(contexts) for _ in range(len(group))]
            group.attrs["sections"] = [context.section for context in found]
            group.attrs["needs"] = [context.need for context in found]
            group.attrs["years"] = [context.years for context in found]
        others = [code for code in doc.user_data.get(WARNINGS_KEY, ()) if code != NOT_ENGLISH]
        doc.user_data[WARNINGS_KEY] = [*others, NOT_ENGLISH] if is_foreign(text) else others
        return doc
