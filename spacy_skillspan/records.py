"""A posting on its way in, and its record on the way out."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from typing_extensions import TypedDict  # pydantic refuses typing's own before Python 3.12

RESULT_FORMAT = 1
MAX_CHARACTERS = 1_000_000
WARNINGS_KEY = "warnings"  # in a record, and in a Doc's user_data
ESCO_PREFIX = "http://data.europa.eu/esco/"
ESCO_CREDIT = "This service uses the ESCO classification of the European Commission."

Record = dict[str, Any]
Kind = Literal["tool", "credential", "language", "concept", "phrase"]
Section = Literal["duties", "requirements", "benefits", "employer", "notice"]
Need = Literal["required", "preferred", "not_needed"]


class Item(TypedDict):
    """One thing that a span is counted as."""

    name: str
    kind: Kind
    uri: str | None


class Link(TypedDict):
    """A concept or a category of a taxonomy, with how likely it is to be the right one."""

    uri: str
    label: str
    score: float


class SpanField(NamedTuple):
    name: str
    type: Any
    description: str
    attr: str | None = None  # the list in a span group's `attrs` that holds it on a Doc
    needs_taxonomy: bool = False
    column: str | None = None  # its name in tables, where it came after the first release


# Records, Docs, tables, the service's schema and Spark's are all derived from this.
SPAN_FIELDS = (
    SpanField("label", Literal["SKILL", "KNOWLEDGE"], "The span's group."),
    SpanField("text", str, "The span as it is written."),
    SpanField("start", int, "Where it starts in the record's text, in code points."),
    SpanField("end", int, "Where it ends."),
    SpanField("score", float, "The probability of exactly this span.", "scores"),
    SpanField("items", list[Item], "What it is counted as.", "items", column="span_items"),
    SpanField(
        "section", Section | None, "Its part of the posting.", "sections", column="span_section"
    ),
    SpanField("need", Need | None, "How it is asked for.", "needs", column="span_need"),
    SpanField("years", int | None, "The least years of experience.", "years", column="span_years"),
    SpanField("concept", Link | None, "Its concept. Null means no link.", "concepts", True),
    SpanField("candidates", list[Link], "The likeliest concepts.", "candidates", True),
    SpanField("category", Link | None, "Its broad group.", "categories", True, "concept_category"),
)


@dataclass
class Posting:
    id: str
    text: str | None
    meta: dict[str, Any] = field(default_factory=dict)
    error: str | None = None  # set by a reader that could not make sense of the row
    is_plain: bool = False  # its HTML is gone, so any tag that is left was shown as text
    warnings: tuple[str, ...] = ()  # from reading it; the pipeline adds its own


def make_record(
    posting: Posting, spans: list[dict[str, Any]], model: str, warnings: list[str] | None = None
) -> Record:
    return {
        "id": posting.id,
        "text": posting.text or "",
        "meta": posting.meta,
        "error": posting.error,
        "warnings": [*posting.warnings, *(warnings or [])],
        "spans": spans,
        "model": model,
        "format": RESULT_FORMAT,
    }
