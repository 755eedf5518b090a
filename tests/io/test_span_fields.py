"""Every field of a record reaches every format."""

import csv
import gzip
import json

import openpyxl
import pyarrow.parquet
import pytest
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_skillspan.corpus.postings import write_corpus
from spacy_skillspan.io.writers.results import write_results
from spacy_skillspan.pipeline.record_docs import record_to_doc
from spacy_skillspan.records import SPAN_FIELDS, Posting, make_record

SPAN = {
    "label": "KNOWLEDGE",
    "text": "R/Python",
    "start": 11,
    "end": 19,
    "score": 0.93,
    "items": [
        {"name": "R", "kind": "tool", "uri": None},
        {"name": "Python", "kind": "tool", "uri": "urn:python"},
    ],
    "section": "requirements",
    "need": "preferred",
    "years": 3,
    "concept": None,
    "candidates": [{"uri": "urn:r", "label": "R", "score": 0.4}],
    "category": {"uri": "urn:ict", "label": "computing", "score": 0.8},
}
# The user's own columns, named like fields of a span.
META = {name: f"my {name}" for name in ("category", "section", "need", "years", "items", "concept")}
RECORDS = [
    make_record(Posting("1", "3 years of R/Python preferred", META), [SPAN], "m", ["a", "b"]),
    make_record(Posting("2", "Bonjour", META), [], "m", ["not_english"]),
]
CELLS = {
    "span_items": "R | Python",
    "span_section": "requirements",
    "span_need": "preferred",
    "span_years": 3,
    "concept_category": "computing",
    "posting_warnings": "a | b",
    "span_item_kinds": "tool | tool",
    "span_item_uris": "- | urn:python",
}


def table(path, records=RECORDS, linked=True):
    write_results(records, path, keep=list(META), linked=linked, notify=print)
    assert list(path.parent.iterdir()) == [path]
    if path.suffix == ".parquet":
        return pyarrow.parquet.read_table(path).to_pylist()
    if path.suffix == ".xlsx":
        header, *rows = openpyxl.load_workbook(path).active.values
    else:
        lines = path.read_text("utf-8-sig").splitlines()
        header, *rows = csv.reader(lines, delimiter="," if path.suffix == ".csv" else "\t")
        rows = [[int(cell) if cell.isdigit() else cell or None for cell in row] for row in rows]
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_the_sample_has_every_field():
    assert list(SPAN) == [field.name for field in SPAN_FIELDS]


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx", "parquet"])
def test_tables_end_in_the_later_fields_and_keep_the_users_columns(tmp_path, suffix):
    first, second = table(tmp_path / f"out.{suffix}")
    defused = {"span_item_uris": "'- | urn:python"} if suffix in ("csv", "tsv") else {}
    assert list(first.items())[-len(CELLS) :] == list((CELLS | defused).items())
    assert {name: first[name] for name in META} == META
    assert {name: second[name] for name in CELLS if second[name]} == {
        "posting_warnings": "not_english"
    }


def test_a_record_of_the_first_release_has_empty_cells(tmp_path):
    old = RECORDS[0] | {"spans": [dict(list(SPAN.items())[:5])]}
    del old["warnings"]
    (row,) = table(tmp_path / "out.parquet", [old], linked=False)
    assert row["text"] == "R/Python" and not any(map(row.get, CELLS))
    assert "span_items" in row and "concept_category" not in row


@pytest.mark.parametrize(("name", "opener"), [("out.jsonl", open), ("out.jsonl.gz", gzip.open)])
def test_json_lines_hold_the_whole_record(tmp_path, name, opener):
    write_results(RECORDS, tmp_path / name, keep=[], linked=True, notify=print)
    with opener(tmp_path / name, "rb") as lines:
        assert list(map(json.loads, lines)) == RECORDS


def test_a_docbin_has_a_list_for_each_field_in_every_group(tmp_path):
    write_corpus((record_to_doc(record, SPAN) for record in RECORDS), tmp_path / "out.spacy")
    first, second = DocBin().from_disk(tmp_path / "out.spacy").get_docs(Vocab())
    lists = {field.attr: [SPAN[field.name]] for field in SPAN_FIELDS if field.attr}
    assert first.spans["knowledge"].attrs == lists
    assert first.spans["skill"].attrs == second.spans["knowledge"].attrs == {n: [] for n in lists}
    assert [list(doc.user_data["warnings"]) for doc in (first, second)] == [
        ["a", "b"],
        ["not_english"],
    ]
