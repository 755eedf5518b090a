"""Pretrained encoders: which one to use, and how to read its tokenizer."""

from typing import Any

from transformers import AutoConfig, AutoTokenizer

from ..errors import SkillSpanError
from ..hub import is_definite_no

DEFAULT_ENCODER = "jjzha/jobbert-base-cased"
FALLBACK_ENCODER = "google-bert/bert-base-cased"


def require_encoder(name: str) -> None:
    try:
        AutoConfig.from_pretrained(name)
    except (OSError, ValueError) as error:
        raise SkillSpanError(
            f"The encoder {name!r} cannot be loaded ({str(error).splitlines()[0]}) "
            "Check the name and the network, or give a folder that holds the model."
        ) from error


def tokenizer_settings(name: str) -> dict[str, Any]:
    """A checkpoint without tokenizer_config.json is lower-cased even if its vocabulary is cased."""
    tokenizer = AutoTokenizer.from_pretrained(name)
    is_cased = "The" in tokenizer.get_vocab()
    return {"do_lower_case": False} if is_cased and tokenizer.tokenize("The") == ["the"] else {}


def load_tokenizer(name: str) -> Any:
    return AutoTokenizer.from_pretrained(name, **tokenizer_settings(name))


def tokenizer_json(name: str) -> str:
    return str(load_tokenizer(name).backend_tokenizer.to_str())


def choose_encoder(configured: str, requested: str | None) -> str:
    """Only the default encoder has a stand-in, and only when it definitely cannot be had."""
    name = requested or configured
    try:
        require_encoder(name)
    except SkillSpanError as error:
        if requested or name != DEFAULT_ENCODER or not is_definite_no(error):
            raise
        require_encoder(FALLBACK_ENCODER)
        return FALLBACK_ENCODER
    return name
