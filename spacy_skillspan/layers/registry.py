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
    case_embedding: bool = False,
    layers: list[int] | None = None,
) -> Model:
    """The model of a `transformer` component that reads a Doc in windows of wordpieces.

    name: a Hugging Face model's name or folder.
    window: the most wordpieces in a window.
    passes: how often a prediction covers the text, each time with other window edges.
    frozen_layers: the embeddings and this many of the lowest layers are not trained. With -1,
        everything is.
    transformer_config: changes to the Hugging Face model's own config.
    layer_decay: each layer learns at this share of the rate of the one above it.
    single_sentences: whether each sentence is read alone, as in the paper.
    case_embedding: whether to tell an uncased encoder how each word is capitalised.
    layers: the pretrained layers to keep, counted from 0. Default: all of them.
    """
    with needs_extra("train"):
        from .encoder import EncoderShim, build_encoder
    shim = EncoderShim(
        window=window,
        passes=passes,
        single_sentences=single_sentences,
        frozen_layers=frozen_layers,
        layer_decay=layer_decay,
        case_embedding=case_embedding,
        layers=layers,
    )
    return build_encoder(name, shim, transformer_config or {})


@registry.architectures("spacy_skillspan.CrfTagger.v1")
def make_tagger_model(upstream: str = "*") -> Model:
    """A tagger's model that listens to a `transformer`. Only this kind can be exported.

    upstream: the transformer's name in the pipeline, or "*" for the only one.
    """
    with needs_extra("train"):
        from .crf_head import build_tagger
    return build_tagger(upstream)


@registry.architectures("spacy_skillspan.CrfTagger.v2")
def make_tok2vec_tagger_model(tok2vec: Model) -> Model:
    """A tagger's model on any layer that gives each token a vector.

    tok2vec: for example spacy.HashEmbedCNN.v2, or a listener to a shared `tok2vec` component.
    """
    with needs_extra("train"):
        from .crf_head import _build_on
    return _build_on(tok2vec)
