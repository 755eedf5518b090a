"""On the whole of ESCO. Indexing it takes minutes, so SKILLSPAN_ESCO_INDEX may name an index."""

import os
from pathlib import Path

import pytest
import srsly

from spacy_skillspan.items.counting import ItemFinder
from spacy_skillspan.linking.index import load_index
from spacy_skillspan.linking.linker import Linker
from spacy_skillspan.linking.names import exact_key
from spacy_skillspan.linking.precedents import esco_positions, labelled_phrases

DATA = Path(__file__).parent.parent / "data"
CASES, HARD_CASES = (list(srsly.read_jsonl(DATA / f"{n}.jsonl")) for n in ("links", "hard-links"))


@pytest.fixture(scope="module")
def linker(cli, tmp_path_factory):
    if not (index := os.environ.get("SKILLSPAN_ESCO_INDEX")):
        if not (data := os.environ.get("SKILLSPAN_EXTRA_DATA")):
            pytest.skip("needs the ESCO download")
        index = tmp_path_factory.mktemp("esco") / "index"
        cli("index", *Path(data).glob("esco*/*.zip"), "-o", index)
    linker = Linker(load_index(Path(index), threads=1))
    assert len(linker.index.concepts) > 13_000
    return linker


def missed(linker, cases):
    labels = ((linker.link(case["phrase"])["concept"] or {}).get("label") for case in cases)
    pairs = zip(cases, labels, strict=True)
    return [(case["phrase"], label) for case, label in pairs if label not in case["accept"]]


def test_no_case_is_among_the_labelled_phrases():
    finder = ItemFinder()
    items = [item for case in CASES + HARD_CASES for item in finder.of_phrase(case["phrase"])]
    labelled = {exact_key(name) for name, *_ in labelled_phrases()}
    assert labelled & {exact_key(item["name"]) for item in items} == set()


def test_the_cases(linker):
    assert missed(linker, CASES) == []
    assert len(wrong := missed(linker, HARD_CASES)) <= 0.2 * len(HARD_CASES), wrong


@pytest.mark.parametrize("phrase", ["real estate", "software development", "quality control"])
def test_a_close_concept_that_would_misname_a_phrase_is_only_a_candidate(linker, phrase):
    found = linker.link(phrase)
    assert found["concept"] is None and found["candidates"]


def test_every_labelled_answer_is_one_concept(linker):
    positions = esco_positions(linker.index)
    assert len(positions) == len(linker.index.concepts)
    words = {word for *_, answers in labelled_phrases() for word in answers.split()}
    assert words - set(positions) == {"none", "vague"}


@pytest.mark.parametrize(
    ("phrase", "label"),
    [
        ("Python", "information and communication technologies (icts)"),
        ("Kubernetes", "information and communication technologies (icts)"),
        ("Bachelor's degree", None),
        ("perform other duties", None),
    ],
)
def test_categories(linker, phrase, label):
    assert (linker.link(phrase)["category"] or {}).get("label") == label
