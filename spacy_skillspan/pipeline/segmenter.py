"""Sentence starts on a Doc, and the Doc as the model reads it."""

from typing import Any

import numpy as np
from spacy.tokens import Doc

from ..text.reading import Reading, read
from ..text.sentences import line_starts, sentence_starts

_UNKNOWN, _START, _NO_START = 0, 1, -1


def segment(doc: Doc) -> Doc:
    """Decide the sentence starts that the Doc leaves open."""
    if len(doc) and not doc.has_annotation("DEP"):
        # Setting them token by token takes quadratic time in spaCy.
        flags: Any = _start_flags(doc, *_words_and_spaces(doc))
        doc.from_array(["SENT_START"], flags.astype(np.uint64))
    return doc


def read_doc(doc: Doc) -> Reading:
    """Changes nothing. Lines also count as sentences, since other segmenters ignore them."""
    words, spaces = _words_and_spaces(doc)
    starts = np.flatnonzero(_start_flags(doc, words, spaces) == _START)
    return read(words, {*starts.tolist(), *line_starts(words, spaces)})


def _words_and_spaces(doc: Doc) -> tuple[list[str], list[bool]]:
    return [token.text for token in doc], doc.to_array("SPACY").astype(bool).tolist()


def _start_flags(doc: Doc, words: list[str], spaces: list[bool]) -> np.ndarray:
    flags = doc.to_array("SENT_START").astype(np.int64)
    if flags.all() or doc.has_annotation("DEP"):
        return flags
    found = np.full(len(doc), _NO_START)
    found[list(sentence_starts(words, spaces))] = _START
    return np.where(flags == _UNKNOWN, found, flags)
