from collections import Counter, defaultdict
from pathlib import Path

import pytest
import srsly
from hypothesis import given
from hypothesis import strategies as st

from spacy_skillspan.items.counting import ItemFinder
from spacy_skillspan.items.names import bundled_spellings, keys_of

CASES = list(srsly.read_jsonl(Path(__file__).parent.parent / "data" / "items.jsonl"))
finder = ItemFinder()


def names(marked):
    """The items of the span in [brackets] (knowledge) or in {braces} (a skill)."""
    label, opener, closer = ("SKILL", *"{}") if "{" in marked else ("KNOWLEDGE", *"[]")
    span = (marked.index(opener), marked.index(closer) - 1, label)
    (items,) = finder.of_sentence(marked.replace(opener, "").replace(closer, ""), [span])
    return [item["name"] for item in items if item["kind"] != "phrase"]


@pytest.mark.parametrize("case", CASES, ids=range(len(CASES)))
def test_the_cases(nlp, case):
    groups = nlp(case["text"]).spans.values()
    found = {item["name"] for g in groups for items in g.attrs["items"] for item in items}
    named = {w: finder.of_phrase(w)[0]["name"] for w in case["has"] + case["lacks"]}
    assert {wording for wording, name in named.items() if name in found} == set(case["has"])


@pytest.mark.parametrize(
    "marked, expected",
    [
        ("You know [Java/Go].", ["Java", "Go"]),
        ("You {go the extra mile}.", []),
        ("You {react to incidents}.", []),
        ("You {build React apps}.", ["React"]),
        ("A [Head Chef] background", []),
        ("Word, Excel and [Access]", ["Microsoft Access"]),
        ("Linux and [application system access]", []),
        ("You {polish floors}.", []),
        ("Fluent [Polish]", ["Polish"]),
        ("[HTML5] and more", ["HTML"]),
        ("[PowerBI]", ["Microsoft Power BI"]),
        ("[HCPCS] codes", []),
        ("The fundamentals of [engineering design]", []),
        ("[MS Word/ExcelHeavy] lifting", ["Microsoft Word", "Microsoft Excel"]),
        ("[JavaScriptAJAX]", ["JavaScript", "Ajax"]),
        ("[NoSQL]", ["NoSQL"]),
        ("Fluent in a [non-English language]", []),
        ("SQL and [WR&R]", []),
        ("[Python & R]", ["Python", "R"]),
        ("An [Associate’s degree in purchasing]", ["associate degree"]),
        ("An [Associates Degree]", ["associate degree"]),
        ("A [Bachelor degree in Finance]", ["bachelor's degree"]),
        ("A [Masters of Science]", ["master's degree"]),
        ("You are a [master in sales].", []),
        ("A [Bachelor's (BA) degree] in law", ["bachelor's degree"]),
        ("A [Juris Doctor (JD) degree]", ["law degree"]),
        ("An [MBA degree in Finance]", ["MBA"]),
        ("A Bachelor’s degree in [Accounting]", ["bachelor's degree"]),
        ("A degree in a [technical field]", ["college degree"]),
        ("Bachelor's or Master's degree in [law]", ["bachelor's degree", "master's degree"]),
        ("A BSc, MSc, or PhD in [physics]", ["bachelor's degree", "master's degree", "doctorate"]),
        ("A PhD and experience in [physics]", []),
        ("A PhD or [teaching experience]", []),
        ("We pay for a PhD in {running trials}", []),
        ("An [MBA or degree in Finance]", ["MBA", "college degree"]),
        ("Welding to [AWS D1.1 standards]", []),
    ],
)
def test_a_name_counts_only_where_it_is_used_as_one(marked, expected):
    assert names(marked) == expected


@pytest.mark.parametrize(
    "wordings",
    [
        ["Master's degree", "Master’s Degree", "masters degree", "MASTERS DEGREE"],
        ["organising events", "organize events", "Organizes an event"],
        ["excellent stock control", "knowledge of stock control", "Stock-control skills"],
        ["colour theory", "color theory"],
    ],
)
def test_wordings_of_one_thing_merge(wordings):
    assert len({str(finder.of_phrase(wording)) for wording in wordings}) == 1


def test_a_verb_with_an_object_is_not_the_topic_of_its_name():
    (item,) = finder.of_phrase("Drive the development of technology", "SKILL")
    assert item["name"].startswith("drive development")


def test_an_acronym_is_no_plural_of_a_shorter_one():
    assert finder.of_phrase("selling SaaS deals", "SKILL")[-1]["name"].startswith("sell SaaS deal")


@given(st.text("aB1 /,.+#'-\n(é") | st.text(max_size=20))
def test_any_span_with_a_letter_has_items_and_none_twice(text):
    items = [item["name"] for item in finder.of_phrase(f"{text} x", "KNOWLEDGE")]
    assert items and all(items) and len(set(items)) == len(items)


def test_the_vocabulary_is_large_and_no_spelling_has_two_meanings():
    kinds = Counter(kind for _, kind in {(s.name, s.kind) for s in bundled_spellings()})
    assert kinds["tool"] >= 1500 and kinds["credential"] >= 300 and kinds["language"] >= 100
    meanings = defaultdict(set)
    for spelling in bundled_spellings():
        meanings[keys_of(spelling.text), spelling.kind == "phrase"].add(spelling.name)
    assert [found for found in meanings.values() if len(found) > 1] == []


def test_a_degree_with_its_own_span_is_not_given_to_its_subject():
    found = finder.of_sentence("A PhD in physics", [(2, 5, "KNOWLEDGE"), (9, 16, "KNOWLEDGE")])
    assert [[item["name"] for item in items] for items in found] == [["doctorate"], ["physics"]]


@pytest.mark.parametrize("degree", ["Degree", "Bachelor's degree", "Master's", "MBA degree"])
def test_the_subject_of_a_degree_is_an_item_too(degree):
    items = finder.of_phrase(f"{degree} in Acupuncture", "KNOWLEDGE")
    assert [item["kind"] for item in items] == ["credential", "phrase"]
    assert items[1]["name"] == "acupuncture"
