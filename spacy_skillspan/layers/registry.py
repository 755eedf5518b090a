"""The architectures that configs name. spaCy may import this where torch is missing."""

from typing import Any

from spacy.util import registry
from thinc.api import Model

from ..errors import needs_extra


@registry.architectures("spacy_skillspan.WindowedTransformer.v1")
def make_encoder(
    name: str,
    window: int = 160,
    passes: int = 1,
    frozen_layers: int = 0,
    transformer_config: dict[str, Any] | None = None,
    layer_decay: float = 1.0,
    single_sentences: bool = False,
) -> Model:
    with needs_extra("train"):
        from .encoder import EncoderShim, build_encoder
    shim = EncoderShim(
        window=window,
        passes=passes,
        single_sentences=single_sentences,
        frozen_layers=frozen_layers,
        layer_decay=layer_decay,
    )
    return build_encoder(name, shim, transformer_config or {})


@registry.architectures("spacy_skillspan.CrfTagger.v1")
def make_tagger_model(upstream: str = "*") -> Model:
    with needs_extra("train"):
        from .crf_head import build_tagger
    return build_tagger(upstream)
