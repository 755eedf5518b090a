"""Fitting the line classifier of `context/`, with postings' own headings as its labels."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..context.classifier import SECTIONS, LineClassifier, features
from ..context.lines import Line, read_lines
from ..context.sections import place_lines, split_parts
from ..errors import needs_extra
from ..records import Section

with needs_extra("train"):
    from scipy.sparse import csr_matrix
    from sklearn.linear_model import LogisticRegression

_FIRST_LINES = 6  # further from its heading, a line may belong to a part that has none
_FEWEST_USES = 3
_REGULARISATION = 3.0


class Text(NamedTuple):
    text: str
    lines: list[Line]
    weight: float

    @classmethod
    def read(cls, text: str, sentences: Sequence[tuple[int, int]], weight: float) -> "Text":
        return cls(text, read_lines(text, sentences), weight)


class Example(NamedTuple):
    line: str
    section: Section
    weight: float


def headed_lines(texts: Iterable[Text]) -> Iterator[Example]:
    for text, lines, weight in texts:
        for heading, numbers in split_parts(lines):
            if heading.section and (heading.is_firm or heading.is_field):
                for line in (lines[n] for n in numbers[: _FIRST_LINES if heading.is_firm else 2]):
                    yield Example(text[line.body : line.end], heading.section, weight)


def placed_lines(texts: Iterable[Text], classifier: LineClassifier) -> Iterator[Example]:
    """Every line that an earlier classifier can place, with the help of headings and neighbours."""
    for text, lines, weight in texts:
        for line, place in zip(lines, place_lines(text, lines, classifier), strict=True):
            if place.section:
                yield Example(text[line.body : line.end], place.section, weight)


def fit(examples: Iterable[Example], held_out: Iterable[str] = ()) -> LineClassifier:
    """A repeated line counts once, and one that is also in `held_out` does not count."""
    banned = {_key(line) for line in held_out} | {""}
    kept = [e for key, e in {_key(e.line): e for e in examples}.items() if key not in banned]
    rows = [features(example.line) for example in kept]
    uses: Counter[str] = Counter()
    for (found, _), example in zip(rows, kept, strict=True):
        uses.update(dict.fromkeys(found, min(example.weight, 1)))
    names = sorted(name for name, count in uses.items() if count >= _FEWEST_USES)
    column = {name: number for number, name in enumerate(names)}
    columns = [sorted(column[name] for name in found if name in column) for found, _ in rows]
    lengths = list(map(len, columns))
    values = np.repeat([value for _, value in rows], lengths)
    matrix = csr_matrix((values, np.concatenate(columns).astype(int), np.cumsum([0, *lengths])))
    labels = np.array([SECTIONS.index(example.section) for example in kept])
    weights = np.array([example.weight for example in kept])
    model = LogisticRegression(C=_REGULARISATION, max_iter=300).fit(matrix, labels, weights)
    return LineClassifier(names, np.vstack([model.intercept_, model.coef_.T]))


def _key(line: str) -> str:
    return "".join(filter(str.isalpha, line.lower()))
