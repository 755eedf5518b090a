"""The `skillspan_linker` pipe: sets each span's `kb_id_`."""

from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import srsly
from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup

from ..errors import SkillSpanError
from ..items.counting import ItemFinder
from ..records import Item
from ..tagging.bio import GROUPS
from .base import SpanPipe
from .groups import OwningGroup
from .items import SpanItems

if TYPE_CHECKING:
    from ..linking.index import Index
    from ..linking.linker import Linker

_ATTRS = {
    "items": "items",
    "concepts": "concept",
    "candidates": "candidates",
    "categories": "category",
}


class SpanLinker(SpanPipe):
    """Links the spans' items, and keeps "concepts", "candidates" and "categories" in `attrs`.

    Each is a list with one entry per span. Saving or pickling the pipe saves the index with it.
    """

    def __init__(
        self,
        name: str,
        *,
        taxonomy: str | None,
        top_k: int,
        threads: int,
        nlp: Language | None = None,
    ) -> None:
        self.name, self.top_k, self.threads = name, top_k, threads
        self.taxonomy = taxonomy and str(Path(taxonomy).absolute())
        self._nlp = nlp  # its items pipe holds the user's overrides
        self._linker: Linker | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        make, arguments, state = super().__reduce__()
        index = {"_index": self._index} if self.taxonomy else {}
        return make, arguments, state | index | {"_linker": None}

    @cached_property
    def _index(self) -> "Index":
        from ..linking.index import load_index  # spaCy imports our factories for every pipeline

        if self.taxonomy is None:
            raise SkillSpanError("The linker has no index. Add it with config={'taxonomy': DIR}.")
        return load_index(Path(self.taxonomy), self.threads)

    @property
    def linker(self) -> "Linker":
        from ..linking.linker import Linker

        finder = self._finder()
        if self._linker is None or (finder and finder is not self._linker.finder):
            self._linker = Linker(self._index, finder)
        return self._linker

    def _finder(self) -> ItemFinder | None:
        pipes = self._nlp.components if self._nlp else []
        return next((pipe.finder for _, pipe in pipes if isinstance(pipe, SpanItems)), None)

    def initialize(self, get_examples: Callable, *, nlp: Language | None = None) -> None:
        self.link("")

    def link(self, phrase: str, group: str = "") -> dict[str, Any]:
        return self.linker.link(phrase, group, top_k=self.top_k)

    def __call__(self, doc: Doc) -> Doc:
        linker = self.linker
        groups = {name: doc.spans.get(name, SpanGroup(doc)) for name in GROUPS}
        items = {name: _items_to_link(group, name, linker) for name, group in groups.items()}
        linker._rank_ahead(item for spans in items.values() for own in spans for item in own)
        for name, group in groups.items():
            links = [
                linker.link(span.text, name, top_k=self.top_k, items=own)
                for span, own in zip(group, items[name], strict=True)
            ]
            attrs = {attr: [link[field] for link in links] for attr, field in _ATTRS.items()}
            # A span taken from a group is a copy, so the group is built anew.
            spans = [
                Span(doc, span.start, span.end, span.label, kb_id=concept["uri"] if concept else "")
                for span, concept in zip(group, attrs["concepts"], strict=True)
            ]
            doc.spans[name] = OwningGroup(doc, name, spans, group.attrs | attrs)
        return doc

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return bytes(srsly.msgpack_dumps(dict(self._index.files())))

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "SpanLinker":
        from ..linking.index import index_from_files

        self._index, self._linker = index_from_files(srsly.msgpack_loads(data), self.threads), None
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self._index.save(Path(path))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "SpanLinker":
        self.taxonomy, self._linker = str(Path(path).absolute()), None
        vars(self).pop("_index", None)
        return self


def _items_to_link(group: SpanGroup, name: str, linker: "Linker") -> list[list[Item]]:
    # An earlier linker has renamed the items, and the user may have changed the spans.
    items: list[list[Item]] = [] if "concepts" in group.attrs else group.attrs.get("items", [])
    if len(items) == len(group):
        return items
    return [linker._items_of(span.text, name) for span in group]
