"""`spacy project run smoke`, and its wheels in an environment that has never seen the checkout."""

import os
import shutil
import subprocess
import sysconfig
import venv
import zipfile
from importlib.metadata import distribution
from pathlib import Path

import pytest
from packaging.requirements import Requirement

PROJECT = (
    "configs corpus/sample scripts spacy_skillspan project.yml pyproject.toml setup.py "
    "README.md LICENSE"
)
OFFLINE = {"PATH": os.environ["PATH"], "HF_HUB_OFFLINE": "1", "PIP_NO_INDEX": "1"}


def run(*command, cwd):
    result = subprocess.run(
        list(map(str, command)), cwd=cwd, env=OFFLINE, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def environment(folder, requirement):
    """A new venv with links to just the declared dependencies, so that nothing is downloaded."""
    venv.create(folder)
    site = Path(sysconfig.get_path("purelib", vars={"base": folder}))
    pending, seen = [Requirement(requirement), Requirement("pip")], set()
    while pending:
        wanted = pending.pop()
        package = distribution(wanted.name)
        for extra in {"", *wanted.extras} - {e for name, e in seen if name == package.name}:
            seen.add((package.name, extra))
            needs = map(Requirement, package.requires or [])
            pending += [r for r in needs if not r.marker or r.marker.evaluate({"extra": extra})]
        if package.name != "spacy-skillspan":
            for top in {file.parts[0] for file in package.files} - {"..", "__pycache__"}:
                if not (site / top).exists():
                    (site / top).symlink_to(package.locate_file(top))
    return folder / "bin" / "python"


@pytest.fixture(scope="module")
def project(root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    for name in PROJECT.split():
        (shutil.copytree if (root / name).is_dir() else shutil.copy)(root / name, folder / name)
    python = environment(tmp_path_factory.mktemp("builder"), "spacy-skillspan[train]")
    run(python, "-m", "pip", "install", "--no-build-isolation", ".", cwd=folder)
    printed = run(python, "-m", "spacy", "project", "run", "smoke", cwd=folder)
    assert "KNOWLEDGE" in printed.rpartition("encoder: training/smoke/encoder")[2]
    return folder


def test_both_wheels_work_outside_the_checkout(project, tmp_path):
    python = environment(tmp_path / "venv", "spacy-skillspan[train]")
    run(python, "-m", "pip", "install", *(project / "packages").glob("*.whl"), cwd=tmp_path)
    test = project / "corpus/smoke/test.spacy"
    printed = run(python, "-m", "spacy", "evaluate", "en_skillspan_smoke", test, cwd=tmp_path)
    assert all(name in printed for name in ("SPAN F", "SKILL", "KNOWLEDGE"))
    with zipfile.ZipFile(next((project / "packages").glob("en_*.whl"))) as wheel:
        (metadata,) = (
            wheel.read(name).decode() for name in wheel.namelist() if name.endswith("METADATA")
        )
        assert [name for name in wheel.namelist() if name.endswith(".py")] == [
            "en_skillspan_smoke/__init__.py"
        ]
    assert "pytorch-crf" in metadata and "`training/smoke/encoder`" in metadata


def test_the_library_wheel_extracts_without_torch(project, tmp_path, root):
    python = environment(tmp_path / "venv", "spacy-skillspan")
    (wheel,) = (project / "packages").glob("spacy_skillspan*.whl")
    assert sum(file.file_size for file in zipfile.ZipFile(wheel).infolist()) < 50_000_000
    run(python, "-m", "pip", "install", wheel, cwd=tmp_path)
    program = (
        "import importlib.util, spacy; assert not importlib.util.find_spec('torch');"
        "nlp = spacy.blank('en'); nlp.add_pipe('skillspan');"
        "print(list(nlp('You know Python.').spans['knowledge']))"
    )
    assert run(python, "-c", program, cwd=tmp_path) == "[Python]\n"
    command = python.with_name("skillspan")
    run(command, "extract", root / "examples/postings.csv", "-o", "skills.html", cwd=tmp_path)
    assert "Kubernetes</mark>" in (tmp_path / "skills.html").read_text()
    with pytest.raises(AssertionError, match=r'pip install "\.\[serve\]"'):
        run(command, "serve", cwd=tmp_path)
