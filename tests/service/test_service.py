import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from fastapi.testclient import TestClient

from spacy_skillspan import Extractor
from spacy_skillspan.service.app import create_app
from spacy_skillspan.service.schemas import Limits
from spacy_skillspan.service.server import exposure_warning

BODY = {"postings": [{"id": "1", "text": "You know Python."}]}
JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def extractor():
    return Extractor(workers=1)


@pytest.fixture
def connect(extractor):
    def connect(api_key=None, is_loaded=True):
        app = create_app(Limits(body_bytes=5000, postings=3, queue=1), api_key)
        app.state.extractor = extractor if is_loaded else None
        return TestClient(app)

    return connect


def test_nothing_is_ready_until_the_model_is_loaded(connect):
    client = connect(is_loaded=False)
    assert (
        client.get("/health").status_code
        == client.post("/v1/extract", json=BODY).status_code
        == 503
    )
    assert connect().get("/health").json()["model"] == "en_skillspan_sm-0.1.0"


def test_one_bad_posting_does_not_fail_its_batch(connect):
    client = connect()
    body = b'{"postings": [{"text": 5}, {"id": "\\ud83d", "text": "You know Python."}, {}]}'
    results = client.post("/v1/extract", content=body, headers=JSON).json()["results"]
    assert [(bool(r["error"]), len(r["spans"])) for r in results] == [
        (True, 0),
        (False, 1),
        (True, 0),
    ]
    assert 'skillspan_postings_total{outcome="failed"} 2.0' in client.get("/metrics").text


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"{", 422),
        (b"\xff\xfe\xfd", 422),
        (b"[" * 4000, 422),
        (b'{"postings": "\\ud83d"}', 422),
        (b'{"postings": [{"text": "", "meta": {"a": NaN}}]}', 422),
        (b'{"postings": [{}, {}, {}, {}]}', 413),
        (b" " * 5001, 413),
        ([b" " * 3000] * 2, 413),
    ],
)
def test_refusals(connect, body, status):
    reply = connect().post(
        "/v1/extract", content=iter(body) if isinstance(body, list) else body, headers=JSON
    )
    assert reply.status_code == status and reply.json()["detail"]


def test_the_key_guards_the_api_but_not_health(connect):
    client = connect("secret")
    for headers, status in [
        ({}, 401),
        ({"X-API-Key": "no"}, 401),
        ({"Authorization": "Bearer secret"}, 200),
    ]:
        assert client.post("/v1/extract", json=BODY, headers=headers).status_code == status
    assert client.get("/health").status_code == 200
    assert exposure_warning("0.0.0.0", None)
    assert not exposure_warning("0.0.0.0", "secret") and not exposure_warning("127.0.0.1", None)


def test_a_busy_model_leaves_health_up_and_a_full_queue_gets_503(connect, extractor, monkeypatch):
    started, release = threading.Event(), threading.Event()
    monkeypatch.setattr(extractor, "_find_spans", type("Slow", (), {
        "linker": None, "__call__": lambda _, text: started.set() or release.wait(30) and [],
    })())  # fmt: skip
    with connect() as client, ThreadPoolExecutor() as pool:
        slow = pool.submit(client.post, "/v1/extract", json={"postings": [{"text": "slow"}]})
        assert started.wait(30)
        refused = client.post("/v1/extract", json=BODY)
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
        assert client.get("/health").status_code == 200 and not slow.done()
        release.set()
        assert slow.result().status_code == 200
        assert client.post("/v1/link", json={"phrases": ["SQL"]}).status_code == 409


def test_a_large_body_is_refused_before_it_is_sent(server):
    with socket.create_connection(("127.0.0.1", httpx.URL(server).port), timeout=30) as connection:
        connection.sendall(
            b"POST /v1/extract HTTP/1.1\r\nHost: a\r\nContent-Length: 9000000\r\n\r\n"
        )
        assert b" 413 " in connection.recv(100)


def test_link(server):
    results = httpx.post(f"{server}/v1/link", json={"phrases": ["MS Excel", "Docker"]}).json()[
        "results"
    ]
    assert [result["concept"] and result["concept"]["uri"] for result in results] == ["03", None]


def test_sigterm_finishes_the_request_in_flight_and_the_log_has_no_text(start_server):
    process, address = start_server("--workers", 1)
    body = {"postings": [{"text": "Confidential: you know SQL. " * 600}]}
    with ThreadPoolExecutor() as pool:
        reply = pool.submit(
            httpx.post, f"{address}/v1/extract?q=Confidential", json=body, timeout=120
        )
        while "skillspan_queue 1.0" not in httpx.get(f"{address}/metrics").text:
            assert not reply.done()
            time.sleep(0.01)
        process.send_signal(signal.SIGTERM)
        assert reply.result().json()["results"][0]["spans"]
    assert "Confidential" not in process.stderr.read()


def test_schemathesis_finds_no_server_error_and_no_undocumented_reply(server, tmp_path):
    checks = "not_a_server_error,status_code_conformance,response_schema_conformance"
    command = [
        sys.executable,
        "-m",
        "schemathesis.cli",
        "run",
        f"{server}/openapi.json",
        "--checks",
        checks,
    ]
    result = subprocess.run(
        [*command, "--max-examples", "25", "--seed", "1"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0 and "passed" in result.stdout, result.stdout + result.stderr


def test_the_page_in_a_browser(server, page):
    text = "🚀🚀 <img src=x onerror=alert(1)> <b>Hi</b>.\nYou know Python and Docker."
    page.goto(server)
    page.fill("#text", text)
    page.click("button")
    page.wait_for_selector("#rows tr")
    assert page.text_content("#posting") == text and page.locator("img, b").count() == 0
    assert page.locator("#posting mark.KNOWLEDGE").all_text_contents()[-2:] == ["Python", "Docker"]
    assert "Python (programming language)" in page.inner_text("#rows")


def test_the_page_marks_overlaps(server, page):
    spans = [
        {"label": "SKILL", "text": "write SQL reports", "start": 2, "end": 19, "score": 0.5},
        {"label": "KNOWLEDGE", "text": "SQL", "start": 8, "end": 11, "score": 0.9},
    ]
    record = {"text": "🚀 write SQL reports", "spans": spans, "error": None, "model": "m"}
    page.route("**/v1/extract", lambda route: route.fulfill(json={"results": [record]}))
    page.goto(server)
    page.fill("#text", "anything")
    page.click("button")
    assert page.text_content("#posting mark.SKILL.KNOWLEDGE") == "SQL"
    assert "".join(page.locator("#posting mark.SKILL").all_text_contents()) == "write SQL reports"
