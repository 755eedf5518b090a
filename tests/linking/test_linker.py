import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_skillspan import SkillSpanError
from spacy_skillspan.items.counting import ItemFinder
from spacy_skillspan.items.overrides import Overrides
from spacy_skillspan.linking.benchmark import (
    Annotation,
    category_scores,
    link_scores,
    r_precision,
)
from spacy_skillspan.linking.index import build_index, load_index
from spacy_skillspan.linking.linker import Linker
from spacy_skillspan.linking.names import loose_key
from spacy_skillspan.linking.taxonomy import Concept

ESCO = "http://data.europa.eu/esco/skill/"


@pytest.fixture(scope="module")
def linker(taxonomy):
    return Linker(load_index(taxonomy, threads=1))


@pytest.fixture
def linker_of(linker):
    def make(*concepts):
        embedder = linker.index.embedder
        return Linker(build_index(list(concepts), embedder, encoder="", sources=[], workers=1))

    return make


def uri_of(linker, phrase, field="concept"):
    return (linker.link(phrase)[field] or {}).get("uri")


@pytest.mark.parametrize(
    ("phrase", "uri"),
    [
        ("python", "01"),
        ("Python (essential)", "01"),
        ("Excel", "03"),
        ("MS Excel", "03"),
        ("advanced spreadsheets", "03"),
        ("preparing budgets", "07"),
        ("mentoring colleagues", "06"),
        ("an eye for detail", "08"),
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
    assert uri_of(linker, phrase) == uri


def test_a_paraphrase_is_linked_only_above_the_threshold_and_a_tool_only_to_itself(linker):
    assert linker.link("prepare monthly budgets", threshold=0.3)["concept"]["uri"] == "07"
    assert linker.link("prepare monthly budgets", threshold=0.999)["concept"] is None
    assert linker.link("Docker", threshold=0)["concept"] is None


def test_each_item_is_linked_and_a_tool_keeps_its_name(linker):
    result = linker.link("Excel/Python/Docker")
    assert [tuple(item.values()) for item in result["items"]] == [
        ("Microsoft Excel", "tool", "03"),
        ("Python", "tool", "01"),
        ("Docker", "tool", None),
    ]
    assert {link["uri"] for link in result["candidates"][:2]} == {"01", "03"}
    assert linker.link("preparing budgets")["items"] == [
        {"name": "prepare budgets", "kind": "concept", "uri": "07"}
    ]


def test_a_phrase_does_not_take_the_concept_of_a_name_inside_it(linker):
    result = linker.link("recruit German engineers who know Python", "skill")
    assert result["concept"] is None and "01" in [item["uri"] for item in result["items"]]


@given(st.text(max_size=30) | st.sampled_from(["budget", "SQL reports", "docks", "coach"]))
def test_scores_are_probabilities(linker, phrase):
    result = linker.link(phrase, top_k=30)
    scores = [link["score"] for link in result["candidates"]]
    assert all(0 <= score <= 1 for score in scores)
    assert sum(scores) <= len(result["items"]) + 0.002
    assert result["concept"] in (None, *result["candidates"][:1])
    json.dumps(result, allow_nan=False)


def test_every_name_of_a_users_table_links_to_its_own_concept(linker_of):
    names = ["Python", "Python scripting", "SQL databases", "R/Python", "written communication"]
    names += ["writing", "Go", "lead a team", "team leadership", "BSc Nursing", "Zorblax 9"]
    linker = linker_of(*(Concept(name, name, [f"our {n}th"]) for n, name in enumerate(names)))
    assert [uri_of(linker, name.upper()) for name in names] == names
    assert uri_of(linker, "our 4th") == names[4]
    assert linker.link("Zorblax 9")["concept"]["score"] == 1


def test_a_variant_of_a_users_name_links_unless_it_only_looks_like_one(linker_of):
    labels = ["leadership principles", "lead others", "negotiations", "securities"]
    linker = linker_of(*(Concept(label, label) for label in labels))
    phrases = ["good leadership principle", "leading others", "negotiation", "security"]
    assert [uri_of(linker, phrase) for phrase in phrases] == [*labels[:3], None]


@pytest.mark.parametrize("phrase", ["cooperate with colleagues", "cooperating with a colleague"])
@pytest.mark.parametrize("order", [1, -1])
def test_a_users_label_beats_the_same_alias_of_another_concept(linker_of, phrase, order):
    concepts = [
        Concept("alias", "liaise", aliases=["cooperate with colleagues"]),
        Concept("label", "cooperate with colleagues", aliases=["weld pipes", "bake bread"]),
    ]
    assert uri_of(linker_of(*concepts[::order]), phrase) == "label"


def test_an_alias_of_esco_is_only_evidence_unless_the_user_added_it(linker_of):
    vision = Concept(ESCO + "1", "computer vision", ["Keras"], "knowledge")
    assert uri_of(linker_of(vision), "Keras") is None
    vision.added_aliases = ["Keras"]
    assert uri_of(linker_of(vision), "Keras") == vision.uri


@pytest.mark.parametrize(
    ("phrase", "label"),
    [
        ("SQL", "Software"),
        ("Docker", "Software"),
        ("budget forecasts", "Finance"),
        ("Master's degree", None),
        ("", None),
    ],
)
def test_categories_come_from_the_parent_column_with_or_without_a_link(linker, phrase, label):
    assert (linker.link(phrase)["category"] or {}).get("label") == label


def test_a_parent_may_be_a_concept_and_without_parents_there_is_no_category(linker_of):
    crafts, baking = Concept("1", "crafts"), Concept("3", "baking", parent="crafts")
    linker = linker_of(crafts, Concept("2", "welding", parent="1"), baking)
    assert {uri_of(linker, name, "category") for name in ("crafts", "welding", "baking")} == {"1"}
    assert linker_of(crafts).link("crafts")["category"] is None


def test_overrides_decide_links_and_names(linker):
    rules = [
        ("link", "Docker", "Dock Operations"),
        ("link", "number crunching", "05"),
        ("unlink", "SQL"),
        ("rename", "Python", "Snake"),
        ("rename", "bookkeeping", "Books"),
        ("block", "German"),
    ]
    ours = Linker(linker.index, ItemFinder(Overrides(rules)))
    phrases = ["Docker", "number crunching", "SQL", "python", "bookkeeping", "German"]
    assert [uri_of(ours, phrase) for phrase in phrases] == ["09", "05", None, "01", "05", None]
    names = [[item["name"] for item in ours.link(phrase)["items"]] for phrase in phrases]
    assert names == [["Docker"], ["Books"], ["SQL"], ["Snake"], ["Books"], []]
    assert ours.link("Docker")["category"]["label"] == "Logistics"
    with pytest.raises(SkillSpanError, match="'juggling', which is not in the taxonomy"):
        Linker(linker.index, ItemFinder(Overrides([("link", "SQL", "juggling")])))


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


def test_the_link_command(cli, taxonomy):
    printed = cli("link", "--taxonomy", taxonomy, "--json", input="SQL\r\n\r\nDocker\r\n").stdout
    first, second = map(json.loads, printed.splitlines())
    assert first["concept"] == {"uri": "02", "label": "SQL", "score": 1.0}
    assert first["items"] == [{"name": "SQL", "kind": "tool", "uri": "02"}]
    assert first["category"] == {"uri": "category:Software", "label": "Software", "score": 1.0}
    assert (second["phrase"], second["concept"], len(second["candidates"])) == ("Docker", None, 3)
    printed = cli("link", "--taxonomy", taxonomy, "SQL", "Docker").stdout
    assert printed == "SQL\tSQL\t1.00\t02\nDocker\t(no link)\n"


def test_the_link_command_needs_no_taxonomy(cli, tmp_path):
    assert cli("link", "R/Python").stdout == "R/Python\tR | Python\n"
    Path(rules := tmp_path / "o.csv").write_text("action,wording,target\nrename,SQL,Queries\n")
    assert json.loads(cli("link", "--json", "--overrides", rules, "sql").stdout) == {
        "phrase": "sql",
        "items": [{"name": "Queries", "kind": "tool", "uri": None}],
    }
    for arguments, message in [
        (["--sentences", "a"], "--taxonomy"),
        (["--model", "m", "a"], "--sentences"),
        (["a" * 100_001], "limit of 100,000"),
    ]:
        with pytest.raises(SkillSpanError, match=message):
            cli("link", *arguments)


def test_the_link_command_ranks_a_sentences_concepts(cli, taxonomy):
    sentence = "You will prepare budgets, and you have experience with SQL."
    options = ["--taxonomy", taxonomy, "--sentences", "--top-k", 2]
    result = json.loads(cli("link", *options, "--json", sentence).stdout)
    assert {link["uri"] for link in result["candidates"]} == {"02", "07"}
    assert len(cli("link", *options, sentence).stdout.splitlines()) == 2


def test_benchmark_scores(linker, linker_of):
    rows = [
        Annotation("s", "SQL", "SQL"),
        Annotation("s", "German", None),
        Annotation("s", "Master's degree", "other"),
    ]
    assert link_scores(linker, rows, 0.9) == (0.5, 0.5)
    assert r_precision(linker, rows, lambda sentence: [("SQL", "knowledge")]) == 0.5
    assert r_precision(linker, rows, lambda sentence: [], spans_only=True) == 0
    grouped = linker_of(Concept("1", "SQL", parent="data", parent_uri="d"))
    assert category_scores(grouped, rows) == (1, 0.5)
