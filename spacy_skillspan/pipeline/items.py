"""The `skillspan_items` pipe: says what each span is counted as."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.tokens import Doc

from ..items.counting import ItemFinder
from ..items.overrides import Overrides, read_overrides
from ..linking.links import linked_item
from ..tagging.bio import GROUPS
from .base import SpanPipe
from .segmenter import sentence_ranges, spans_by_sentence

_RULES_FILE = "overrides.json"


class SpanItems(SpanPipe):
    """Fills `attrs["items"]` of both groups. Saving a pipeline saves the overrides with it."""

    def __init__(self, name: str, *, overrides: str | None) -> None:
        self.name = name
        self.path = overrides and Path(overrides).absolute()
        self._finder: ItemFinder | None = None

    @property
    def finder(self) -> ItemFinder:
        # Made on first use: when a saved pipeline is loaded, the file in its config may be gone.
        if self._finder is None:
            self._finder = ItemFinder(read_overrides(self.path) if self.path else None)
        return self._finder

    def initialize(self, get_examples: Callable, *, nlp: Language | None = None) -> None:
        self.finder.of_phrase("")

    def __call__(self, doc: Doc) -> Doc:
        text, sentences = doc.text, sentence_ranges(doc)
        found: dict[str, list[Any]] = {g: [[] for _ in doc.spans.get(g, ())] for g in GROUPS}
        for number, members in spans_by_sentence(doc, sentences):
            start = min(sentences[number][0], *(span.start_char for *_, span in members))
            end = max(sentences[number][1], *(span.end_char for *_, span in members))
            spans = [(s.start_char - start, s.end_char - start, s.label_) for *_, s in members]
            each = self.finder.of_sentence(text[start:end], spans)
            for (group, place, _), items in zip(members, each, strict=True):
                if concepts := doc.spans[group].attrs.get("concepts"):  # a linker came first
                    items = [linked_item(items[0], concepts[place])] if len(items) == 1 else items
                found[group][place] = items
        for group in GROUPS:
            if group in doc.spans:
                doc.spans[group].attrs["items"] = found[group]
        return doc

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return str(srsly.json_dumps(self.finder.overrides.rules)).encode()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "SpanItems":
        self._finder = ItemFinder(Overrides(srsly.json_loads(data)))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(exist_ok=True)
        (Path(path) / _RULES_FILE).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "SpanItems":
        # The table that the config names is used while it exists, and the saved rules otherwise.
        saved = Path(path) / _RULES_FILE
        return self if self.path and self.path.is_file() else self.from_bytes(saved.read_bytes())
