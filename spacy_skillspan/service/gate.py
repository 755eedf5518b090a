"""What a request to /v1 must pass before its body is read: the key, the size and the queue."""

import hmac
from contextlib import suppress

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .metrics import Metrics
from .schemas import Limits

RETRY_SOON = {"Retry-After": "1"}


class Gate:
    def __init__(self, app: ASGIApp, limits: Limits, api_key: str | None, metrics: Metrics) -> None:
        self.app, self.limits, self.api_key, self.metrics = app, limits, api_key, metrics
        self.admitted = 0
        metrics.queue.set_function(lambda: self.admitted)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] != "POST":
            await self.app(scope, receive, send)
            return
        with self.metrics.observe(scope["path"], send) as send:
            if refusal := self._refusal(Headers(scope=scope)):
                reply = JSONResponse(
                    {"detail": refusal.detail}, refusal.status_code, refusal.headers
                )
                await reply(scope, receive, send)
                return
            self.admitted += 1
            try:
                await self.app(scope, self._counted(receive), send)
            finally:
                self.admitted -= 1

    def _refusal(self, headers: Headers) -> HTTPException | None:
        if self.api_key and not self._has_key(headers, self.api_key):
            detail = "Send the API key as 'Authorization: Bearer KEY' or 'X-API-Key: KEY'."
            return HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
        if int(headers.get("content-length", 0)) > self.limits.body_bytes:
            return self._too_large()
        if self.admitted >= self.limits.queue:
            return HTTPException(503, "The queue is full. Try again shortly.", RETRY_SOON)
        return None

    def _too_large(self) -> HTTPException:
        limit = self.limits.body_bytes
        return HTTPException(
            413, f"The body is over {limit:,} bytes. Send fewer postings per request."
        )

    @staticmethod
    def _has_key(headers: Headers, key: str) -> bool:
        given = headers.get("x-api-key") or headers.get("authorization", "").partition(" ")[2]
        key = key.strip()  # a secret read from a file ends in a newline, which no header can hold
        # curl sends a letter such as é in UTF-8, and Python's and JavaScript's clients in Latin-1.
        forms = [key.encode(errors="surrogateescape")]
        with suppress(UnicodeEncodeError):
            forms.append(key.encode("latin-1"))
        sent = given.encode("latin-1").strip()
        return bool(sent) and any(hmac.compare_digest(sent, form) for form in forms)

    def _counted(self, receive: Receive) -> Receive:
        """A chunked body states no length, so it is stopped as it arrives."""
        received = 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > self.limits.body_bytes:
                raise self._too_large()
            return message

        return counted
