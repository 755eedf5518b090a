"""An ONNX Runtime session that survives pickling and forking."""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from typing import Any

from ..cores import available_cores
from .crf import Floats, Ints

# Every call of an encoder runs inside this. The service sets it, to pause or stop work there.
around_each_run: ContextVar[Callable[[], AbstractContextManager[None]]] = ContextVar(
    "around_each_run", default=nullcontext
)


class Session:
    """Opened on first use in each process. With `threads` 0 it uses every available core."""

    def __init__(self, graph: bytes, threads: int = 0) -> None:
        self.graph, self.threads = graph, threads
        self._opened: dict[int, Any] = {}

    def __reduce__(self) -> tuple[type, tuple[bytes, int]]:
        return Session, (self.graph, self.threads)

    def run(self, **inputs: Ints) -> Floats:
        """The graph's first output. Inputs that the graph does not take are left out."""
        if os.getpid() not in self._opened:
            self._opened[os.getpid()] = self._open()
        session, names = self._opened[os.getpid()]
        with around_each_run.get()():
            output: Floats = session.run(None, {name: inputs[name] for name in names})[0]
        return output

    def _open(self) -> tuple[Any, list[str]]:
        import onnxruntime  # spaCy imports our factories for every pipeline

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = self.threads or available_cores()
        options.enable_mem_pattern = False  # it keeps a plan for every input length
        session = onnxruntime.InferenceSession(
            self.graph,
            options,
            ["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # slower than the two steps that it joins
        )
        return session, [graph_input.name for graph_input in session.get_inputs()]
