"""A linear model that guesses a line's section from its words. See docs/context.md."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO, get_args

import numpy as np

from ..records import Section

SECTIONS: tuple[Section, ...] = get_args(Section)
WEIGHTS_FILE = Path(__file__).with_name("sections.npz")

_WORD = re.compile(r"[^\W\d_]+|\d+|[$£€%+!?]")
_DIGITS = re.compile(r"\d+")
_LONGEST_LINE = 600  # in characters; the rest of a line is not read
_STEM = 6


def features(line: str) -> tuple[set[str], float]:
    """The line's features, and the value that they all share.

    The value falls as their number grows, so that long lines do not get overconfident scores.
    """
    words = _WORD.findall(_DIGITS.sub("0", line[:_LONGEST_LINE].lower().replace("&amp;", "&")))
    found = {*words, *map(" ".join, pairwise(words)), f"#{len(words).bit_length()}"}
    found.update([word[:_STEM] + "~" for word in words if len(word) >= _STEM])
    if words:
        first, last = words[0], words[-1]
        found.update((f"^{first}", f"^{first[:4]}~", f"^~{first[-3:]}", f"^~{first[-1]}"))
        found.update(("^" + " ".join(words[:2]), f"{last}$", f"^~{first[-2:]} {words[1:2]}"))
    return found, len(found) ** -0.25


class LineClassifier:
    def __init__(self, names: Sequence[str], weights: np.ndarray) -> None:
        """weights: `(1 + features, sections)`, where the first row is the bias."""
        self.rows = {name: row for row, name in enumerate(names, start=1)}
        self.weights = weights.astype(np.float32)

    def probabilities(self, lines: Sequence[str]) -> np.ndarray:
        """A `(lines, sections)` array, whose columns are in the order of `SECTIONS`."""
        rows: list[int] = []
        starts, values = [], []
        for line in lines:
            found, value = features(line)
            starts.append(len(rows))
            values.append(value)
            # Sorted, since a sum in a set's order would differ from process to process.
            rows += [0, *sorted(filter(None, map(self.rows.get, found)))]
        bias = self.weights[0]
        sums = np.add.reduceat(self.weights[rows], starts) - bias
        scores = sums * np.array(values)[:, None] + bias
        odds: np.ndarray = np.exp(scores - scores.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def save(self, file: BinaryIO) -> None:
        names = np.frombuffer("\n".join(self.rows).encode(), np.uint8)
        np.savez_compressed(file, names=names, weights=self.weights.round(2).astype(np.float16))

    @classmethod
    def load(cls, path: Path) -> "LineClassifier":
        with np.load(path) as saved:
            return cls(saved["names"].tobytes().decode().split("\n"), saved["weights"])


@cache
def bundled_classifier() -> LineClassifier:
    return LineClassifier.load(WEIGHTS_FILE)
