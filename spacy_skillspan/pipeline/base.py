"""What our pipes have in common."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from spacy.pipeline import Pipe

from ..tagging.crf import _check_threshold


class SpanPipe(Pipe):
    """spaCy's compiled `Pipe` pickles only its name, and spawned workers need the rest too."""

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self).__new__, (type(self),), vars(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)


class _SavedThreshold:
    """Keeps `threshold` in `cfg`, so that one set on a loaded pipe is saved with it."""

    cfg: dict[str, Any]

    @property
    def threshold(self) -> float | None:
        return self.cfg["threshold"]

    @threshold.setter
    def threshold(self, value: float | None) -> None:
        _check_threshold(value)
        self.cfg["threshold"] = value

    def _configure(self, threshold: float | None) -> None:
        self.threshold = self.cfg["configured_threshold"] = threshold

    @contextmanager
    def _loading_cfg(self) -> Iterator[None]:
        """A threshold that the config has changed since the pipe was saved beats the saved one."""
        configured = self.cfg["configured_threshold"]
        yield
        if self.cfg["configured_threshold"] != configured:
            self._configure(configured)
