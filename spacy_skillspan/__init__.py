"""Finds the skills and knowledge that English job postings ask for."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from . import _moved
from .errors import MissingExtraError, SkillSpanError

if TYPE_CHECKING:
    from .extraction import Extractor, extract
    from .io.readers.postings import read_postings
    from .pipeline.loading import load

_moved.install()

__version__ = "0.2.0"
__all__ = ["Extractor", "MissingExtraError", "SkillSpanError", "extract", "load", "read_postings"]

# Importing spaCy takes a second, which `skillspan --help` must not pay.
_IMPORTED_ON_USE = {
    "Extractor": ".extraction",
    "extract": ".extraction",
    "load": ".pipeline.loading",
    "read_postings": ".io.readers.postings",
}


def __getattr__(name: str) -> Any:
    if name not in _IMPORTED_ON_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_IMPORTED_ON_USE[name], __name__), name)
