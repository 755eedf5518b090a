"""Prometheus metrics."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from starlette.types import Message, Send

_ROUTES = ("/v1/extract", "/v1/link")


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter(
            "skillspan_requests", "Requests", ["route", "status"], registry=registry
        )
        self.seconds = Histogram(
            "skillspan_request_seconds", "Latency", ["route"], registry=registry
        )
        self.postings = Counter("skillspan_postings", "Postings", ["outcome"], registry=registry)
        self.queue = Gauge("skillspan_queue", "Requests running or waiting", registry=registry)

    @contextmanager
    def observe(self, path: str, send: Send) -> Iterator[Send]:
        route = path if path in _ROUTES else "other"  # a label for every path would grow forever
        started = time.perf_counter()

        async def counting_send(message: Message) -> None:
            if message["type"] == "http.response.start":
                self.requests.labels(route, message["status"]).inc()
            await send(message)

        try:
            yield counting_send
        finally:
            self.seconds.labels(route).observe(time.perf_counter() - started)
