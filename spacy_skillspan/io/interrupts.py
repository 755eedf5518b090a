"""Ctrl-C that always stops a command, and never in the middle of putting its files in place."""

import _thread
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

_RETRY_SECONDS = 0.05
_pressed = threading.Event()


def was_interrupted() -> bool:
    """Whether Ctrl-C was pressed inside `watching_interrupts`, even if a library swallowed it."""
    return _pressed.is_set()


@contextmanager
def watching_interrupts() -> Iterator[None]:
    """Compiled code that cannot raise, as in spaCy, prints a Ctrl-C's traceback and goes on.

    Inside this block the traceback is left out, and the interrupt is raised again a moment later.
    """
    print_uncaught, print_unraisable = sys.excepthook, sys.unraisablehook
    retries: list[threading.Timer] = []

    def on_interrupt(number: int, frame: FrameType | None) -> None:
        _pressed.set()
        sys.excepthook = on_uncaught  # only now, since Typer sets its own when it starts
        raise KeyboardInterrupt

    def on_uncaught(kind: type[BaseException], *details: Any) -> None:
        if not issubclass(kind, KeyboardInterrupt):
            print_uncaught(kind, *details)

    def on_unraisable(report: Any) -> None:
        if issubclass(report.exc_type, KeyboardInterrupt):
            retries.append(threading.Timer(_RETRY_SECONDS, _thread.interrupt_main))
            retries[-1].start()
        else:
            print_unraisable(report)

    sys.unraisablehook = on_unraisable
    try:
        with _handling(signal.SIGINT, on_interrupt):
            yield
    finally:
        for retry in retries:
            retry.cancel()
        sys.excepthook, sys.unraisablehook = print_uncaught, print_unraisable
        _pressed.clear()


@contextmanager
def uninterrupted() -> Iterator[None]:
    """A Ctrl-C or a `kill` that arrives inside the block takes effect after it."""
    held: list[int] = []

    def hold(number: int, frame: FrameType | None) -> None:
        held.append(number)

    try:
        with _handling(signal.SIGINT, hold), _handling(signal.SIGTERM, hold):
            yield
    finally:
        for number in held[:1]:
            signal.raise_signal(number)


@contextmanager
def _handling(number: int, handler: Callable[[int, FrameType | None], None]) -> Iterator[None]:
    before = signal.getsignal(number)
    # Only the main thread gets signals, and a job in the background must go on ignoring them.
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or before in (signal.SIG_IGN, None):
        yield
        return
    signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, before)
