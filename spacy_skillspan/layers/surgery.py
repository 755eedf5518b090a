"""Changing the shape of a pretrained encoder before it is trained."""

from collections.abc import Sequence
from typing import Any

import torch

from ..errors import SkillSpanError
from ..tagging.windows import _CASES

CASE_WEIGHTS = "embeddings.token_type_embeddings.weight"


def add_case_embedding(transformer: Any) -> None:
    """Gives each kind of capitalisation a token type, which a tagger has no other use for.

    All start as the first type, so the encoder's output is unchanged until it is trained.
    """
    if CASE_WEIGHTS not in dict(transformer.named_parameters()):
        raise SkillSpanError(
            f"A {transformer.config.model_type} encoder has no token types, which "
            "`case_embedding` needs. Set it to false."
        )
    if transformer.config.type_vocab_size != len(_CASES):
        first = transformer.get_parameter(CASE_WEIGHTS).detach()[:1]
        transformer.embeddings.token_type_embeddings = torch.nn.Embedding.from_pretrained(
            first.repeat(len(_CASES), 1), freeze=False
        )
        transformer.config.type_vocab_size = len(_CASES)


def keep_layers(transformer: Any, kept: Sequence[int]) -> None:
    layers = getattr(getattr(transformer, "encoder", None), "layer", ())
    if not kept or not set(kept) <= set(range(len(layers))):
        raise SkillSpanError(
            f"`layers` is {list(kept)}, but this encoder has {len(layers)} BERT-style layers to "
            "choose from, counted from 0."
        )
    transformer.encoder.layer = torch.nn.ModuleList(layers[number] for number in kept)
    transformer.config.num_hidden_layers = len(kept)
