"""The service's requests, replies and limits."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema, create_model

from .. import records
from ..records import MAX_CHARACTERS

MAX_PHRASE_CHARACTERS = 1000


@dataclass(frozen=True)
class Limits:
    body_bytes: int
    postings: int  # or phrases, in one request
    queue: int  # requests that are running or waiting


class PostingIn(BaseModel):
    id: str | int | None = Field(None, description="Default: the position, from 1.")
    text: Any = Field(
        None,
        description=f"A string of up to {MAX_CHARACTERS:,} characters. "
        "Anything else gives this posting an `error`, and leaves the others alone.",
        examples=["You know Python."],
    )
    meta: Annotated[dict[str, Any] | None, WithJsonSchema({"type": ["object", "null"]})] = Field(
        None, description="Returned as it is."
    )
    model_config = ConfigDict(strict=True)


class ExtractRequest(BaseModel):
    postings: list[PostingIn]
    html: bool = Field(True, description="Turn HTML into text. Offsets index the reply's `text`.")
    model_config = ConfigDict(strict=True)


class LinkRequest(BaseModel):
    phrases: list[Annotated[str, Field(max_length=MAX_PHRASE_CHARACTERS)]]
    model_config = ConfigDict(strict=True)


Concept = create_model("Concept", **get_type_hints(records.Link))
_SPAN_FIELDS: dict[str, Any] = {
    field.name: (
        field.type,
        Field(description=f"{field.description} Only with a taxonomy.", default=None)
        if field.needs_taxonomy
        else Field(description=field.description, default=None if field.column else ...),
    )
    for field in records.SPAN_FIELDS
}
Span = create_model("Span", **_SPAN_FIELDS)


class Result(BaseModel):
    id: str
    text: str
    meta: dict[str, Any]
    error: str | None
    warnings: list[str] = Field([], description="Short codes, such as `not_english`.")
    spans: list[Span]  # type: ignore[valid-type]
    model: str
    format: int


class ExtractReply(BaseModel):
    results: list[Result]


class Link(BaseModel):
    phrase: str
    items: list[records.Item] = []
    concept: records.Link | None
    candidates: list[records.Link]
    category: records.Link | None = None


class LinkReply(BaseModel):
    results: list[Link]


class Health(BaseModel):
    status: Literal["loading", "ready"]
    model: str | None
    taxonomy: bool


class Problem(BaseModel):
    detail: str
