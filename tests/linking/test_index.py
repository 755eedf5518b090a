import json
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
import srsly

import spacy_skillspan
from spacy_skillspan import SkillSpanError
from spacy_skillspan.linking.embedder import fetch_embedder
from spacy_skillspan.linking.index import INDEX_FORMAT, load_index

RELEASE = Path(__file__).parent.parent / "releases/0.1.0"
FILES = sorted(path.name for path in (RELEASE / "index").iterdir())


@pytest.fixture
def index(tmp_path):
    return shutil.copytree(RELEASE / "index", tmp_path / "index")


def test_an_index_records_its_making(taxonomy):
    about = srsly.read_json(taxonomy / "index.json")
    assert (about["encoder"], about["sources"]) == ("Xenova/all-MiniLM-L6-v2", ["taxonomy.csv"])


def test_a_wrong_folder_and_a_later_format_are_refused(index, tmp_path):
    with pytest.raises(SkillSpanError, match="skillspan index"):
        spacy_skillspan.load(taxonomy=tmp_path)
    srsly.write_json(index / "index.json", {"format": INDEX_FORMAT + 1})
    with pytest.raises(SkillSpanError, match="Upgrade"):
        load_index(index, threads=1)


@pytest.mark.parametrize("damage", ["missing", "empty", "halved", "other"])
@pytest.mark.parametrize("name", FILES)
def test_a_damaged_index_gets_one_line(index, name, damage):
    content = (index / name).read_bytes()
    (index / name).unlink()
    if damage != "missing":
        changed = {"empty": b"", "halved": content[: len(content) // 2], "other": b"[1]\n"}
        (index / name).write_bytes(changed[damage])
    with pytest.raises(SkillSpanError, match=rf"^[^\n]* is damaged \(.*{name}.*again\.$"):
        load_index(index, threads=1)


def test_arrays_of_another_index_are_damage(index):
    shutil.copy(index / "concept_vectors.npy", index / "name_vectors.npy")
    with pytest.raises(SkillSpanError, match="does not match"):
        load_index(index, threads=1)


def test_an_index_replaces_an_index_but_never_a_model(cli, root, index, tmp_path):
    model = shutil.copytree(RELEASE / "exported/skillspan", tmp_path / "skillspan")
    before = {path: path.read_bytes() for path in model.iterdir()}
    source = root / "examples/taxonomy.csv"
    with pytest.raises(SkillSpanError, match="not an index"):
        cli("index", source, "-o", model)
    assert {path: path.read_bytes() for path in model.iterdir()} == before
    cli("index", source, "-o", index)
    assert load_index(index, threads=1).about["format"] == INDEX_FORMAT


def test_an_old_index_of_several_sources_keeps_what_the_user_added(index, tmp_path):
    concepts = list(srsly.read_jsonl(index / "concepts.jsonl"))
    concepts[2]["uri"] = "http://data.europa.eu/esco/skill/1"
    srsly.write_jsonl(index / "concepts.jsonl", concepts)
    assert load_index(index, threads=1).concepts[2].trusted_names == []
    about = srsly.read_json(index / "index.json") | {"sources": ["esco.zip", "ours.csv"]}
    (index / "index.json").write_text(json.dumps(about))
    load_index(index, threads=1).save(tmp_path / "saved")
    assert "Google Sheets" in load_index(tmp_path / "saved", threads=1).concepts[2].trusted_names


@pytest.mark.parametrize("status", [404, 503])
def test_another_graph_is_taken_only_after_a_definite_no(monkeypatch, status):
    def download(name, file):
        if file == "onnx/model_quantized.onnx":
            error = OSError(f"Status {status}")
            error.response = SimpleNamespace(status_code=status)
            raise error
        return RELEASE / "index" / ("encoder.onnx" if file.endswith("onnx") else file)

    monkeypatch.setattr("huggingface_hub.hf_hub_download", download)
    said = []
    if status == 404:
        assert fetch_embedder("someone/encoder", 1, said.append).embed("SQL").any()
        assert "onnx/model.onnx is used" in said[0]
    else:
        with pytest.raises(SkillSpanError, match="503.*Try again"):
            fetch_embedder("someone/encoder", 1, said.append)
