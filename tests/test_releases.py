"""What programs and files of a release rely on. Each release wrote its own folder in releases/."""

import inspect
import json
import pickle
import runpy
import shutil
import tomllib
from importlib import import_module
from operator import attrgetter
from pathlib import Path

import pytest
import spacy
import srsly
import typer
from spacy.tokens import DocBin

import spacy_skillspan
from spacy_skillspan import read_postings

RELEASE = Path(__file__).parent / "releases" / "0.1.0"
INTERFACE, ANSWERS = (srsly.read_json(RELEASE / f"{n}.json") for n in ("interface", "answers"))


def flags_of(command):
    return {flag for option in command.params for flag in option.opts + option.secondary_opts}


@pytest.mark.parametrize("module", INTERFACE["modules"])
def test_every_name_imports_from_its_old_path_and_takes_its_old_arguments(module):
    imported = import_module(module)
    for name, arguments in INTERFACE["modules"][module].items():
        found = attrgetter(name)(imported)
        if arguments is None:
            continue
        signature = inspect.signature(found)
        old = {word.strip("*="): word.endswith("=") for word in arguments.split()}
        assert set(old) <= set(signature.parameters), name
        positional = [p.name for p in signature.parameters.values() if p.kind < p.VAR_POSITIONAL]
        kept = [argument for argument in old if argument in positional]
        assert positional[: len(kept)] == kept, name
        for p in signature.parameters.values():
            is_optional = p.default is not p.empty or p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
            assert is_optional or old.get(p.name) is False, f"{name} now requires {p.name}"


def test_an_old_path_gives_the_same_module_so_old_pickles_load():
    from spacy_skillspan import crf
    from spacy_skillspan.tagging.crf import Crf

    assert crf.Crf is Crf and crf.__spec__.name == "spacy_skillspan.tagging.crf"
    assert pickle.loads(b"cspacy_skillspan.crf\nCrf\n.") is Crf
    with pytest.raises(ImportError):
        from spacy_skillspan.pipeline.groups import nothing  # noqa: F401


def test_commands_and_scripts_keep_their_flags(root):
    from spacy_skillspan.cli.main import app

    commands = typer.main.get_command(app).commands
    for name, flags in INTERFACE["flags"].items():
        assert set(flags) <= flags_of(commands[name]), name
    for name, flags in INTERFACE["scripts"].items():
        script = typer.Typer()
        script.command()(runpy.run_path(str(root / "scripts" / name))["main"])
        assert set(flags) <= flags_of(typer.main.get_command(script)), name


def test_routes_registry_names_extras_and_project_commands_remain(root):
    from spacy_skillspan.service.app import create_app
    from spacy_skillspan.service.schemas import Limits

    routes = create_app(Limits(1, 1, 1)).routes
    assert set(INTERFACE["routes"]) <= {f"{m} {r.path}" for r in routes for m in r.methods}
    package = tomllib.loads((root / "pyproject.toml").read_text())["project"]
    for group, names in INTERFACE["registries"].items():
        for name in names:
            module, function = package["entry-points"][group][name].split(":")
            assert callable(getattr(import_module(module), function))
    assert set(INTERFACE["extras"]) <= set(package["optional-dependencies"])
    project = srsly.read_yaml(root / "project.yml")
    commands = {*project["workflows"], *(command["name"] for command in project["commands"])}
    assert set(INTERFACE["project_commands"]) <= commands
    assert set(INTERFACE["project_variables"]) <= set(project["vars"])
    assert set(INTERFACE["configs"]) <= {path.name for path in (root / "configs").iterdir()}


@pytest.mark.parametrize("load", [spacy.load, spacy_skillspan.load])
@pytest.mark.parametrize("pipeline", ["trained", "exported"])
def test_old_pipelines_give_the_same_spans(pipeline, load):
    nlp = load(RELEASE / pipeline)
    for doc, expected in zip(nlp.pipe(ANSWERS["texts"]), ANSWERS[pipeline], strict=True):
        groups = [doc.spans["skill"], doc.spans["knowledge"]]
        found = [[s.label_, s.start_char, s.end_char] for group in groups for s in group]
        assert found == [span[:3] for span in expected]
        scores = [score for group in groups for score in group.attrs["scores"]]
        assert scores == pytest.approx([span[3] for span in expected], abs=0.01)


def test_an_old_index_keeps_its_links(cli):
    printed = cli("link", "--taxonomy", RELEASE / "index", "--json", *ANSWERS["links"]).stdout
    links = {row["phrase"]: row["concept"] for row in map(json.loads, printed.splitlines())}
    for phrase, uri in ANSWERS["links"].items():
        assert uri is None or links[phrase]["uri"] == uri
    assert links["Docker"] is None


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "xlsx", "parquet"])
def test_old_results_give_a_report_with_the_old_columns(cli, tmp_path, suffix):
    options = ["--by", "sector", "--date", "date", "-o", tmp_path / "r.html"]
    assert "Counted 3 postings" in cli("report", RELEASE / f"results.{suffix}", *options).stderr
    for table, columns in ANSWERS["report_columns"].items():
        header = (tmp_path / f"r-{table}.csv").read_text("utf-8-sig").splitlines()[0]
        assert header.split(",")[: len(columns)] == columns
    assert "Python" in (tmp_path / "r-demand.csv").read_text()


def test_new_results_start_with_the_old_columns_and_keep_the_old_fields(cli, tmp_path):
    options = ["--taxonomy", RELEASE / "index", "--keep", "sector", "--keep", "date"]
    for name in ("results.csv", "results.jsonl"):
        cli("extract", RELEASE / "postings.csv", *options, "-o", tmp_path / name)
    old, new = ((f / "results.csv").read_text().splitlines()[0] for f in (RELEASE, tmp_path))
    assert f"{new},".startswith(f"{old},")
    old, new = (next(iter(srsly.read_jsonl(f / "results.jsonl"))) for f in (RELEASE, tmp_path))
    assert set(old) <= set(new) and set(old["spans"][0]) <= set(new["spans"][0])


@pytest.mark.parametrize("name", ["corpus.spacy", "results.spacy", "results.jsonl", "labels.jsonl"])
def test_old_corpora_and_labels_convert_with_every_span(cli, tmp_path, name):
    def spans(path):
        if path.suffix == ".jsonl":
            rows = (span for row in srsly.read_jsonl(path) for span in row["spans"])
            return sorted((span["label"], span["text"]) for span in rows)
        docs = list(DocBin().from_disk(path).get_docs(spacy.blank("en").vocab))
        return sorted((s.label_, s.text) for d in docs for g in d.spans.values() for s in g)

    cli("convert", RELEASE / name, "-o", tmp_path / "new.spacy")
    assert spans(tmp_path / "new.spacy") == spans(RELEASE / name) != []


def test_an_old_unfinished_run_resumes(cli, tmp_path, monkeypatch):
    shutil.copytree(RELEASE / "stopped.csv.partial", tmp_path / "stopped.csv.partial")
    shutil.copy(RELEASE / "postings.csv", tmp_path)
    monkeypatch.chdir(tmp_path)
    options = ["--model", RELEASE / "exported", "--resume", "-o", "stopped.csv"]
    assert "Resuming after 2 of 3" in cli("extract", "postings.csv", *options).stderr
    ids = {row.id for row in read_postings("stopped.csv", text_columns=["context"])}
    assert ids == {"001", "002", "003"}


def test_an_old_study_run_still_counts_as_done(root, tmp_path, monkeypatch):
    from spacy_skillspan.study.grid import Grid
    from spacy_skillspan.study.plan import read_plan

    monkeypatch.chdir(shutil.copytree(RELEASE / "study", tmp_path / "study"))
    shutil.copytree(root / "configs", "configs")
    for split in ("train", "dev", "test"):
        Path("corpus").mkdir(exist_ok=True)
        shutil.copy(RELEASE / "corpus.spacy", f"corpus/{split}.spacy")
    ((_, spans),) = Grid(read_plan(Path("plan.yml")), Path("corpus"), Path()).predictions()
    assert spans == srsly.read_json("tiny-multi-0.json")["spans"]
