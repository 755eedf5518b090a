"""The `skillspan_linker` pipe: sets each span's `kb_id_`."""

from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span, SpanGroup

from ..errors import SkillSpanError
from ..tagging.bio import GROUPS
from .groups import OwningGroup

if TYPE_CHECKING:
    from ..linking.linker import Linker


class SpanLinker(Pipe):
    """Also keeps "concepts" and "candidates", one item a span, in each group's `attrs`.

    Saving a pipeline saves the index with it.
    """

    def __init__(self, name: str, *, taxonomy: str | None, top_k: int, threads: int) -> None:
        self.name, self.taxonomy, self.top_k, self.threads = name, taxonomy, top_k, threads

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "linker"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)

    @cached_property
    def linker(self) -> "Linker":
        from ..linking.index import load_index  # spaCy imports our factories for every pipeline
        from ..linking.linker import Linker

        if self.taxonomy is None:
            raise SkillSpanError("The linker has no index. Add it with config={'taxonomy': DIR}.")
        return Linker(load_index(Path(self.taxonomy), self.threads))

    def initialize(self, get_examples: Callable, *, nlp: Language | None = None) -> None:
        self.link("")

    def link(self, phrase: str, group: str = "") -> dict[str, Any]:
        return self.linker.link(phrase, group, top_k=self.top_k)

    def __call__(self, doc: Doc) -> Doc:
        for name in GROUPS:
            group = doc.spans.get(name, SpanGroup(doc))
            links = [self.link(span.text, name) for span in group]
            concepts = [link["concept"] for link in links]
            # A span taken from a group is a copy, so the group is built anew.
            spans = [
                Span(doc, span.start, span.end, span.label, kb_id=concept["uri"] if concept else "")
                for span, concept in zip(group, concepts, strict=True)
            ]
            attrs = {"concepts": concepts, "candidates": [link["candidates"] for link in links]}
            doc.spans[name] = OwningGroup(doc, name, spans, group.attrs | attrs)
        return doc

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self.linker.index.save(Path(path))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "SpanLinker":
        self.taxonomy = str(path)
        vars(self).pop("linker", None)
        return self
