import gc
import multiprocessing
import pickle
import shutil

import pytest
import spacy

import spacy_skillspan
from spacy_skillspan.linking.linker import Linker

TEXT = "You have experience with Python and Docker."


def links(nlp):
    return [span.kb_id_ for span in nlp(TEXT).spans["knowledge"]]


@pytest.fixture(scope="module")
def linked(taxonomy, tmp_path_factory):
    """A pipeline whose index and overrides are gone from the disk."""
    folder = tmp_path_factory.mktemp("linked")
    index = shutil.copytree(taxonomy, folder / "index")
    (folder / "o.csv").write_text("action,wording,target\nlink,Docker,09\n")
    nlp = spacy_skillspan.load(taxonomy=index, top_k=2, threads=1, overrides=folder / "o.csv")
    shutil.rmtree(folder)
    return nlp


def test_the_pipe_sets_kb_ids_and_one_entry_per_span(linked):
    group = linked(TEXT).spans["knowledge"]
    assert [span.kb_id_ for span in group] == ["01", "09"]
    assert {len(values) for values in group.attrs.values()} == {2}
    assert len(group.attrs["candidates"][0]) == 2
    assert [items[0]["uri"] for items in group.attrs["items"]] == ["01", "09"]
    assert [category["label"] for category in group.attrs["categories"]] == [
        "Software",
        "Logistics",
    ]


def test_linking_twice_or_without_the_items_pipe_changes_nothing(linked):
    text = "You will prepare budgets. " + TEXT
    expected = [dict(group.attrs) for group in linked(text).spans.values()]
    again = linked.get_pipe("skillspan_linker")(linked(text))
    for doc in (again, linked(text, disable=["skillspan_items"])):
        assert [group.attrs for group in doc.spans.values()] == expected


def test_a_saved_pipeline_holds_its_index(cli, linked, tmp_path):
    linked.to_disk(tmp_path / "saved")
    assert links(spacy.load(tmp_path / "saved")) == ["01", "09"]
    (tmp_path / "a.txt").write_text(TEXT)
    cli("extract", tmp_path / "a.txt", "--model", tmp_path / "saved", "-o", tmp_path / "a.csv")
    table = (tmp_path / "a.csv").read_text()
    assert "concept_label" in table and "concept_category" in table and "Logistics" in table


def test_bytes_and_pickles_hold_the_index(linked):
    restored = spacy.util.load_model_from_config(linked.config).from_bytes(linked.to_bytes())
    assert links(restored) == links(pickle.loads(pickle.dumps(linked))) == ["01", "09"]


def test_a_relative_path_survives_a_change_of_folder(taxonomy, tmp_path, monkeypatch):
    monkeypatch.chdir(taxonomy.parent)
    nlp = spacy_skillspan.load(threads=1)
    nlp.add_pipe("skillspan_linker", config={"taxonomy": taxonomy.name})
    monkeypatch.chdir(tmp_path)
    nlp.to_disk("saved")
    saved = spacy.load("saved")
    monkeypatch.chdir(tmp_path.parent)
    assert links(nlp) == links(saved) == ["01", ""]


def test_spawned_workers_link_and_their_groups_outlive_the_docs(linked, monkeypatch):
    monkeypatch.setattr("spacy.language.mp", multiprocessing.get_context("spawn"))
    groups = [doc.spans["knowledge"] for doc in linked.pipe([TEXT] * 2, n_process=2, batch_size=1)]
    gc.collect()
    for group in groups:
        assert [(span.text, span.kb_id_) for span in group] == [("Python", "01"), ("Docker", "09")]
        assert group.attrs == linked(TEXT).spans["knowledge"].attrs


def test_a_postings_items_get_the_same_links_together_as_alone(linked):
    doc = linked("You will prepare budgets and mentor new colleagues. " + TEXT)
    together = linked.get_pipe("skillspan_linker").linker
    alone = Linker(together.index, together.finder)
    assert sum(map(len, doc.spans.values())) > 2
    for name, group in doc.spans.items():
        expected = [alone.link(span.text, name, top_k=2)["candidates"] for span in group]
        assert group.attrs["candidates"] == expected
