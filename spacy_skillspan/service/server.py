"""Running the service: listen at once, load the model beside it, and stop cleanly."""

import gc
import ipaddress
import socket
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

import uvicorn

from ..errors import SkillSpanError
from ..extraction import Extractor
from ..io.files import Notify
from .app import create_app
from .schemas import Limits

API_KEY_VARIABLE = "SKILLSPAN_API_KEY"
_SWITCH_SECONDS = 0.001
# Word lists and the language identifier load on first use, which would stall a request for seconds.
_WARM_UP = (
    "Requirements\nYou know Python and will prepare budgetsManage the team",
    "Wir suchen eine Fachkraft für unsere Buchhaltung, die gerne mit Kunden arbeitet.",
)


def serve(
    load: Callable[[], Extractor],
    *,
    host: str,
    port: int,
    limits: Limits,
    api_key: str | None,
    notify: Notify,
) -> None:
    """On SIGTERM, uvicorn stops listening and finishes the requests in flight."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise SkillSpanError(
            f"Cannot listen on {host}:{port} ({error}). Try another --port."
        ) from error
    # asyncio sets this only on sockets that it made. Without it, replies wait 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    address, port = listener.getsockname()[:2]
    if warning := exposure_warning(address, api_key):
        notify(warning)
    # A short request waits this long for the GIL each time that a long one holds it.
    sys.setswitchinterval(_SWITCH_SECONDS)
    app = create_app(limits, api_key)
    # The access log would hold whatever a client put in a URL.
    server = uvicorn.Server(uvicorn.Config(app, access_log=False, log_level="warning"))

    def load_and_warm_up() -> Extractor:
        extractor = load()
        for text in _WARM_UP:
            extractor.extract_one(text)
        return extractor

    def on_loaded(loading: Future[Extractor]) -> None:
        if loading.exception():
            server.should_exit = True
        else:
            gc.freeze()  # a full collection of the model's objects would stall every request
            app.state.extractor = loading.result()
            shown = f"[{address}]" if family == socket.AF_INET6 else address
            notify(f"Serving {loading.result().model} on http://{shown}:{port}")

    with listener, ThreadPoolExecutor(1) as loader:
        loading = loader.submit(load_and_warm_up)
        loading.add_done_callback(on_loaded)
        server.run([listener])
    loading.result().close()


def exposure_warning(address: str, api_key: str | None) -> str | None:
    if api_key or ipaddress.ip_address(address).is_loopback:
        return None
    return f"Warning: anyone who can reach {address} can use this service. Set {API_KEY_VARIABLE}."
