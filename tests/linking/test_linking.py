import json
import os
import shutil
from pathlib import Path

import pytest
import spacy
import srsly

import spacy_skillspan
from spacy_skillspan.linking.benchmark import Annotation, link_scores, r_precision
from spacy_skillspan.linking.embedder import fetch_embedder
from spacy_skillspan.linking.index import build_index, load_index
from spacy_skillspan.linking.linker import Linker
from spacy_skillspan.linking.names import loose_key
from spacy_skillspan.linking.taxonomy import read_taxonomy


def read(*sources, label_column=None):
    return read_taxonomy(sources, label_column=label_column, encoding="utf-8", notify=print)


@pytest.fixture(scope="module")
def linker(taxonomy):
    return Linker(load_index(taxonomy, threads=1))


@pytest.mark.parametrize(
    ("phrase", "uri"),
    [
        ("python", "01"),
        ("Excel", "03"),
        ("MS Excel", "03"),
        ("advanced spreadsheets", "03"),
        ("preparing budgets", "07"),
        ("C#", "10"),
        (r"C\+\+", "11"),
        ("C", None),
        ("Docker", None),
        ("Docker operations", None),
        ("", None),
        ("🚀 \ud83d", None),
    ],
)
def test_links(linker, phrase, uri):
    concept = linker.link(phrase)["concept"]
    assert (concept and concept["uri"]) == uri


def test_a_paraphrase_is_linked_only_above_the_threshold_and_an_unknown_name_never(linker):
    assert linker.link("prepare monthly budgets", threshold=0.75)["concept"]["uri"] == "07"
    assert linker.link("prepare monthly budgets", threshold=0.9)["concept"] is None
    assert linker.link("Docker operations", threshold=0)["concept"] is None


@pytest.mark.parametrize(
    ("phrase", "other", "is_same"),
    [
        ("good knowledge of SQL", "SQL skills", True),
        ("experience using Git", "Git", True),
        ("knowledge management", "management", False),
        ("Visual Basic", "visual", False),
    ],
)
def test_a_level_is_dropped_unless_it_is_part_of_the_name(phrase, other, is_same):
    assert (loose_key(phrase) == loose_key(other)) == is_same


@pytest.mark.parametrize(("others", "is_linked"), [(3, True), (30, False)])
def test_a_word_of_many_labels_is_no_alias_of_an_unlike_one(linker, tmp_path, others, is_linked):
    rows = ["label,aliases", "think creatively,design", *(f"design {n}," for n in range(others))]
    (tmp_path / "a.csv").write_text("\n".join(rows))
    index = build_index(
        read(tmp_path / "a.csv"), linker.index.embedder, encoder="", sources=[], workers=1
    )
    assert bool(Linker(index).link("design")["concept"]) == is_linked


@pytest.mark.skipif("SKILLSPAN_EXTRA_DATA" not in os.environ, reason="needs the ESCO download")
def test_the_link_cases_on_esco(root):
    """On the concepts that are spelt like a case: all of ESCO takes minutes."""
    cases = list(srsly.read_jsonl(root / "tests/data/links.jsonl"))
    starts = {word[:4].lower() for case in cases for word in case["phrase"].split() if word != "ms"}
    starts -= {"mana", "skil", "proj", "comm"}
    accepted = {label for case in cases for label in case["accept"]}
    concepts = [
        concept
        for concept in read(*Path(os.environ["SKILLSPAN_EXTRA_DATA"]).glob("esco/*.zip"))
        if concept.label in accepted or any(w[:4] in starts for w in concept.label.lower().split())
    ]
    assert "dock operations" in [concept.label for concept in concepts]
    embedder = fetch_embedder("Xenova/all-MiniLM-L6-v2", threads=1)
    linker = Linker(build_index(concepts, embedder, encoder="", sources=[], workers=2))
    for case in cases:
        concept = linker.link(case["phrase"])["concept"]
        assert (concept and concept["label"]) in case["accept"], case


def test_the_pipe_sets_kb_ids_keeps_scores_and_is_saved_with_its_index(taxonomy, tmp_path):
    index = shutil.copytree(taxonomy, tmp_path / "index")
    spacy_skillspan.load(taxonomy=index, top_k=2).to_disk(tmp_path / "pipeline")
    shutil.rmtree(index)
    group = spacy.load(tmp_path / "pipeline")("You know Python and Docker.").spans["knowledge"]
    assert [span.kb_id_ for span in group] == ["01", ""]
    assert len(group.attrs["scores"]) == len(group.attrs["candidates"][1]) == 2


def test_the_link_command(cli, taxonomy):
    lines = cli(
        "link", "--taxonomy", taxonomy, "--json", input="SQL\r\n\r\nDocker\r\n"
    ).stdout.splitlines()
    first, second = map(json.loads, lines)
    assert first["concept"] == {"uri": "02", "label": "SQL", "score": 1.0}
    assert (second["phrase"], second["concept"], len(second["candidates"])) == ("Docker", None, 3)


def test_benchmark_scores(linker):
    rows = [
        Annotation("s", "SQL", "SQL"),
        Annotation("s", "German", None),
        Annotation("s", "zzz", "other"),
    ]
    assert link_scores(linker, rows, 0.9) == (0.5, 0.5)
    assert r_precision(linker, rows, lambda sentence: [("SQL", "knowledge")]) == 0.5


def test_a_saved_pipeline_with_a_linker_fills_the_concept_columns(cli, taxonomy, tmp_path):
    spacy_skillspan.load(taxonomy=taxonomy).to_disk(tmp_path / "linked")
    (tmp_path / "a.txt").write_text("Experience with SQL.")
    cli("extract", tmp_path / "a.txt", "--model", tmp_path / "linked", "-o", tmp_path / "a.csv")
    assert "concept_label" in (tmp_path / "a.csv").read_text()
