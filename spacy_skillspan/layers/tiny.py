"""A tiny encoder with random weights, for running the project with no network."""

import string
from collections.abc import Iterable
from pathlib import Path

import torch
from transformers import AutoConfig, AutoModel, BertTokenizer

_SPECIAL_TOKENS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]


def make_tiny_encoder(words: Iterable[str], folder: Path, architecture: str = "bert") -> None:
    """`architecture` is a transformers model type, such as bert, roberta or longformer."""
    characters = string.ascii_lowercase + string.digits + string.punctuation
    pieces = {*characters, *(f"##{c}" for c in characters), *(word.lower() for word in words)}
    vocabulary = {piece: index for index, piece in enumerate(_SPECIAL_TOKENS + sorted(pieces))}
    BertTokenizer(vocab=vocabulary).save_pretrained(folder)
    config = AutoConfig.for_model(
        architecture,
        vocab_size=len(vocabulary),
        pad_token_id=0,
        hidden_size=64,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=128,
        max_position_embeddings=516,
        attention_window=32,
    )
    torch.manual_seed(0)
    AutoModel.from_config(config).save_pretrained(folder)
