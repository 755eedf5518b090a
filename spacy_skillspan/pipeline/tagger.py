"""The trainable pipe that fills one span group with a CRF."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate, to_numpy

from ..corpus.postings import unlabelled_groups
from ..errors import SkillSpanError
from ..tagging.bio import BEGIN, GROUPS, INSIDE, LABELS, spans_to_tags
from ..tagging.crf import Crf, ScoredSpan
from ..text.reading import Reading
from .groups import find_spans, set_group
from .segmenter import read_doc

# In a reference Doc's user_data: for each group, a teacher's "emissions" and CRF "weights".
TEACHER_KEY = "skillspan_teacher"


class CrfTagger(TrainablePipe):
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
    ) -> None:
        if group not in GROUPS:
            raise SkillSpanError(f"Unknown span group {group!r}. Use one of {', '.join(GROUPS)}.")
        self.vocab, self.model, self.name, self.scorer = vocab, model, name, scorer
        self.cfg = {"group": group}
        self.threshold = threshold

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
        self.model.initialize()

    def predict(self, docs: Iterable[Doc]) -> list[list[ScoredSpan]]:
        docs = list(docs)
        found = []
        for doc, emissions in zip(docs, self.model.predict(docs), strict=True):
            reading = read_doc(doc)
            found.append(find_spans(reading, to_numpy(emissions)[reading.tokens], self.crf))
        return found

    def set_annotations(self, docs: Iterable[Doc], found: list[list[ScoredSpan]]) -> None:
        for doc, spans in zip(docs, found, strict=True):
            set_group(doc, self.group, spans)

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
        # The only early return, and the transformer's too: the last tagger's backprop trains it.
        if not any(len(example.predicted) for example in examples):
            return losses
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
        """The CRF's loss a word, and its gradients for the emissions and for the CRF's weights."""
        examples = list(examples)
        readings = [
            Reading() if self.group in unlabelled_groups(eg.reference) else read_doc(eg.predicted)
            for eg in examples
        ]
        rows = [to_numpy(s)[r.tokens] for s, r in zip(scores, readings, strict=True)]
        tags = [self._gold_tags(eg, r) for eg, r in zip(examples, readings, strict=True)]
        crf_loss = self.model.attrs["crf_loss"]
        loss, d_rows, d_weights = crf_loss(rows, tags, readings, self.crf.weights)
        if all(TEACHER_KEY in example.reference.user_data for example in examples):
            # Each gradient is the model's expected tag counts less the gold counts. Their
            # difference is therefore the gradient of KL(teacher || student) over whole sentences.
            taught = [example.reference.user_data[TEACHER_KEY][self.group] for example in examples]
            teacher_rows = [teacher["emissions"].astype(np.float32) for teacher in taught]
            _, d_taught, d_teacher = crf_loss(teacher_rows, tags, readings, taught[0]["weights"])
            d_rows = [own - teacher for own, teacher in zip(d_rows, d_taught, strict=True)]
            d_weights = d_weights - d_teacher
        ops = self.model.ops
        d_scores: list[Any] = [ops.alloc2f(*doc_scores.shape) for doc_scores in scores]
        for d_doc, reading, gradient in zip(d_scores, readings, d_rows, strict=True):
            d_doc[reading.tokens] = ops.asarray(gradient)
        return loss, (d_scores, ops.asarray(d_weights))

    def _gold_tags(self, example: Example, reading: Reading) -> list[int]:
        """Matched by character offsets, as the two Docs may be tokenised differently."""
        tokens = [example.predicted[index] for index in reading.tokens]
        starts = [token.idx for token in tokens]
        ends = [token.idx + len(token) for token in tokens]
        spans = [
            (bisect_right(ends, span.start_char), bisect_left(starts, span.end_char))
            for span in example.reference.spans.get(self.group, [])
        ]
        tags = spans_to_tags(spans, len(tokens))
        for first in accumulate(reading.lengths[:-1]):
            if tags[first] == INSIDE:
                tags[first] = BEGIN
        return tags
