import ast
from importlib.util import resolve_name

import pytest

from spacy_skillspan import MissingExtraError
from spacy_skillspan.errors import needs_extra

LEVELS = [
    "errors records bio progress cores",
    "crf windows tokens sentences reading markup scoring highlight",
    "io corpus linking onnx_session onnx_model",
    "pipeline",
    "training study labels",
    "extraction",
    "report service spark cli",
]
LEVEL = {name: level for level, names in enumerate(LEVELS) for name in names.split()}
TORCH = {"torch", "torchcrf", "transformers", "spacy_transformers"}


def test_imports_point_up_and_only_training_uses_torch(root):
    for path in (root / "spacy_skillspan").rglob("*.py"):
        parts = path.relative_to(root).with_suffix("").parts
        if parts[1].startswith("__"):
            continue
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                name = resolve_name("." * node.level + (node.module or ""), ".".join(parts[:-1]))
                package, _, module = name.partition(".")
                if package == "spacy_skillspan" and module:
                    assert LEVEL[module.split(".")[0]] <= LEVEL[parts[1]], f"{path}: {name}"
                assert package not in TORCH or LEVEL[parts[1]] == LEVEL["training"], path


def test_a_missing_extra_gives_the_install_command():
    with pytest.raises(MissingExtraError, match=r'pip install "\.\[train\]"'), needs_extra("train"):
        import no_such_module  # noqa: F401
