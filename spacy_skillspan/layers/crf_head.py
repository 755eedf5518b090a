"""The tagger's model: mean-pooled pieces, a linear layer, and the CRF's weights and loss."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from spacy.tokens import Doc
from spacy_transformers.layers import TransformerListener, trfs2arrays
from thinc.api import Dropout, Linear, Model, chain, reduce_mean, with_array
from torch.nn.utils.rnn import pad_sequence
from torchcrf import CRF

from ..errors import SkillSpanError
from ..tagging.bio import TAG_COUNT
from ..tagging.crf import CONSTRAINTS, END, START, WEIGHTS_SHAPE, Floats
from ..text.reading import Reading


def build_tagger(upstream: str) -> Model[list[Doc], list[Any]]:
    listener = TransformerListener(upstream_name=upstream)
    return _tagger([listener, trfs2arrays(reduce_mean(), 1.0)], _initialize, listener=listener)


def _build_on(tok2vec: Model[list[Doc], list[Any]]) -> Model[list[Doc], list[Any]]:
    return _tagger([tok2vec], _initialize_from_docs, tok2vec=tok2vec)


def _tagger(layers: list[Model], init: Callable, **refs: Model) -> Model[list[Doc], list[Any]]:
    output: Model = Linear(nO=TAG_COUNT)
    dropout: Model = Dropout()
    head: Model = with_array(chain(dropout, output))
    first, second, *rest = *layers, head
    return Model(
        "crf-tagger",
        _forward,
        init=init,
        layers=[chain(first, second, *rest)],
        params={"crf": None},
        refs={**refs, "output": output},
        attrs={"crf_loss": crf_loss},
    )


def _initialize_from_docs(model: Model, X: Any = None, Y: Any = None) -> None:
    model.layers[0].initialize(X=X)
    model.set_param("crf", model.ops.alloc2f(*WEIGHTS_SHAPE))


def _initialize(model: Model, X: Any = None, Y: Any = None) -> None:
    width = model.get_ref("listener").maybe_get_dim("nO")
    if width is None:
        raise SkillSpanError("A skillspan_tagger needs a `transformer` component before it.")
    model.get_ref("output").initialize(X=model.ops.alloc2f(1, width))
    model.set_param("crf", model.ops.alloc2f(*WEIGHTS_SHAPE))


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Any], Callable]:
    if not any(len(doc) for doc in docs):
        return [model.ops.alloc2f(0, TAG_COUNT) for _ in docs], lambda _: docs
    # Left alone, the listener would supply zeros and the tagger would find nothing.
    listens = not is_train and any(isinstance(node, TransformerListener) for node in model.walk())
    if listens and any(len(doc) and doc._.trf_data is None for doc in docs):
        raise SkillSpanError("The taggers got no encoder output. Enable the `transformer` pipe.")
    emissions, backprop = model.layers[0](docs, is_train)
    return [scores.reshape(-1, TAG_COUNT) for scores in emissions], backprop


def crf_loss(
    emissions: Sequence[Floats],
    tags: Sequence[list[int]],
    readings: Sequence[Reading],
    weights: Floats,
) -> tuple[float, list[Floats], Floats]:
    """The negative log-likelihood per word, and its gradients for `emissions` and `weights`.

    emissions: a `(words, 3)` array for each reading. Each sentence is a chain of its own.
    """
    lengths = [length for reading in readings for length in reading.lengths]
    if not lengths:
        return 0.0, [np.zeros_like(rows) for rows in emissions], np.zeros_like(weights)
    scores = torch.tensor(np.concatenate(emissions), requires_grad=True)
    constrained = torch.tensor(weights + CONSTRAINTS, requires_grad=True)
    gold = torch.tensor([tag for doc_tags in tags for tag in doc_tags])
    columns = (scores, gold, torch.ones(len(gold), dtype=torch.bool))
    log_likelihood = torch.func.functional_call(
        CRF(TAG_COUNT),
        {
            "transitions": constrained[:START],
            "start_transitions": constrained[START],
            "end_transitions": constrained[END],
        },
        tuple(pad_sequence(list(column.split(lengths))) for column in columns),
    )
    loss = -log_likelihood / len(gold)
    d_scores, d_weights = torch.autograd.grad(loss, [scores, constrained])
    d_emissions = d_scores.split([len(rows) for rows in emissions])
    return loss.item(), [gradient.numpy() for gradient in d_emissions], d_weights.numpy()
