"""A run that the first release started, which read no second column and added no items."""

import json
import shutil

import pytest

from spacy_skillspan import SkillSpanError
from spacy_skillspan.io.files import digest
from spacy_skillspan.io.writers.journal import Journal


@pytest.fixture
def stopped(root, tmp_path, monkeypatch):
    """The release's own journal, as if its second posting had had requirements too."""
    release = root / "tests" / "releases" / "0.1.0"
    folder = shutil.copytree(release / "stopped.csv.partial", tmp_path / "out.jsonl.partial")
    table = (
        (release / "postings.csv").read_text("utf-8").replace("description", "description,skills")
    )
    (tmp_path / "postings.csv").write_text(table.replace('parking."', 'parking.",Go'), "utf-8")
    settings = json.loads((folder / "settings.json").read_text())
    settings["input"][0] = digest([tmp_path / "postings.csv"])
    (folder / "settings.json").write_text(json.dumps(settings))
    # A score that no model gives shows which spans were kept.
    records = (folder / "records").read_bytes().replace(b"0.5645", b"0.0001")
    (folder / "records").write_bytes(records.replace(b"0.5077", b"0.0001"))
    monkeypatch.chdir(tmp_path)
    return folder, ["extract", "postings.csv", "--workers", 1, "--model", release / "exported"]


def read(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def test_it_ends_as_a_new_run_does_even_if_it_is_stopped_again(cli, stopped, tmp_path, monkeypatch):
    _, command = stopped

    def interrupt(journal, record):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Journal, "add", interrupt)
        assert cli(*command, "-o", "out.jsonl", "--resume").exit_code == 130
    assert "earlier release" in cli(*command, "-o", "out.jsonl", "--resume").stderr
    cli(*command, "-o", "new.jsonl")
    resumed, new = read(tmp_path / "out.jsonl"), read(tmp_path / "new.jsonl")
    assert resumed[1:] == new[1:] and resumed[1]["text"].endswith("Skills:\nGo")
    kept = resumed[0]["spans"][0]
    assert kept["score"] == 0.0001 and kept | {"score": 0} == new[0]["spans"][0] | {"score": 0}


def test_a_run_of_the_first_bundled_model_goes_on_and_names_both_models(cli, stopped, tmp_path):
    folder, command = stopped
    settings = json.loads((folder / "settings.json").read_text())
    settings["model"] = "8a90d2c208dbf3e803d46e8fc70ef3f64216709f11519b49b2d8d370a65ab517"
    (folder / "settings.json").write_text(json.dumps(settings))
    records = [record | {"model": "en_skillspan_sm-0.1.0"} for record in read(folder / "records")]
    (folder / "records").write_text("".join(json.dumps(record) + "\n" for record in records))
    said = cli(*command[:-2], "-o", "out.jsonl", "--resume").stderr
    assert "tagged by en_skillspan_sm-0.1.0, and the rest" in said
    kept, *others = read(tmp_path / "out.jsonl")
    assert (kept["model"], kept["spans"][0]["score"]) == ("en_skillspan_sm-0.1.0", 0.0001)
    assert [record["model"] for record in others] == ["en_skillspan_sm-0.2.0"] * 2


def test_with_another_model_it_is_refused_and_left_as_it_was(cli, stopped):
    folder, command = stopped
    before = {name: (folder / name).read_bytes() for name in ("records", "settings.json")}
    with pytest.raises(SkillSpanError, match="model changed. An earlier release.*finish it with"):
        cli(*command[:-2], "-o", "out.jsonl", "--resume")
    assert before == {name: (folder / name).read_bytes() for name in before}
