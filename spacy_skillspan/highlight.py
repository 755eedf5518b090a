"""Cutting a text into stretches for display, where spans may overlap."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

Span = dict[str, Any]

_CONTEXT_CHARACTERS = 120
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


def context(text: str, start: int, end: int) -> str:
    """The sentence around a span, shortened if it is long."""
    left, right = max(start - _CONTEXT_CHARACTERS, 0), end + _CONTEXT_CHARACTERS
    before = [edge.end() for edge in _SENTENCE_EDGE.finditer(text, left, start + 1)]
    after = _SENTENCE_EDGE.search(text, end, right)
    words = text[
        min(before[-1], start) if before else left : after.end() if after else right
    ].split()
    opening = "…" if left and not before else ""
    closing = "…" if right < len(text) and not after else ""
    return opening + " ".join(words).strip("•* ") + closing
