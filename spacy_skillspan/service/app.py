"""The routes."""

import json
import secrets
from contextlib import suppress
from functools import cache, partial
from typing import Any, cast

from anyio import CancelScope, create_task_group
from fastapi import Depends, FastAPI, HTTPException, Request, Response, Security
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
from .postings import as_posting
from .scheduler import Scheduler, Task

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
_CLIENT_GONE = 499  # nginx's status for it, which only the metrics ever see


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
    scheduler_of = cache(lambda extractor: Scheduler(extractor.workers))

    def loaded() -> Extractor:
        if app.state.extractor is None:
            raise HTTPException(503, "The model is loading. Try again shortly.", RETRY_SOON)
        return cast(Extractor, app.state.extractor)

    def not_too_many(name: str) -> Any:
        """Counts before validation, which would stall other requests on a million entries."""

        async def check(request: Request) -> None:
            with suppress(ValueError, RecursionError):  # validation reports a malformed body
                body = await request.json()
                items = body.get(name) if isinstance(body, dict) else None
                if isinstance(items, list) and len(items) > limits.postings:
                    detail = f"Send at most {limits.postings} {name} per request."
                    raise HTTPException(413, detail)

        return Depends(check)

    async def answer(request: Request, tasks: list[Task]) -> Response:
        """Each task gives its result as JSON. The work stops if the client goes away."""
        results = None
        async with create_task_group() as group:
            group.start_soon(_cancel_on_disconnect, request, group.cancel_scope)
            results = await scheduler_of(loaded()).run(tasks)
            group.cancel_scope.cancel()
        if results is None:
            return Response(status_code=_CLIENT_GONE)
        return Response(f'{{"results": [{", ".join(results)}]}}', media_type="application/json")

    @app.post(
        "/v1/extract",
        response_model=schemas.ExtractReply,
        responses=_REFUSALS,
        dependencies=[*security, not_too_many("postings")],
    )
    async def extract(body: schemas.ExtractRequest, request: Request) -> Response:
        """One record for each posting, in order."""
        extractor = loaded()

        def tag(given: schemas.PostingIn, position: int) -> str:
            record = extractor.extract_one(as_posting(given, position), html=body.html)
            metrics.postings.labels("failed" if record["error"] else "tagged").inc()
            if body.render:
                template = templates().get_template("service/result.html")
                record["rendered"] = template.render(record=record, credit=extractor.credit)
            return json.dumps(record)  # in ASCII, where a lone surrogate in an id is harmless

        tasks: list[Task] = [
            (len(given.text) if isinstance(given.text, str) else 0, partial(tag, given, position))
            for position, given in enumerate(body.postings, start=1)
        ]
        return await answer(request, tasks)

    @app.post(
        "/v1/link",
        response_model=schemas.LinkReply,
        responses={**_REFUSALS, 409: {"model": schemas.Problem, "description": _NO_TAXONOMY}},
        dependencies=[*security, not_too_many("phrases")],
    )
    async def link(body: schemas.LinkRequest, request: Request) -> Response:
        """The items, the concept, the candidates and the category of each bare phrase."""
        extractor = loaded()
        if not extractor.has_taxonomy:
            raise HTTPException(409, _NO_TAXONOMY)

        def link_one(phrase: str) -> str:
            return json.dumps(extractor.link(phrase))

        return await answer(request, [(len(p), partial(link_one, p)) for p in body.phrases])

    @app.head("/health", include_in_schema=False)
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

    @app.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    async def page() -> HTMLResponse:
        template = templates().get_template("service/try.html")
        nonce = secrets.token_urlsafe()
        return HTMLResponse(template.render(needs_key=bool(api_key), limits=limits, nonce=nonce))

    return app


async def _cancel_on_disconnect(request: Request, scope: CancelScope) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
    scope.cancel()


def _problem(detail: str) -> Response:
    return Response(json.dumps({"detail": detail}), 422, media_type="application/json")


async def _malformed(request: Request, error: RequestValidationError) -> Response:
    """FastAPI's own reply would repeat the input, and fail on what is not valid text."""
    problems = [
        f"{'.'.join(map(str, p['loc']))}: {p['msg']}" for p in error.errors()[:_PROBLEMS_SHOWN]
    ]
    hint = "Send JSON as /openapi.json describes, with Content-Type: application/json."
    return _problem(f"{'; '.join(problems)}. {hint}")


async def _unparsable(request: Request, error: AnyHTTPException) -> Response:
    if error.status_code == 400:
        return _problem("The body cannot be parsed. Send JSON in UTF-8.")
    return await http_exception_handler(request, error)
