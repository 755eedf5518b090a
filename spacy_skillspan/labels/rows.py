"""A labelled posting as a file gives it, before its spans are fitted to tokens."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from ..errors import SkillSpanError

LABELS_FORMAT = 1
Tool = Literal["doccano", "Prodigy", "Label Studio"]


class Mark(NamedTuple):
    start: int
    end: int
    label: str
    quoted: str | None = None  # the span's own copy of its text


@dataclass
class Labelled:
    id: str
    text: str
    marks: list[Mark]
    words: list[str] | None = None  # the file's own tokens, which are kept
    spaces: list[bool] | None = None
    sentence_starts: list[bool] | None = None
    covered: Sequence[str] = ()  # the groups that count as labelled even without a span
    source: str | None = None
    tool: Tool | None = None  # the labelling tool whose export this looks like
    annotator: str | None = None  # where one file holds the work of several


class Skipped(NamedTuple):
    id: str
    reason: str


class Change(NamedTuple):
    """A span that was moved or left out, or, without a label, a posting that was."""

    id: str
    change: str
    label: str = ""
    start: int | None = None
    end: int | None = None
    text: str = ""
    now: str = ""


def make_mark(start: Any, end: Any, label: Any, quoted: Any, place: str) -> Mark:
    """Offsets that went through a table may be written as 4.0 or "4"."""
    try:
        offsets = [float(offset) for offset in (start, end)]
    except (TypeError, ValueError, OverflowError):
        offsets = []
    if not offsets or not all(map(float.is_integer, offsets)) or not isinstance(label, str | int):
        raise no_span([start, end, label], place)
    quoted = storable(quoted) if isinstance(quoted, str) else None
    return Mark(int(offsets[0]), int(offsets[1]), storable(str(label)), quoted)


def no_span(found: Any, place: str) -> SkillSpanError:
    return SkillSpanError(
        f"{place}: {str(found)[:80]} is no span. Give it a whole-number start and end, and a label."
    )


def storable(text: str) -> str:
    """A Doc cannot store half of a surrogate pair. One character replaces it, so offsets hold."""
    return text.encode(errors="replace").decode()
