"""Building wheels without the network."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import srsly
from spacy.cli.package import package

from .. import __version__
from ..errors import SkillSpanError
from ..io.replacing import replacing_file
from .card import model_card

# spaCy would pin our library to one minor release, and it does not notice pytorch-crf.
_LIBRARY = f"spacy-skillspan>={__version__}"
_TORCH_STACK = ["pytorch-crf>=0.7.2", "spacy-transformers>=2.0.3,<2.1"]
_LIBRARY_FILES = ("pyproject.toml", "setup.py", "README.md", "LICENSE")


def build_pipeline_wheel(
    model: Path, output: Path, release: dict[str, Any], metrics: dict[str, Any]
) -> Path:
    meta = {**srsly.read_json(model / "meta.json"), **release}
    meta["requirements"] = [_LIBRARY, *([] if "skillspan" in meta["pipeline"] else _TORCH_STACK)]
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        srsly.write_json(folder / "meta.json", meta)
        package(model, folder, meta_path=folder / "meta.json", create_sdist=False, silent=True)
        source = folder / f"en_{meta['name']}-{meta['version']}"
        for readme in source.rglob("README.md"):
            readme.write_text(model_card(meta, metrics), encoding="utf-8")
        return _build(source, output)


def build_library_wheel(root: Path, output: Path) -> Path:
    """Skipped when the wheel is newer than every source file."""
    sources = [path for path in (root / "spacy_skillspan").rglob("*") if path.is_file()]
    sources = [path for path in sources if path.suffix != ".pyc"]
    sources += [root / name for name in _LIBRARY_FILES]
    wheel = output / f"spacy_skillspan-{__version__}-py3-none-any.whl"
    if wheel.exists() and wheel.stat().st_mtime > max(path.stat().st_mtime for path in sources):
        return wheel
    # From a copy, as setuptools would carry deleted files over from an old build folder.
    with tempfile.TemporaryDirectory() as temporary:
        for path in sources:
            copy = Path(temporary) / path.relative_to(root)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
        return _build(Path(temporary), output)


def _build(source: Path, output: Path) -> Path:
    command = [sys.executable, "-m", "build", "--wheel", "--no-isolation", str(source)]
    result = subprocess.run(command, capture_output=True, text=True)
    if result.returncode:
        raise SkillSpanError(f"Building the wheel failed:\n{result.stdout}{result.stderr}")
    (wheel,) = (source / "dist").glob("*.whl")
    with replacing_file(output / wheel.name) as draft:
        shutil.move(wheel, draft)
    return output / wheel.name
