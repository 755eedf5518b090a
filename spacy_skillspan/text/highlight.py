"""Cutting a text into stretches for display, where spans may overlap."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

Span = dict[str, Any]

_CONTEXT_CHARACTERS = 120
_SPACES = re.compile(r"\s+")
_SENTENCE_EDGE = re.compile(r"[.!?](?=\s+[A-Z])|[\n•]")


def stretches(text: str, spans: Sequence[Span]) -> Iterator[tuple[str, list[Span]]]:
    """The whole text in order, each stretch with the spans that cover it."""
    waiting = sorted(spans, key=lambda span: -span["start"])
    edges = {0, len(text), *(span[edge] for span in spans for edge in ("start", "end"))}
    covering: list[Span] = []
    for start, end in pairwise(sorted(edges)):
        covering = [span for span in covering if span["end"] > start]
        while waiting and waiting[-1]["start"] == start:
            covering.append(waiting.pop())
        yield text[start:end], covering


def context_parts(text: str, start: int, end: int) -> tuple[str, str, str]:
    """The sentence before a span, the span, and the sentence after it, shortened if long."""
    left, right = max(start - _CONTEXT_CHARACTERS, 0), end + _CONTEXT_CHARACTERS
    edges = [edge.end() for edge in _SENTENCE_EDGE.finditer(text, left, start + 1)]
    stop = _SENTENCE_EDGE.search(text, end, right)
    before, span, after = (
        _SPACES.sub(" ", part)
        for part in (
            text[edges[-1] if edges else left : start],
            text[start:end],
            text[end : stop.end() if stop else right],
        )
    )
    opening = "…" if left and not edges else ""
    closing = "…" if right < len(text) and not stop else ""
    return opening + before.lstrip("•* "), span, after.rstrip("•* ") + closing


def context(text: str, start: int, end: int) -> str:
    return "".join(context_parts(text, start, end))
