"""These check the order of events. benchmarks/service.py measures the waits."""

import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from threading import Event
from types import SimpleNamespace

import httpx
import onnxruntime
import pytest

from spacy_skillspan.records import MAX_CHARACTERS
from spacy_skillspan.service import app, scheduler

PATIENCE = 120  # seconds, only so that a fault cannot hang the tests
REFERENCES = count()  # every text differs, so the cache of reposts answers none


def text_of(sentences):
    return f"You know Python and SQL (ref. {next(REFERENCES)}). " * sentences


def post(address, *texts):
    return httpx.post(f"{address}/v1/extract", json={"postings": texts}, timeout=PATIENCE)


def places(record):
    return [(span["start"], span["end"]) for span in record["spans"]]


@pytest.fixture
def encoder(extractor, monkeypatch):
    """Notes each window as "long" or "short", and holds the first until `release` is set."""
    spy = SimpleNamespace(windows=[], started=Event(), release=Event(), has_queue=Event())
    run = onnxruntime.InferenceSession.run

    def held_run(session, outputs, inputs):
        spy.windows.append("short" if inputs["input_ids"].size < 8 else "long")
        spy.started.set()
        assert spy.release.wait(PATIENCE)
        return run(session, outputs, inputs)

    monkeypatch.setattr(onnxruntime.InferenceSession, "run", held_run)
    # The scheduler makes an Event for each text that has to wait for its turn.
    monkeypatch.setattr(scheduler, "Event", lambda: spy.has_queue.set() or Event())
    yield spy
    spy.release.set()


@pytest.mark.parametrize("characters", [0, MAX_CHARACTERS])
def test_a_short_request_waits_for_one_window_of_a_long_one(listen, encoder, nlp, characters):
    address, text = listen().address, text_of(60).ljust(characters)
    with ThreadPoolExecutor() as pool:
        long = pool.submit(post, address, text)
        assert encoder.started.wait(PATIENCE)
        short = pool.submit(post, address, f"SQL {next(REFERENCES)}")
        assert encoder.has_queue.wait(PATIENCE)
        encoder.release.set()
    assert encoder.windows[:3] == ["long", "short", "long"]
    assert short.result().json()["results"][0]["error"] is None
    (record,) = long.result().json()["results"]
    alone = nlp(record["text"])
    spans = [(s.start_char, s.end_char) for group in alone.spans.values() for s in group]
    assert sorted(places(record)) == sorted(spans) != []


def test_a_request_gets_in_between_the_postings_of_a_batch(listen, encoder, monkeypatch):
    arrived, run = [], scheduler.Scheduler.run
    monkeypatch.setattr(scheduler.Scheduler, "run", lambda *a: arrived.append(1) or run(*a))
    address, texts = listen().address, [text_of(1) for _ in range(6)]
    with ThreadPoolExecutor() as pool:
        batch = pool.submit(post, address, *texts)
        assert encoder.started.wait(PATIENCE)
        short = pool.submit(post, address, f"SQL {next(REFERENCES)}")
        while len(arrived) < 2:
            assert not short.done()
            time.sleep(0.01)
        httpx.get(f"{address}/health")  # by its answer, the event loop has queued the short text
        encoder.release.set()
    assert encoder.windows == ["long", "short", *["long"] * 5]
    assert [record["text"].strip() for record in batch.result().json()["results"]] == [
        text.strip() for text in texts
    ]


def test_work_stops_when_its_client_has_gone(listen, encoder, monkeypatch):
    noticed, watch = Event(), app._cancel_on_disconnect

    async def watch_and_tell(*arguments):
        await watch(*arguments)
        noticed.set()

    monkeypatch.setattr(app, "_cancel_on_disconnect", watch_and_tell)
    address = listen().address
    body = json.dumps({"postings": [text_of(60), text_of(60)]})
    head = f"Host: a\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
    with socket.create_connection(("127.0.0.1", httpx.URL(address).port)) as connection:
        connection.sendall(f"POST /v1/extract HTTP/1.1\r\n{head}\r\n\r\n{body}".encode())
        assert encoder.started.wait(PATIENCE)
    assert noticed.wait(PATIENCE)
    encoder.release.set()
    while "skillspan_queue 0.0" not in (metrics := httpx.get(f"{address}/metrics").text):
        time.sleep(0.01)
    assert encoder.windows == ["long"] and 'status="499"} 1.0' in metrics
    assert post(address, text_of(60)).json()["results"][0]["spans"]  # its place is free again


def test_a_busy_model_leaves_health_up_and_a_full_queue_gets_503(listen, encoder):
    address = listen(queue=1).address
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(post, address, text_of(1))
        assert encoder.started.wait(PATIENCE)
        refused, health = post(address, text_of(1)), httpx.get(f"{address}/health")
        encoder.release.set()
    assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
    assert health.status_code == slow.result().status_code == 200
