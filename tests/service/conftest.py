import socket
from threading import Thread
from types import SimpleNamespace

import pytest
import uvicorn

from spacy_skillspan import Extractor
from spacy_skillspan.service.app import create_app
from spacy_skillspan.service.schemas import Limits


@pytest.fixture(scope="session")
def extractor():
    return Extractor(workers=1)


@pytest.fixture
def listen(extractor):
    """Serves with one worker from a thread of this process, and gives `address` and `stop`."""
    stops = []

    def start(api_key=None, *, body_bytes=5_000_000, queue=64):
        app = create_app(Limits(body_bytes, postings=256, queue=queue), api_key)
        app.state.extractor = extractor
        listener = socket.create_server(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        server = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
        thread = Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()

        def stop():
            server.should_exit = True
            thread.join(60)
            listener.close()

        stops.append(stop)
        return SimpleNamespace(address=address, stop=stop)

    yield start
    for stop in stops:
        stop()
