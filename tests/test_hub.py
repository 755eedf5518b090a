"""Downloads go to a stand-in for the Hub, which answers with the status that the file names."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from huggingface_hub import constants, hf_hub_download

from spacy_skillspan.errors import SkillSpanError
from spacy_skillspan.hub import is_definite_no


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        if (status := self.path.rpartition("/")[2]).isdigit():
            self.send_response(int(status))
            self.end_headers()

    def log_message(self, *args):
        pass


@pytest.fixture
def hub(monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)  # the client waits between retries
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def failure(hub, tmp_path):
    def download(file, name="someone/model", **options):
        endpoint = f"http://127.0.0.1:{hub.server_port}"
        try:
            hf_hub_download(
                name, file, endpoint=endpoint, cache_dir=tmp_path, token=False, **options
            )
        except Exception as error:
            return error
        pytest.fail("The download did not fail.")

    return download


@pytest.mark.parametrize("status", ["401", "403", "404"])
def test_a_refusal_is_definite(failure, status):
    assert is_definite_no(failure(status))


@pytest.mark.parametrize("status", ["429", "500", "503", "hangs-up"])
def test_a_fault_may_pass(failure, status):
    assert not is_definite_no(failure(status))


def test_being_offline_is_definite(failure, hub):
    assert is_definite_no(failure("503", local_files_only=True))
    hub.shutdown()
    hub.server_close()
    assert is_definite_no(failure("503"))


def test_an_impossible_name_is_definite_and_a_full_disk_is_not(failure):
    assert is_definite_no(failure("503", name="./no/such/folder"))
    assert not is_definite_no(OSError(28, "No space left on device"))


@pytest.mark.parametrize(("status", "expected"), [("404", True), ("503", False)])
def test_a_wrapped_error_is_read_by_its_cause(failure, status, expected):
    wrapped = SkillSpanError("The encoder cannot be loaded")
    wrapped.__cause__ = failure(status)
    assert is_definite_no(wrapped) == expected
