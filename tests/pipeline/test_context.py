"""Sections, needs, years and warnings, through whole pipelines."""

import pickle
from pathlib import Path

import pytest
import spacy
import srsly

import spacy_skillspan

CASES = list(srsly.read_jsonl(Path(__file__).parent.parent / "data" / "needs.jsonl"))
POSTING = "Requirements\n- 3+ years of experience with Python\n\nNice to have\n- Terraform"
FOUND = {"sections": ["requirements"] * 2, "needs": ["required", "preferred"], "years": [3, None]}
GERMAN = "Wir suchen eine erfahrene Entwicklerin mit guten Kenntnissen in Python und Datenbanken."


def context_of(doc):
    return {name: list(doc.spans["knowledge"].attrs[name]) for name in FOUND}


@pytest.fixture(scope="module")
def extractor():
    return spacy_skillspan.Extractor(workers=1)


@pytest.mark.parametrize("case", CASES, ids=range(len(CASES)))
def test_the_cases(extractor, case):
    (record,) = extractor.extract([case["text"]])
    for expected in case["spans"]:
        start = record["text"].index(expected["touch"])
        end = start + len(expected["touch"])
        fields = {name: value for name, value in expected.items() if name != "touch"}
        spans = [span for span in record["spans"] if span["start"] < end and start < span["end"]]
        assert spans and all(span.items() >= fields.items() for span in spans), (expected, spans)


def test_a_record_has_the_fields_and_the_warnings(extractor):
    html = "<h2>Requirements</h2><ul><li>3+ years with Python</ul><b>Nice to have</b><p>Terraform"
    english, german = extractor.extract([html, GERMAN])
    assert [(s["text"], s["section"], s["need"], s["years"]) for s in english["spans"]] == [
        ("Python", "requirements", "required", 3),
        ("Terraform", "requirements", "preferred", None),
    ]
    assert (english["warnings"], german["warnings"]) == ([], ["not_english"])


def test_a_joined_columns_name_is_the_heading_of_its_part(extractor, tmp_path):
    path = tmp_path / "postings.csv"
    path.write_text("Minimum Qualifications,Preferred Skills\nKnowledge of SQL,Knowledge of Java\n")
    columns = ["Minimum Qualifications", "Preferred Skills"]
    (record,) = extractor.extract(spacy_skillspan.read_postings(path, text_columns=columns))
    needs = {span["text"]: span["need"] for span in record["spans"]}
    assert needs == {"SQL": "required", "Java": "preferred"}


def test_load_adds_the_pipe_once_to_a_pipeline_that_lacks_it(root, tmp_path):
    released = spacy_skillspan.load(root / "tests/releases/0.1.0/exported")
    assert released.pipe_names.count("skillspan_context") == 1
    released.rename_pipe("skillspan_context", "mine")
    released.to_disk(tmp_path)
    again = spacy_skillspan.load(tmp_path)
    assert "mine" in again.pipe_names and "skillspan_context" not in again.pipe_names


def test_the_pipe_works_after_another_tokenizer_and_survives_saving(tmp_path):
    host = spacy.blank("en")
    for name in ("sentencizer", "skillspan", "skillspan_context"):
        host.add_pipe(name)
    host.to_disk(tmp_path)
    for copy in (host, spacy.load(tmp_path), pickle.loads(pickle.dumps(host))):
        assert context_of(copy(POSTING)) == FOUND


def test_the_pipe_keeps_other_warnings_and_needs_no_spans():
    host = spacy.blank("en")
    pipe = host.add_pipe("skillspan_context")
    doc = host.make_doc(GERMAN)
    doc.user_data["warnings"] = ["mine"]
    assert pipe(pipe(doc)).user_data["warnings"] == ["mine", "not_english"]
    assert host("").user_data["warnings"] == []
