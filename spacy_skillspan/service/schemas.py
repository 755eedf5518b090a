"""The service's requests, replies and limits."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema, create_model, model_validator

from .. import records
from ..records import MAX_CHARACTERS

MAX_PHRASE_CHARACTERS = 1000


@dataclass(frozen=True)
class Limits:
    body_bytes: int
    postings: int  # or phrases, in one request
    queue: int  # requests that are running or waiting


class PostingIn(BaseModel):
    """A field of the wrong type gives this posting an `error`, and leaves the others alone."""

    id: Annotated[Any, WithJsonSchema({"type": ["string", "number", "null"]})] = Field(
        None, description="It is returned as a string. Default: the position, from 1."
    )
    text: Any = Field(
        None,
        description=f"A string of up to {MAX_CHARACTERS:,} characters.",
        examples=["You know Python."],
    )
    meta: Annotated[Any, WithJsonSchema({"type": ["object", "null"]})] = Field(
        None, description="It is returned as it is, except that NaN and infinity become null."
    )

    @model_validator(mode="before")
    @classmethod
    def _take_a_bare_text(cls, given: Any) -> Any:
        return given if isinstance(given, dict | cls) else {"text": given}


class ExtractRequest(BaseModel):
    postings: list[PostingIn]
    html: bool = Field(True, description="Turn HTML into text. Offsets index the reply's `text`.")
    render: bool = Field(False, description="Add `rendered` to each result.")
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
    rendered: str | None = Field(None, description="With `render`: the result as a piece of HTML.")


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
