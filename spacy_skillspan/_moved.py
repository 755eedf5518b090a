"""Keeps the import paths of earlier releases working."""

import sys
from collections.abc import Callable
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_PACKAGE = "spacy_skillspan."

# An old module and its new name, or "module:name" and the module that now holds the name.
MOVED = {
    "bio": "tagging.bio",
    "crf": "tagging.crf",
    "highlight": "text.highlight",
    "io.columns": "io.readers.columns",
    "io.journal": "io.writers.journal",
    "io.json_rows": "io.readers.json_rows",
    "io.pages": "io.writers.pages",
    "io.postings": "io.readers.postings",
    "io.results": "io.writers.results",
    "io.span_table": "io.writers.span_table",
    "io.tables": "io.readers.tables",
    "labels.reading": "labels.importing",
    "labels.review": "evaluation.review",
    "markup": "text.markup",
    "onnx_model": "tagging.onnx_model",
    "onnx_session": "tagging.onnx_session",
    "reading": "text.reading",
    "scoring": "evaluation.scoring",
    "sentences": "text.sentences",
    "tokens": "text.tokens",
    "training.card": "release.card",
    "training.crf_head": "layers.crf_head",
    "training.encoder": "layers.encoder",
    "training.evaluation": "evaluation.pipelines",
    "training.export": "release.export",
    "training.pretrained": "layers.pretrained",
    "training.synthetic": "training.distillation.synthetic",
    "training.teacher": "training.distillation.teacher",
    "training.tiny": "layers.tiny",
    "training.transfer_set": "training.distillation.transfer_set",
    "training.wheels": "release.wheels",
    "windows": "tagging.windows",
    "pipeline.groups:offsets": "evaluation.docs",
    "pipeline.groups:score_examples": "evaluation.docs",
    "pipeline.groups:span_rows": "evaluation.docs",
    "training.registry:make_encoder": "layers.registry",
    "training.registry:make_tagger_model": "layers.registry",
}


class _MovedModules:
    """An import hook, by which an old module name gives the very same module as the new one."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        is_moved = name.startswith(_PACKAGE) and name.removeprefix(_PACKAGE) in MOVED
        return ModuleSpec(name, self) if is_moved else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        new_name = MOVED[module.__name__.removeprefix(_PACKAGE)]
        sys.modules[module.__name__] = import_module(_PACKAGE + new_name)


def install() -> None:
    sys.meta_path.insert(0, _MovedModules())


def moved_names(module: str) -> Callable[[str], Any]:
    """A `__getattr__` for a module that some of its names have left."""

    def find(name: str) -> Any:
        if home := MOVED.get(f"{module.removeprefix(_PACKAGE)}:{name}"):
            return getattr(import_module(_PACKAGE + home), name)
        raise AttributeError(f"module {module!r} has no attribute {name!r}")

    return find
