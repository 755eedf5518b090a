"""Matching the vocabulary's tools, credentials and languages to the concepts that mean them."""

import re
from collections import defaultdict
from functools import lru_cache

from ..items.counting import ItemFinder
from ..items.names import Spelling, bundled_spellings
from .concepts import Concept
from .names import exact_key, without_qualifier

_KIND_OF_TOOL = re.compile(r"^use .*\b(?:software|tools)\b|^tools for ")
_LABELS_CACHED = 50_000


class KnownNames:
    def __init__(self, finder: ItemFinder | None = None) -> None:
        self.finder = finder or ItemFinder()
        self.named_by = lru_cache(_LABELS_CACHED)(self._named_by)
        self._spellings: dict[str, list[Spelling]] = defaultdict(list)
        for spelling in (*bundled_spellings(), *self.finder.overrides.spellings):
            self._spellings[spelling.name].append(spelling)

    def is_listed(self, name: str) -> bool:
        return name in self._spellings

    def spellings_of(self, name: str) -> list[str]:
        """An item's name and its other spellings, but none that is also a word, like "Spark"."""
        others = [s.text for s in self._spellings.get(name, ()) if not s.mark]
        return list(dict.fromkeys([name, *others]))

    def _named_by(self, text: str) -> str | None:
        """The tool, credential or language that the whole text names, if any."""
        items = self.finder.of_phrase(without_qualifier(text), "")
        return items[0]["name"] if len(items) == 1 and items[0]["kind"] != "phrase" else None

    def tools_in(self, phrase: str) -> list[str]:
        return [item["name"] for item in self.finder.of_phrase(phrase) if item["kind"] == "tool"]

    def identity_of(self, concept: Concept) -> str | None:
        """The known name that a concept stands for, such as "excavator" for "operate excavator"."""
        name = self.named_by(concept.label)
        if name is None or not concept.is_esco:
            return name
        if exact_key(without_qualifier(concept.label)) in map(exact_key, self.spellings_of(name)):
            return name
        spellings = self._spellings.get(name, [])
        # An ambiguous spelling alone proves nothing: ESCO's "SPARK" is not Apache Spark.
        is_doubtful = exact_key(concept.label) in (exact_key(s.text) for s in spellings)
        return name if any(s.kind == "tool" for s in spellings) and not is_doubtful else None

    def is_kind_of_tool(self, concept: Concept) -> bool:
        """Whether the concept is a class of tools, whose aliases name particular ones.

        ESCO has no concept for Excel, but lists it as an alias of "use spreadsheets software".
        """
        label = concept.label
        is_generic = label.startswith("use ") and (self.named_by(label) or "").islower()
        return is_generic or bool(_KIND_OF_TOOL.search(label))
