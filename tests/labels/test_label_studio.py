import json

import pytest

from spacy_skillspan import SkillSpanError

TEXT = "🚀 Know SQL, and plan\nbudgets."
SQL = {"start": 7, "end": 10, "text": "SQL", "labels": ["Knowledge"]}
PLAN = {"start": 16, "end": 28, "text": "plan\\nbudgets", "labels": ["Skill"]}
BOTH = (["plan\nbudgets"], ["SQL"])
DATA = {"title": "Analyst", "body": TEXT, "about": "A firm that makes very many things. " * 3}


def annotation(*values, by=1, **more):
    others = [{"type": "relation"}, {"type": "choices", "value": {"choices": ["Good"]}}]
    results = [{"type": "labels", "to_name": "text", "value": value} for value in values]
    return {"completed_by": by, "result": results + others, **more}


@pytest.mark.parametrize("name", ["label-studio-export.json", "label-studio-min-export.json"])
def test_both_exports(read, odd, name):
    assert read(odd / name) == [([], ["SQL"])]
    assert read.docs[0].text == "You know SQL and will mentor new staff."


@pytest.mark.parametrize(
    "row",
    [
        {"id": 1, "data": DATA, "annotations": [annotation(SQL, PLAN)]},
        {"id": 1, "data": DATA, "completions": [annotation(SQL, PLAN)]},
        {"id": 1, "data": DATA, "annotations": [annotation(SQL), annotation(SQL, PLAN)]},
        {"task": {"id": 1, "data": DATA}, **annotation(SQL, PLAN)},
        {"id": 1, **DATA, "knows": [SQL], "does": [PLAN], "annotator": 1},
    ],
)
def test_the_labelled_field_is_found_under_any_name(read, save, row):
    assert read(save("a.json", [[row]])) == [BOTH] and not read.said


def test_tasks_that_nobody_did_are_left_out_and_an_empty_annotation_counts(read, save):
    tasks = [
        {"data": {"text": TEXT}, "annotations": [annotation(SQL, PLAN)]},
        {"data": {"text": "Hello."}, "annotations": [annotation()]},
        {"data": {"text": TEXT}, "annotations": [], "predictions": [annotation(SQL)]},
        {"data": {"text": TEXT}, "annotations": [annotation(was_cancelled=True)]},
        {"id": 5, "text": "Goodbye.", "annotator": 1, "annotation_id": 9},
        {"id": 6, "text": TEXT, "annotator": "", "annotation_id": ""},
    ]
    assert read(save("a.json", [tasks])) == [BOTH, ([], []), ([], [])]
    assert "2 postings left out, as nobody annotated it" in read.said and "skipped" in read.said


def test_one_export_holds_every_annotator(cli, read, save):
    annotations = [annotation(SQL, PLAN, by=by) for by in (1, {"email": "bo@example.org"})]
    export = save("a.json", [[{"data": DATA, "annotations": annotations}]])
    assert read(export) == [BOTH]
    first = json.loads(cli("agreement", export, "--json").stdout.splitlines()[0])
    assert first["cohen"] == [
        {"annotators": ["annotator 1", "annotator bo@example.org"], "kappa": 1}
    ]


@pytest.mark.parametrize(
    ("data", "annotations", "cause"),
    [
        ({"text": "/data/upload/1/a.txt"}, [annotation(SQL)], "lacks the text"),
        ({"size": 1}, [annotation(SQL)], "lacks the text"),
        (
            DATA,
            [annotation({"start": "/p[1]", "startOffset": 0, "hypertextlabels": []})],
            "as HTML",
        ),
        (DATA, [annotation(SQL | {"labels": []})], r"\(none\)"),
        (DATA, [annotation(SQL | {"end": None})], "is no span"),
        (DATA, [17], "in full"),
    ],
)
def test_what_cannot_be_read_is_named(read, save, data, annotations, cause):
    with pytest.raises(SkillSpanError, match=cause):
        read(save("a.json", [[{"data": data, "annotations": annotations}]]))
