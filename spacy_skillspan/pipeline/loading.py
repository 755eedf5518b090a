"""Loading the bundled pipeline, or any other, by name or from a folder."""

from collections.abc import Iterator
from contextlib import contextmanager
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
from .items import SpanItems
from .linker import SpanLinker


def locate(model: str | Path | None) -> Path:
    """The folder that holds a pipeline's config and weights."""
    if model is None:
        return BUNDLED_PIPELINE
    for bundled in BUNDLED_PIPELINE.parent.iterdir():
        if model == bundled.name:
            return bundled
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
    with _loading(locate(model)) as folder:
        meta = load_meta(folder / "meta.json")
        return f"{meta['lang']}_{meta['name']}-{meta['version']}"


def load(
    model: str | Path | None = None,
    *,
    taxonomy: str | Path | None = None,
    top_k: int = 3,
    threads: int = 0,
    overrides: str | Path | None = None,
) -> Language:
    """Load a pipeline: by default the bundled `en_skillspan_sm`, which needs no torch.

    model: the faster `en_skillspan_xs`, an installed pipeline's name, or a pipeline's folder.
    taxonomy: an index folder from `skillspan index`, to link the spans.
    top_k: how many candidate concepts to keep for each span.
    threads: the CPU threads for the encoder; 0 is one per available core.
    overrides: a table of your own additions and corrections to items and links.
    """
    with _loading(locate(model)) as folder:
        saved = load_config(folder / "config.cfg")
        factory_of = {n: saved["components"][n].get("factory") for n in saved["nlp"]["pipeline"]}
    settings: dict[str, Any] = {
        f"components.{name}.threads": threads
        for name, factory in factory_of.items()
        if factory == "skillspan"
    }
    # The later components, and every output, read the groups under their own names.
    settings |= {
        f"components.{name}.spans_key": None
        for name in factory_of
        if saved["components"][name].get("spans_key") and factory_of[name] == "skillspan_tagger"
    }
    if "transformer" in factory_of.values():
        with needs_extra("train"):
            import_module("spacy_transformers")
    if not settings and "skillspan_tagger" not in factory_of.values():
        raise SkillSpanError(
            f"{model} has no skill tagger. Add one with nlp.add_pipe('skillspan') and save it."
        )
    with _loading(folder):
        nlp = spacy.load(folder, config=settings)
        for name, pipe in nlp.pipeline:
            if factory_of[name] == "skillspan":
                pipe(nlp.make_doc("Python"))  # the graph is opened only by its first use
    if "skillspan_tagger" in factory_of.values():
        set_torch_threads(threads)
    if taxonomy is not None:
        config = {"taxonomy": str(taxonomy), "top_k": top_k, "threads": threads}
        _put(nlp, "skillspan_linker", config)
    if overrides is not None or not _names_of(nlp, "skillspan_items"):
        _put(nlp, "skillspan_items", {"overrides": overrides and str(overrides)})
    if not _names_of(nlp, "skillspan_context"):
        _put(nlp, "skillspan_context", {})
    for _, pipe in nlp.pipeline:  # so that a wrong file fails now, and not on the first posting
        if isinstance(pipe, SpanItems | SpanLinker):
            pipe.initialize(list, nlp=nlp)
    return nlp


@contextmanager
def _loading(folder: Path) -> Iterator[Path]:
    try:
        yield folder
    except (SkillSpanError, MemoryError):
        raise
    except Exception as error:  # ONNX Runtime and the tokenizer raise no narrower kind
        cause = " ".join(str(error).split())[:300] or type(error).__name__
        raise SkillSpanError(
            f"Cannot load the model in {folder} ({cause}). If it is damaged or incomplete, "
            "install or copy it again."
        ) from error


def _names_of(nlp: Language, factory: str) -> list[str]:
    return [name for name in nlp.component_names if nlp.get_pipe_meta(name).factory == factory]


def _put(nlp: Language, factory: str, config: dict[str, Any]) -> None:
    """Add a pipe in place of any of its kind. The linker stays last, as it links the items."""
    for name in _names_of(nlp, factory):
        nlp.remove_pipe(name)
    nlp.add_pipe(
        factory, config=config, before=next(iter(_names_of(nlp, "skillspan_linker")), None)
    )
