"""Sentence starts on a Doc, and the Doc as the model reads it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from spacy.tokens import Doc, Span

from ..tagging.bio import GROUPS
from ..text.reading import Reading, read
from ..text.sentences import line_starts, sentence_starts

_UNKNOWN, _START, _NO_START = 0, 1, -1


@dataclass
class _Layout:
    """What is worked out from a Doc's tokens once, and then shared by every component."""

    tokens: bytes  # to notice that the Doc was tokenised again
    words: list[str]
    lines: set[int]
    sentences: set[int]
    flags: bytes = b""  # the sentence starts that `reading` was made with
    reading: Reading | None = None


_layouts: WeakKeyDictionary[Doc, _Layout] = WeakKeyDictionary()


def segment(doc: Doc) -> Doc:
    """Decide the sentence starts that the Doc leaves open."""
    if len(doc) and not doc.has_annotation("DEP"):
        # Setting them token by token takes quadratic time in spaCy.
        flags: Any = _start_flags(doc, _layout(doc))
        doc.from_array(["SENT_START"], flags.astype(np.uint64))
    return doc


def read_doc(doc: Doc) -> Reading:
    """The Doc as the model reads it. Each line starts a sentence, whatever the segmenter."""
    layout = _layout(doc)
    flags = _start_flags(doc, layout)
    if layout.reading is None or layout.flags != flags.tobytes():
        starts = {*np.flatnonzero(flags == _START).tolist(), *layout.lines}
        layout.reading, layout.flags = read(layout.words, starts), flags.tobytes()
    return layout.reading


def sentence_ranges(doc: Doc) -> list[tuple[int, int]]:
    """The character offsets of the sentences that the model reads, without their bullets."""
    reading, ranges, row = read_doc(doc), [], 0
    for length in reading.lengths:
        first, last = doc[reading.tokens[row]], doc[reading.tokens[row + length - 1]]
        ranges.append((first.idx, last.idx + len(last)))
        row += length
    return ranges


def spans_by_sentence(
    doc: Doc, sentences: list[tuple[int, int]]
) -> Iterator[tuple[int, list[tuple[str, int, Span]]]]:
    """Each sentence that has spans, by number, with each span's group and its place there."""
    starts, found = [start for start, _ in sentences], defaultdict(list)
    for group in GROUPS:
        for place, span in enumerate(doc.spans.get(group, ()) if sentences else ()):
            found[max(bisect_right(starts, span.start_char) - 1, 0)].append((group, place, span))
    yield from found.items()


def _layout(doc: Doc) -> _Layout:
    tokens = doc.to_array(["ORTH", "SPACY"])
    layout = _layouts.get(doc)
    if layout is None or layout.tokens != tokens.tobytes():
        words, spaces = [token.text for token in doc], tokens[:, 1].astype(bool).tolist()
        lines = line_starts(words, spaces)
        layout = _Layout(tokens.tobytes(), words, lines, sentence_starts(words, spaces, lines))
        _layouts[doc] = layout
    return layout


def _start_flags(doc: Doc, layout: _Layout) -> np.ndarray:
    flags = doc.to_array("SENT_START").astype(np.int64)
    if flags.all() or doc.has_annotation("DEP"):
        return flags
    found = np.full(len(doc), _NO_START)
    found[list(layout.sentences)] = _START
    return np.where(flags == _UNKNOWN, found, flags)
