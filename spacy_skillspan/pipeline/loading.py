"""Loading the bundled pipeline, or any other, by name or from a folder."""

from importlib import import_module
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.util import get_package_path, is_package, load_config, load_meta

from ..cores import set_torch_threads
from ..errors import SkillSpanError, needs_extra
from ..tagging.onnx_model import BUNDLED_PIPELINE
from . import factories  # noqa: F401  (registers them where entry points are not installed)


def locate(model: str | Path | None) -> Path:
    """The folder that holds a pipeline's config and weights."""
    if model is None or model == BUNDLED_PIPELINE.name:
        return BUNDLED_PIPELINE
    if (Path(model) / "config.cfg").is_file() and (Path(model) / "meta.json").is_file():
        return Path(model)
    if isinstance(model, str) and model.isidentifier() and is_package(model):
        package = get_package_path(model)
        for config in package.glob(f"{model}-*/config.cfg"):
            return config.parent
    raise SkillSpanError(
        f"{str(model)!r} is neither an installed pipeline nor a pipeline's folder. "
        "Install its wheel, or leave the model out to use the bundled one."
    )


def describe(model: str | Path | None) -> str:
    meta = load_meta(locate(model) / "meta.json")
    return f"{meta['lang']}_{meta['name']}-{meta['version']}"


def load(
    model: str | Path | None = None,
    *,
    taxonomy: str | Path | None = None,
    top_k: int = 3,
    threads: int = 0,
) -> Language:
    """Load a pipeline: by default the bundled `en_skillspan_sm`, which needs no torch.

    model: an installed pipeline's name, or a pipeline's folder.
    taxonomy: an index folder from `skillspan index`, to link the spans.
    top_k: how many candidate concepts to keep for each span.
    threads: the CPU threads for the encoder; 0 is one a core.
    """
    folder = locate(model)
    components = load_config(folder / "config.cfg")["components"]
    factory_of = {name: component.get("factory") for name, component in components.items()}
    overrides: dict[str, Any] = {
        f"components.{name}.threads": threads
        for name, factory in factory_of.items()
        if factory == "skillspan"
    }
    if "transformer" in factory_of.values():
        with needs_extra("train"):
            import_module("spacy_transformers")
    if not overrides and "skillspan_tagger" not in factory_of.values():
        raise SkillSpanError(
            f"{model} has no skill tagger. Add one with nlp.add_pipe('skillspan') and save it."
        )
    nlp = spacy.load(folder, config=overrides)
    if "skillspan_tagger" in factory_of.values():
        set_torch_threads(threads)
    if taxonomy is not None:
        if "skillspan_linker" in nlp.pipe_names:
            nlp.remove_pipe("skillspan_linker")
        config = {"taxonomy": str(taxonomy), "top_k": top_k, "threads": threads}
        nlp.add_pipe("skillspan_linker", config=config).initialize(list, nlp=nlp)  # type: ignore
    return nlp
