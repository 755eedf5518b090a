"""The trainable pipe that fills one span group with a CRF."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate, to_numpy

from ..corpus.gold import check_gold, group_spans
from ..corpus.postings import unlabelled_groups
from ..errors import SkillSpanError
from ..tagging.bio import BEGIN, GROUPS, INSIDE, LABELS, spans_to_tags
from ..tagging.crf import Crf, Floats, ScoredSpan
from ..text.reading import Reading
from .base import _SavedThreshold
from .groups import _set_under_key, find_spans, set_group
from .segmenter import read_doc

# In a reference Doc's user_data: for each group, a teacher's "emissions" and CRF "weights".
TEACHER_KEY = "skillspan_teacher"


class CrfTagger(_SavedThreshold, TrainablePipe):
    """Its model gives each Doc `(tokens, 3)` emission scores, and has the CRF's weights as
    the parameter "crf" and the CRF's loss function as the attribute "crf_loss"."""

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        group: str,
        threshold: float | None,
        scorer: Callable | None,
        spans_key: str | None = None,
    ) -> None:
        if group not in GROUPS:
            raise SkillSpanError(f"Unknown span group {group!r}. Use one of {', '.join(GROUPS)}.")
        self.vocab, self.model, self.name, self.scorer = vocab, model, name, scorer
        self.cfg = {"group": group}
        self.spans_key = spans_key or group
        self._configure(threshold)

    @property
    def group(self) -> str:
        return str(self.cfg["group"])

    @property
    def labels(self) -> tuple[str]:
        return (LABELS[self.group],)

    @property
    def crf(self) -> Crf:
        return Crf(to_numpy(self.model.get_param("crf")), self.threshold)

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        examples = list(get_examples())
        check_gold((example.reference for example in examples), self.group, self.spans_key)
        docs = [example.predicted for example in examples if len(example.predicted)][:10]
        self.model.initialize(X=docs or [Doc(self.vocab, words=["Python"])])

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> "CrfTagger":
        with self._loading_cfg():
            super().from_bytes(bytes_data, exclude=exclude)
        return self

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "CrfTagger":
        with self._loading_cfg():
            super().from_disk(path, exclude=exclude)
        return self

    def predict(self, docs: Iterable[Doc]) -> list[list[ScoredSpan]]:
        docs = list(docs)
        found = []
        for doc, emissions in zip(docs, self.model.predict(docs), strict=True):
            reading = read_doc(doc)
            found.append(find_spans(reading, to_numpy(emissions)[reading.tokens], self.crf))
        return found

    def set_annotations(self, docs: Iterable[Doc], found: list[list[ScoredSpan]]) -> None:
        for doc, spans in zip(docs, found, strict=True):
            if self.spans_key == self.group:
                set_group(doc, self.group, spans)
            else:
                _set_under_key(doc, self.group, self.spans_key, spans)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        examples = list(examples)
        validate_examples(examples, "CrfTagger.update")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        if not any(len(example.predicted) for example in examples):
            return losses
        # Never return early past here: the encoder learns only through the last tagger's backprop.
        set_dropout_rate(self.model, drop)
        emissions, backprop = self.model.begin_update([eg.predicted for eg in examples])
        loss, (d_emissions, d_weights) = self.get_loss(examples, emissions)
        backprop(d_emissions)
        self.model.inc_grad("crf", d_weights)
        if sgd:
            self.finish_update(sgd)
        losses[self.name] += loss
        return losses

    def get_loss(self, examples: Iterable[Example], scores: Sequence[Any]) -> tuple[float, Any]:
        """The loss per word, and its gradients for the emissions and for the CRF's weights.

        A gold example's loss is its negative log-likelihood. For one that a teacher labelled, it
        is KL(teacher || student) over whole sentences.
        """
        examples = list(examples)
        readings = [
            Reading() if self.group in unlabelled_groups(eg.reference) else read_doc(eg.predicted)
            for eg in examples
        ]
        rows = [to_numpy(s)[r.tokens] for s, r in zip(scores, readings, strict=True)]
        tags = [self._gold_tags(eg, r) for eg, r in zip(examples, readings, strict=True)]
        crf_loss, weights = self.model.attrs["crf_loss"], self.crf.weights
        loss, d_rows, d_weights = crf_loss(rows, tags, readings, weights)
        words = max(sum(map(len, rows)), 1)
        for teacher_weights, taught in self._by_teacher(examples):
            # Each gradient is a model's expected tag counts less the gold counts, so the student's
            # less the teacher's is the gradient of the KL. The KL itself follows from the same.
            share = sum(len(rows[i]) for i in taught) / words
            teacher_loss, d_taught, d_teacher = crf_loss(
                list(taught.values()),
                [tags[i] for i in taught],
                [readings[i] for i in taught],
                teacher_weights,
            )
            loss += share * (float(np.vdot(d_teacher, teacher_weights - weights)) - teacher_loss)
            d_weights = d_weights - share * d_teacher
            for (i, emissions), gradient in zip(taught.items(), d_taught, strict=True):
                loss += share * float(np.vdot(gradient, emissions - rows[i]))
                d_rows[i] = d_rows[i] - share * gradient
        ops = self.model.ops
        d_scores: list[Any] = [ops.alloc2f(*doc_scores.shape) for doc_scores in scores]
        for d_doc, reading, gradient in zip(d_scores, readings, d_rows, strict=True):
            d_doc[reading.tokens] = ops.asarray(gradient)
        return loss, (d_scores, ops.asarray(d_weights))

    def _by_teacher(self, examples: list[Example]) -> list[tuple[Floats, dict[int, Floats]]]:
        """Each teacher's CRF weights, with its emissions for the examples that it labelled."""
        weights: dict[bytes, Floats] = {}
        emissions: dict[bytes, dict[int, Floats]] = defaultdict(dict)
        for place, example in enumerate(examples):
            if taught := example.reference.user_data.get(TEACHER_KEY, {}).get(self.group):
                teacher = taught["weights"].tobytes()
                weights[teacher] = taught["weights"]
                emissions[teacher][place] = taught["emissions"].astype(np.float32)
        return [(weights[teacher], emissions[teacher]) for teacher in weights]

    def _gold_tags(self, example: Example, reading: Reading) -> list[int]:
        """Matched by character offsets, as the two Docs may be tokenised differently."""
        tokens = [example.predicted[index] for index in reading.tokens]
        starts = [token.idx for token in tokens]
        ends = [token.idx + len(token) for token in tokens]
        spans = [
            (bisect_right(ends, span.start_char), bisect_left(starts, span.end_char))
            for span in group_spans(example.reference, self.group, self.spans_key)
        ]
        tags = spans_to_tags(spans, len(tokens))
        for first in accumulate(reading.lengths[:-1]):
            if tags[first] == INSIDE:
                tags[first] = BEGIN
        return tags
