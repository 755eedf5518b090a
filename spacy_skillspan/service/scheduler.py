"""Sharing the workers between requests, so that a short text never waits for a long one."""

from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from threading import Event, Lock
from typing import Any

from anyio import CapacityLimiter, create_task_group, from_thread, to_thread

from ..tagging.onnx_session import around_each_run

# The most characters in each lane but the last.
_LANE_LIMITS = (1_000, 10_000, 100_000)

Task = tuple[int, Callable[[], Any]]  # a text's length, and the work on it


class Scheduler:
    """Texts of similar length share a lane, which holds `workers` of them at once.

    The texts in all lanes take turns at the encoder, one window each. No text is cut, so its
    spans are the same as anywhere else. The lanes keep memory low: however many long texts
    wait, only `workers` of them are open.
    """

    def __init__(self, workers: int) -> None:
        self._workers = workers
        self._lanes = [CapacityLimiter(workers) for _ in range(len(_LANE_LIMITS) + 1)]
        self._turns = _Turns(workers)

    async def run(self, tasks: Sequence[Task]) -> list[Any]:
        """One request's results, in order. If it is cancelled, work stops at the next window."""
        results: list[Any] = [None] * len(tasks)
        remaining = enumerate(tasks)

        # A request queues only `workers` texts at a time, so others get in between its texts.
        async def work_through() -> None:
            around_each_run.set(self._turn)  # the thread inherits it
            for position, (length, work) in remaining:
                lane = self._lanes[bisect_left(_LANE_LIMITS, length)]
                results[position] = await to_thread.run_sync(work, limiter=lane)

        async with create_task_group() as group:
            for _ in range(min(self._workers, len(tasks))):
                group.start_soon(work_through)
        return results

    @contextmanager
    def _turn(self) -> Iterator[None]:
        self._turns.wait()
        try:
            from_thread.check_cancelled()
            yield
        finally:
            self._turns.pass_on()


class _Turns:
    """A first-come, first-served semaphore. Python's own lets the releasing thread cut in."""

    def __init__(self, count: int) -> None:
        self._free = count
        self._waiting: deque[Event] = deque()
        self._lock = Lock()

    def wait(self) -> None:
        with self._lock:
            if self._free:
                self._free -= 1
                return
            self._waiting.append(turn := Event())
        turn.wait()

    def pass_on(self) -> None:
        with self._lock:
            if self._waiting:
                self._waiting.popleft().set()
            else:
                self._free += 1
