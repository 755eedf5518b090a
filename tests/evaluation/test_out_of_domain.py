import srsly

from spacy_skillspan.corpus.green import read_adverts
from spacy_skillspan.evaluation.out_of_domain import score_by_overlap, score_case_records


def record(text, *phrases):
    places = [(text.index(phrase), phrase) for phrase in phrases]
    return {"text": text, "spans": [{"text": p, "start": s, "end": s + len(p)} for s, p in places]}


def test_cases_allow_for_repaired_text_and_name_what_was_missed():
    cases = [
        {
            "text": "ﬁnancial re-\nporting, SQL",
            "exact": ["ﬁnancial re-\nporting"],
            "touch": ["SQL"],
        },
        {"text": "Free lunch", "exact": [], "touch": []},
    ]
    records = [
        record("financial reporting, SQL", "financial reporting"),
        record("Free lunch", "lunch"),
    ]
    assert score_case_records(cases, records) == {
        "met": 1,
        "total": 3,
        "missed": ["SQL", "Free lunch"],
    }


def test_adverts_are_scored_by_overlap_with_either_group(tmp_path):
    row = {"tokens": ["bake", "bread", '"', "sing", "well"], "tags_skill": list("BIOBO")}
    srsly.write_gzip_jsonl(tmp_path / "dev.jsonl.gz", [row])
    ((text, skills),) = read_adverts(tmp_path / "dev.jsonl.gz")
    assert [text[start:end] for start, end in skills] == ["bake bread", "sing"]
    found = record(text, "bake bread ,", "bread", "well")
    assert score_by_overlap([(found, skills)]) == {"p": 2 / 3, "r": 1 / 2}
