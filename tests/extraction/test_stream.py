from itertools import count, islice

import pytest

from spacy_skillspan import Extractor, extract, read_postings
from spacy_skillspan.extraction import stream
from spacy_skillspan.records import MAX_CHARACTERS

TEXT = "🚀 You know Python."


@pytest.fixture
def extractor():
    with Extractor(workers=2) as extractor:
        yield extractor


def test_the_record():
    (record,) = extract([{"id": 17, "text": TEXT, "meta": {"city": "Leeds"}}])
    score = record["spans"][0].pop("score")
    assert 0.5 < score <= 1
    (span,) = record.pop("spans")
    assert span.items() >= {"label": "KNOWLEDGE", "text": "Python", "start": 11, "end": 17}.items()
    assert span["items"] == [{"name": "Python", "kind": "tool", "uri": None}]
    assert record.pop("model").startswith("en_skillspan_sm-0.")
    assert record == {
        "id": "17",
        "text": TEXT,
        "meta": {"city": "Leeds"},
        "error": None,
        "warnings": [],
        "format": 1,
    }


def test_bad_postings_get_errors_in_order_and_half_an_emoji_is_no_error(extractor):
    records = list(
        extractor.extract([None, 5, "a" * (MAX_CHARACTERS + 1), "", "\ud83d" + TEXT[1:]])
    )
    assert [bool(record["error"]) for record in records] == [True, True, True, False, False]
    assert "1,000,000" in records[2]["error"]
    assert records[4]["spans"][0]["start"] == 11


def test_html_is_read_once_and_too_many_tags_are_refused(extractor, tmp_path):
    (tmp_path / "a.html").write_text("<p>Know &lt;p&gt; and &lt;/b&gt;</p>")
    page, deep = extractor.extract([*read_postings(tmp_path), "<div>" * 60_000 + "</div>"])
    assert page["text"] == "Know <p> and </b>"
    assert "50,000 tags" in deep["error"]


def test_reposts_are_computed_once_in_a_bounded_cache_and_a_failure_stays_in_its_row(monkeypatch):
    monkeypatch.setattr(stream, "_CACHE_BYTES", 2000)
    extractor, calls = Extractor(workers=2), []
    extractor._find_spans.spans_and_warnings = lambda text: (
        calls.append(text) or [{"length": 1 / len(text)}],
        [],
    )
    records = list(extractor.extract(["a", "bb", ""] + ["a", "bb"] * 40))
    assert sorted(calls) == ["", "a", "bb"]
    assert "ZeroDivisionError" in records[2]["error"]
    assert (
        records[0]["spans"] == records[3]["spans"]
        and records[0]["spans"] is not records[3]["spans"]
    )
    list(extractor.extract(map(str, range(100))))
    assert len(extractor._cache) < 10


def test_an_endless_input_is_streamed_and_the_vocabulary_does_not_grow(extractor):
    strings = extractor._find_spans.nlp.vocab.strings
    before = len(strings)
    records = list(islice(extractor.extract(f"word{number}" for number in count()), 5))
    assert [record["id"] for record in records] == list("12345")
    assert len(strings) == before


def test_a_torch_pipeline_goes_through_the_same_stream(trained, tmp_path):
    trained.to_disk(tmp_path)
    texts = ["You have experience with Python and SQL.", "", "Docker is a plus."]
    for text, record in zip(texts, extract(texts, tmp_path, workers=2), strict=True):
        assert record["error"] is None
        assert [s["text"] for s in record["spans"]] == [
            s.text for s in trained(text).spans["knowledge"]
        ]
