"""What one posting asks for: its items, sorted by how they are asked for."""

from collections.abc import Iterable
from dataclasses import dataclass

from ..records import ESCO_CREDIT, ESCO_PREFIX
from .highlight import Span

_NOT_ASKED_FOR: dict[str | None, str] = {
    "not_needed": "Not needed",
    "benefits": "In the benefits",
    "employer": "About the employer",
    "notice": "In a notice",
}
# A span's need decides its heading. Without one, its section does.
_HEADINGS: dict[str | None, str] = {
    "required": "Required",
    "preferred": "Preferred",
    "requirements": "In the requirements",
    "duties": "In the duties",
    None: "Mentioned",
    **_NOT_ASKED_FOR,
}
NOT_ASKED_FOR = frozenset(_NOT_ASKED_FOR.values())


@dataclass
class Entry:
    name: str
    kind: str
    years: int | None = None


def heading_of(span: Span) -> str:
    return _HEADINGS[span.get("need") or span.get("section")]


def credit_for(spans: Iterable[Span]) -> str:
    """ESCO's credit, if any span names one of its concepts, even as a candidate."""
    for span in spans:
        links = span.get("concept"), span.get("category"), *span.get("candidates", ())
        for link in filter(None, (*links, *span.get("items", ()))):
            if (link["uri"] or "").startswith(ESCO_PREFIX):
                return ESCO_CREDIT
    return ""


def years_text(years: int | None) -> str:
    return f"{years}+ year{'s' * (years != 1)}" if years else ""


def outline(spans: Iterable[Span]) -> dict[str, list[Entry]]:
    """Under each heading an item stands once, with the most years that are asked for."""
    entries: dict[str, dict[str, Entry]] = {heading: {} for heading in _HEADINGS.values()}
    for span in spans:
        # Results from before there were items count a span as its own text.
        for item in span.get("items", [{"name": span["text"], "kind": "phrase"}]):
            name = item["name"]
            entry = entries[heading_of(span)].setdefault(name, Entry(name, item["kind"]))
            entry.years = max(entry.years or 0, span.get("years") or 0) or None
    return {heading: list(named.values()) for heading, named in entries.items() if named}
