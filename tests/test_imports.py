import ast
from importlib.util import resolve_name

import pytest

from spacy_skillspan import MissingExtraError
from spacy_skillspan.errors import needs_extra

# A module may import its own level and those above it, as in docs/architecture.md.
LEVELS = [
    "_moved errors records progress cores hub",
    "text",
    "tagging io",
    "corpus items context",
    "linking evaluation",
    "pipeline",
    "layers",
    "training release extraction",
    "labels study report service spark cli",
]
LEVEL = {name: level for level, names in enumerate(LEVELS) for name in names.split()}
TORCH = {"torch", "torchcrf", "transformers", "spacy_transformers"}
MAY_USE_TORCH = {"layers", "training", "release"}


def faults(source, module):
    """The imports of a module that point down the table, or bring in torch."""
    package, folder = module.rpartition(".")[0], module.split(".")[1]
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            names += [f"{base}.{alias.name}" for alias in node.names]
    for name in names:
        first, second, *_ = *name.split("."), ""
        if first in TORCH and folder not in MAY_USE_TORCH:
            yield name
        if first == "spacy_skillspan" and LEVEL.get(second, 0) > LEVEL[folder]:
            yield name


def test_imports_point_up_and_torch_stays_in_its_folders(root):
    for path in (root / "spacy_skillspan").rglob("*.py"):
        parts = path.relative_to(root).with_suffix("").parts
        if not parts[1].startswith("__"):
            assert not list(faults(path.read_text(encoding="utf-8"), ".".join(parts))), path


@pytest.mark.parametrize(
    "line",
    [
        "import torch",
        "import torch.nn as nn",
        "from transformers import AutoModel",
        "import spacy_skillspan.cli.main",
        "from .. import cli",
        "from ..pipeline.loading import load",
    ],
)
def test_every_form_of_import_is_checked(line):
    assert list(faults(line, "spacy_skillspan.text.tokens"))


def test_a_missing_extra_gives_the_install_command():
    with pytest.raises(MissingExtraError, match=r'pip install "\.\[train\]"'), needs_extra("train"):
        import no_such_module  # noqa: F401
