"""A tiny encoder with random weights, for running the project with no network."""

import string
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, AutoModel, BertTokenizer, RobertaTokenizer

_SPECIAL_TOKENS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]


def make_tiny_encoder(words: Iterable[str], folder: Path, architecture: str = "bert") -> None:
    """`architecture` is a transformers model type, such as bert, roberta or longformer."""
    tokenizer = (_byte_pairs if architecture == "roberta" else _wordpieces)(list(words))
    tokenizer.save_pretrained(folder)
    config = AutoConfig.for_model(
        architecture,
        vocab_size=len(tokenizer),
        pad_token_id=tokenizer.pad_token_id,
        hidden_size=64,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=128,
        max_position_embeddings=516,
        attention_window=32,
    )
    torch.manual_seed(0)
    AutoModel.from_config(config).save_pretrained(folder)


def _wordpieces(words: list[str]) -> Any:
    characters = string.ascii_lowercase + string.digits + string.punctuation
    pieces = {*characters, *(f"##{c}" for c in characters), *(word.lower() for word in words)}
    return BertTokenizer(vocab={p: i for i, p in enumerate(_SPECIAL_TOKENS + sorted(pieces))})


def _byte_pairs(words: list[str]) -> Any:
    """As in RoBERTa, the space before a word is part of its first piece."""
    return RobertaTokenizer().train_new_from_iterator([" ".join(words)], 2000, show_progress=False)
