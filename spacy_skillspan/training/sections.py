"""Fitting the line classifier of `context/`, with postings' own headings as its labels."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from spacy.vocab import Vocab

from ..context.classifier import SECTIONS, LineClassifier, features
from ..context.lines import Line, read_lines
from ..context.sections import AT_BREAK, joint, place_lines, split_parts
from ..errors import needs_extra
from ..pipeline.segmenter import sentence_ranges
from ..pipeline.tokenizer import PostingTokenizer
from ..records import Section

with needs_extra("train"):
    from scipy.sparse import csr_matrix
    from sklearn.linear_model import LogisticRegression

# Further from its heading, a line may belong to a part that has none.
_FIRST_LINES = {"duties": 8, "requirements": 8, "benefits": 6, "employer": 3, "notice": 3}
_SELDOM_HEADED = ("benefits", "employer", "notice")
_LEAST_OWN_EVIDENCE, _GUESS_WEIGHT = 0.3, 0.5
_FEWEST_USES = 3
_REGULARISATION, _BALANCE = 1.0, 0.5


class Example(NamedTuple):
    line: str
    section: Section
    weight: float


def posting_lines(text: str) -> list[Line]:
    return read_lines(text, sentence_ranges(PostingTokenizer(Vocab())(text)))


def headed_lines(text: str, lines: Sequence[Line], weight: float) -> Iterator[Example]:
    for heading, numbers in split_parts(lines):
        if heading.section and (heading.is_firm or heading.is_field):
            most = _FIRST_LINES[heading.section] if heading.is_firm else 1
            body = [number for number in numbers if lines[number].has_body][:most]
            for number in body:
                if number != body[0] and joint(lines, number) == AT_BREAK:
                    break
                line = text[lines[number].body : lines[number].end]
                yield Example(line, heading.section, weight if heading.is_firm else weight / 4)


def guessed_lines(text: str, lines: Sequence[Line], model: LineClassifier) -> Iterator[Example]:
    """The lines that a first model puts in the sections that seldom have a heading."""
    if not lines:
        return
    bodies = [text[line.body : line.end] for line in lines]
    by_words = model.probabilities(bodies)
    for body, (section, _), own in zip(
        bodies, place_lines(text, lines, model), by_words, strict=True
    ):
        if section in _SELDOM_HEADED and own[SECTIONS.index(section)] > _LEAST_OWN_EVIDENCE:
            yield Example(body, section, _GUESS_WEIGHT)


def fit(examples: Iterable[Example], held_out: Iterable[str] = ()) -> LineClassifier:
    """A repeated line counts once, with its last label. One in `held_out` does not count."""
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
    weights = np.array([example.weight for example in kept], float)
    # The small sections would otherwise lose every line that is in doubt.
    totals = np.bincount(labels, weights)
    weights *= (totals.mean() / totals[labels]) ** _BALANCE
    model = LogisticRegression(C=_REGULARISATION, max_iter=300).fit(matrix, labels, weights)
    return LineClassifier(names, np.vstack([model.intercept_, model.coef_.T]))


def _key(line: str) -> str:
    return "".join(filter(str.isalpha, line.lower()))
