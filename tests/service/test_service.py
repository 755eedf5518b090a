import json
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from fastapi.testclient import TestClient

from spacy_skillspan.service.app import create_app
from spacy_skillspan.service.schemas import Limits
from spacy_skillspan.service.server import exposure_warning

BODY = {"postings": [{"id": "1", "text": "You know Python."}]}
JSON = {"Content-Type": "application/json"}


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
    assert connect().get("/health").json()["model"] == "en_skillspan_sm-0.2.0"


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


def test_head_gives_the_status_of_health(connect):
    assert connect(is_loaded=False).head("/health").status_code == 503
    assert connect().head("/health").status_code == connect().head("/").status_code == 200


@pytest.mark.parametrize(
    ("posting", "expected"),
    [
        ('"id": 1.0', {"id": "1"}),
        ('"id": 1.5', {"id": "1.5"}),
        ('"id": 12345678901234567890', {"id": "12345678901234567890"}),
        ('"id": NaN', {"id": "2"}),
        ('"meta": {"a": NaN, "b": [{"c": -Infinity}]}', {"meta": {"a": None, "b": [{"c": None}]}}),
        ('"meta": NaN', {"meta": {}}),
        ('"id": [1]', "Move it into `meta`"),
        ('"meta": "Leeds"', "not an object"),
        ('"meta": {"a": ' + "[" * 200 + "]" * 200 + "}", "nested over 100"),
        ('"text": NaN', "is missing"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_pandas_writes_is_read_and_a_wrong_field_fails_alone(connect, posting, expected):
    body = f'{{"postings": ["You know Python.", {{"text": "You know Python.", {posting}}}]}}'
    reply = connect().post("/v1/extract", content=body, headers=JSON)
    first, second = json.loads(reply.text, parse_constant=pytest.fail)["results"]
    assert (first["id"], first["spans"][0]["text"]) == ("1", "Python")
    if isinstance(expected, str):
        assert expected in second["error"] and second["spans"] == []
    else:
        assert second == first | {"id": "2"} | expected


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (b"{", 422),
        (b"\xff\xfe\xfd", 422),
        (b"[" * 4000, 422),
        (b'{"postings": "\\ud83d"}', 422),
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


@pytest.mark.parametrize(
    ("key", "sent", "status"),
    [
        ("clé", "clé".encode(), 200),
        ("clé", "clé".encode("latin-1"), 200),
        ("hasło", "hasło".encode(), 200),
        ("hasło", b"has?o", 401),
        ("secret\n", b"secret", 200),
        (" ", b"", 401),
    ],
)
def test_a_key_works_as_each_client_sends_it(listen, key, sent, status):
    reply = httpx.post(f"{listen(key).address}/v1/extract", json=BODY, headers={"X-API-Key": sent})
    assert reply.status_code == status


def test_linking_needs_a_taxonomy(connect):
    assert connect().post("/v1/link", json={"phrases": ["SQL"]}).status_code == 409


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
