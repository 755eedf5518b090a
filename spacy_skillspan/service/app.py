"""The routes."""

import json
from collections.abc import Callable, Sized
from typing import Any

from anyio import CapacityLimiter, to_thread
from fastapi import FastAPI, HTTPException, Request, Response, Security
from fastapi.exception_handlers import http_exception_handler
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from fastapi.security import APIKeyHeader, HTTPBearer
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.exceptions import HTTPException as AnyHTTPException

from .. import __version__
from ..extraction import Extractor
from ..io.writers.pages import templates
from . import schemas
from .gate import RETRY_SOON, Gate
from .metrics import Metrics

_REFUSALS: dict[int | str, dict[str, Any]] = {
    status: {"model": schemas.Problem, "description": description}
    for status, description in {
        401: "The API key is missing or wrong.",
        413: "The body is too large, or lists too many postings or phrases.",
        422: "The request is malformed.",
        503: "The model is loading or the queue is full. See Retry-After.",
    }.items()
}
_NO_TAXONOMY = "This service has no taxonomy. Start it with --taxonomy."
_PROBLEMS_SHOWN = 5


def create_app(limits: schemas.Limits, api_key: str | None = None) -> FastAPI:
    """It is ready once `app.state.extractor` is set."""
    # The interactive docs are off because they load scripts from elsewhere.
    app = FastAPI(title="spacy-skillspan", version=__version__, docs_url=None, redoc_url=None)
    app.state.extractor = None
    metrics = Metrics()
    app.add_middleware(Gate, limits=limits, api_key=api_key, metrics=metrics)
    app.exception_handler(RequestValidationError)(_malformed)
    app.exception_handler(AnyHTTPException)(_unparsable)
    # These only describe the key in the OpenAPI document. The gate checks it.
    schemes = (HTTPBearer(auto_error=False), APIKeyHeader(name="X-API-Key", auto_error=False))
    security = [Security(scheme) for scheme in schemes if api_key]
    threads = CapacityLimiter(limits.queue)

    async def answer(items: Sized, work: Callable[[Extractor], list[Any]]) -> Response:
        extractor = app.state.extractor
        if extractor is None:
            raise HTTPException(503, "The model is loading. Try again shortly.", RETRY_SOON)
        if len(items) > limits.postings:
            raise HTTPException(413, f"Send at most {limits.postings} items a request.")
        return await to_thread.run_sync(
            lambda: _reply({"results": work(extractor)}), limiter=threads
        )

    @app.post(
        "/v1/extract",
        response_model=schemas.ExtractReply,
        responses=_REFUSALS,
        dependencies=security,
    )
    async def extract(request: schemas.ExtractRequest) -> Response:
        """One record for each posting, in order."""

        def work(extractor: Extractor) -> list[Any]:
            records = list(extractor.extract(map(dict, request.postings), html=request.html))
            for record in records:
                metrics.postings.labels("failed" if record["error"] else "tagged").inc()
            return records

        return await answer(request.postings, work)

    @app.post(
        "/v1/link",
        response_model=schemas.LinkReply,
        responses={**_REFUSALS, 409: {"model": schemas.Problem, "description": _NO_TAXONOMY}},
        dependencies=security,
    )
    async def link(request: schemas.LinkRequest) -> Response:
        """The concept and the candidates for each bare phrase."""

        def work(extractor: Extractor) -> list[Any]:
            if not extractor.has_taxonomy:
                raise HTTPException(409, _NO_TAXONOMY)
            return [extractor.link(phrase) for phrase in request.phrases]

        return await answer(request.phrases, work)

    @app.get("/health", responses={503: {"model": schemas.Health, "description": "Loading."}})
    async def health(response: Response) -> schemas.Health:
        extractor = app.state.extractor
        if extractor is None:
            response.status_code = 503
            response.headers.update(RETRY_SOON)
            return schemas.Health(status="loading", model=None, taxonomy=False)
        return schemas.Health(
            status="ready", model=extractor.model, taxonomy=extractor.has_taxonomy
        )

    @app.get("/metrics", include_in_schema=False)
    async def prometheus() -> Response:
        return Response(generate_latest(metrics.registry), media_type=CONTENT_TYPE_LATEST)

    @app.get("/", include_in_schema=False)
    async def page() -> HTMLResponse:
        return HTMLResponse(
            templates().get_template("service/try.html").render(needs_key=bool(api_key))
        )

    return app


def _reply(content: Any, status: int = 200) -> Response:
    """ASCII JSON, in which a lone surrogate in an id is harmless."""
    try:
        return Response(json.dumps(content, allow_nan=False), status, media_type="application/json")
    except (ValueError, RecursionError) as error:
        raise HTTPException(422, "A `meta` holds NaN, infinity or too deep a nesting.") from error


async def _malformed(request: Request, error: RequestValidationError) -> Response:
    """FastAPI's own reply would repeat the input, and fail on what is not valid text."""
    problems = [
        f"{'.'.join(map(str, p['loc']))}: {p['msg']}" for p in error.errors()[:_PROBLEMS_SHOWN]
    ]
    hint = "Send JSON as /openapi.json describes, with Content-Type: application/json."
    return _reply({"detail": f"{'; '.join(problems)}. {hint}"}, 422)


async def _unparsable(request: Request, error: AnyHTTPException) -> Response:
    if error.status_code == 400:
        return _reply({"detail": "The body cannot be parsed. Send JSON in UTF-8."}, 422)
    return await http_exception_handler(request, error)
