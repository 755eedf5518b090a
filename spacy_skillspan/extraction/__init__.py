"""A stream of postings to a stream of records. No Doc leaves this package."""

from .stream import Extractor, extract

__all__ = ["Extractor", "extract"]
