import csv
import json

import openpyxl
import pyarrow.parquet
import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser
from spacy.tokens import DocBin

from spacy_skillspan.io.writers import span_table
from spacy_skillspan.text.highlight import context, stretches

FORMULA = '=HYPERLINK("http://localhost")'
MARKUP = "🚀 <script>alert(1)</script> You know Python."
POSTINGS = [
    {"id": "007", "text": MARKUP, "note": FORMULA},
    {"id": "<i>", "text": "Apply by March.", "note": "-5"},
    {"id": "3", "text": None, "note": None},
]


@pytest.fixture
def write(cli, tmp_path):
    def write(name, postings=POSTINGS):
        (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, postings)))
        result = cli("extract", tmp_path / "in.jsonl", "--keep", "note", "-o", tmp_path / name)
        assert sorted(path.name for path in tmp_path.iterdir()) == sorted(["in.jsonl", name])
        return tmp_path / name, result.stderr

    return write


def test_csv_keeps_every_posting_and_defuses_formulas(write):
    path, said = write("out.csv")
    rows = list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))
    assert [row["id"] for row in rows][-3:] == ["007", "<i>", "3"]
    assert [(row["text"], row["note"], bool(row["error"])) for row in rows[-3:]] == [
        ("Python", f"'{FORMULA}", False),
        ("", "-5", False),
        ("", "", True),
    ]
    assert (rows[0]["model"], rows[0]["format"]) == ("en_skillspan_sm-0.2.0", "1")
    assert "3 postings, 1 failed" in said


def test_parquet_offsets_index_the_posting_text(write):
    row = pyarrow.parquet.read_table(write("out.parquet")[0]).to_pylist()[-3]
    assert row["posting_text"][row["start"] : row["end"]] == row["text"] == "Python"
    assert row["note"] == FORMULA


def test_excel_keeps_text_as_text_and_loses_nothing_past_its_limits(write, monkeypatch):
    monkeypatch.setattr(span_table, "EXCEL_ROWS", 4)
    long = "🚀" * 20_000
    path, said = write("out.xlsx", [*POSTINGS, {"id": "4", "text": "", "note": long}])
    book = openpyxl.load_workbook(path)
    rows = [row for name in ("spans", "spans 2") for row in book[name].iter_rows(min_row=2)]
    assert [row[0].value for row in rows][-4:] == ["007", "<i>", "3", "4"]
    assert (rows[0][7].value, rows[0][7].data_type) == (FORMULA, "s")
    assert "".join(row[3].value for row in book["long cells"].iter_rows(min_row=2)) == long
    assert "2 sheets" in said and "long cells" in said


def test_the_page_shows_markup_as_text(write):
    page = LexborHTMLParser(write("out.html")[0].read_text())
    assert not page.css("script, i")
    assert page.css_first(".posting").text() == MARKUP
    assert page.css(".posting mark.KNOWLEDGE")[-1].text() == "Python"


def test_docbin(write):
    docs = list(DocBin().from_disk(write("out.spacy")[0]).get_docs(spacy.blank("en").vocab))
    assert [doc.user_data["id"] for doc in docs] == ["007", "<i>", "3"]
    group = docs[0].spans["knowledge"]
    assert group[-1].text == "Python" and len(group.attrs["scores"]) == len(group)


@given(st.lists(st.tuples(st.integers(0, 19), st.integers(1, 20)).filter(lambda r: r[0] < r[1])))
def test_stretches_cover_the_text_and_each_span(ranges):
    text, spans = "abcdefghijklmnopqrst", [{"start": a, "end": b} for a, b in ranges]
    parts = list(stretches(text, spans))
    assert "".join(part for part, _ in parts) == text
    for span in spans:
        covered = "".join(part for part, over in parts if any(s is span for s in over))
        assert covered == text[span["start"] : span["end"]]


def test_context_is_the_sentence():
    assert context("Hello. You know Node.js well. Bye.", 16, 23) == "You know Node.js well."
