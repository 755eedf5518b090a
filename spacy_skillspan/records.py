"""A posting on its way in, and its record on the way out."""

from dataclasses import dataclass, field
from typing import Any

RESULT_FORMAT = 1
MAX_CHARACTERS = 1_000_000

Record = dict[str, Any]


@dataclass
class Posting:
    id: str
    text: str | None
    meta: dict[str, Any] = field(default_factory=dict)
    error: str | None = None  # set by a reader that could not make sense of the row
    is_plain: bool = False  # its HTML is gone, so any tag that is left was shown as text


def make_record(posting: Posting, spans: list[dict[str, Any]], model: str) -> Record:
    return {
        "id": posting.id,
        "text": posting.text or "",
        "meta": posting.meta,
        "error": posting.error,
        "spans": spans,
        "model": model,
        "format": RESULT_FORMAT,
    }
