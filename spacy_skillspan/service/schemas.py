"""The service's requests, replies and limits."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema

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


class Concept(BaseModel):
    uri: str
    label: str
    score: float


class Span(BaseModel):
    label: Literal["SKILL", "KNOWLEDGE"]
    text: str
    start: int = Field(description="In code points.")
    end: int
    score: float
    concept: Concept | None = Field(None, description="With a taxonomy. Null means no link.")
    candidates: list[Concept] = []


class Result(BaseModel):
    id: str
    text: str
    meta: dict[str, Any]
    error: str | None
    spans: list[Span]
    model: str
    format: int


class ExtractReply(BaseModel):
    results: list[Result]


class Link(BaseModel):
    phrase: str
    concept: Concept | None
    candidates: list[Concept]


class LinkReply(BaseModel):
    results: list[Link]


class Health(BaseModel):
    status: Literal["loading", "ready"]
    model: str | None
    taxonomy: bool


class Problem(BaseModel):
    detail: str
