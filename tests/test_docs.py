import inspect
import os
import pkgutil
import re
import shlex
import tomllib
from pathlib import Path

import pytest
from weasel.util import load_project_config, parse_config_overrides

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"```python\n(.*?)```(?:\n\n```text\n(.*?)```)?", re.S)
EXAMPLES = [example for page in PAGES for example in EXAMPLE.findall(page.read_text())]
PROJECT_RUNS = [
    line
    for page in PAGES
    for line in re.findall(r"spacy project run \S+ \. ([^`\n]+)", page.read_text())
]


@pytest.mark.parametrize("code, shown", EXAMPLES, ids=range(len(EXAMPLES)))
def test_python_examples_print_what_the_page_shows(code, shown, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    exec(code, {})
    printed = capsys.readouterr().out
    assert printed and shown in ("", printed)


def test_the_reference_has_every_registered_name_and_setting():
    page = (ROOT / "docs" / "reference.md").read_text()
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for name, target in (pair for g in project["entry-points"].values() for pair in g.items()):
        settings = set(inspect.signature(pkgutil.resolve_name(target)).parameters) - {"nlp"}
        for word in (name.removeprefix("spacy_skillspan."), *settings):
            assert f"`{word}`" in page, name


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("line", PROJECT_RUNS, ids=range(len(PROJECT_RUNS)))
def test_project_variables_reach_a_command(line, monkeypatch):
    monkeypatch.setenv("SKILLSPAN_EXTRA_DATA", "data")
    arguments = shlex.split(os.path.expandvars(line))  # as a shell would
    values = arguments[1::2]
    project = load_project_config(ROOT, overrides=parse_config_overrides(arguments))
    assert set(project["vars"]) == set(load_project_config(ROOT)["vars"])
    scripts = " ".join(step for command in project["commands"] for step in command["script"])
    assert [value for value in values if value not in scripts] == []


def test_the_all_extra_has_every_other():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"][
        "optional-dependencies"
    ]
    others = {
        need for name, needs in extras.items() if name not in ("all", "dev") for need in needs
    }
    assert set(extras["all"]) == others
