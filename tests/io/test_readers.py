import csv
import gzip
import io
import json

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from spacy_skillspan import SkillSpanError, read_postings

HEADER = ["id", "title", "description"]
ROWS = [["007", "Chef", 'Cook; clean, and "plan".\nCafé work'], ["008", "Clerk", "You know SQL."]]
OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
EXPECTED = [(row[0], row[2], None) for row in ROWS]
PROSE = "word " * 30


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def read(path, content=None, **options):
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return [(p.id, p.text, p.error) for p in read_postings(path, **options)]


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return book


SAVED = {
    "clean.csv": table([HEADER, *ROWS]),
    "bom-crlf.csv": "\ufeff" + table([HEADER, *ROWS]).replace("\n", "\r\n"),
    "semicolons.CSV": "sep=;\n" + table([HEADER, *ROWS], delimiter=";"),
    "title.csv": table([["Jobs, March", "", ""], ["Made by", "Ann"], [], HEADER, *ROWS]),
    "gaps.csv": table([HEADER, ["", "", ""], ROWS[0], [], HEADER, ROWS[1], []]),
    "case.csv": table([[" ID", "Title", "Job_Description "], *ROWS]),
    "tabs.tsv": table([HEADER, *ROWS], delimiter="\t"),
    "packed.csv.gz": gzip.compress(table([HEADER, *ROWS]).encode()),
    "lines.jsonl": "\ufeff" + "\r\n\r\n".join(map(json.dumps, OBJECTS)),
    "lines.json": "\n".join(map(json.dumps, OBJECTS)),
    "list.json": json.dumps(OBJECTS),
    "reply.json": json.dumps({"text": "ok", "links": [{"a": PROSE}], "data": {"jobs": OBJECTS}}),
}


@pytest.mark.parametrize("name", SAVED)
def test_files_as_people_save_them(tmp_path, name):
    assert read(tmp_path / name, SAVED[name]) == EXPECTED


def test_parquet(tmp_path):
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(OBJECTS), tmp_path / "a.parquet")
    assert read(tmp_path / "a.parquet") == EXPECTED


def test_excel_finds_the_sheet_and_keeps_displayed_zeros(tmp_path):
    path, said = tmp_path / "a.xlsx", []
    book = workbook(path, Notes=[["Made in March"]], Jobs=[["Export"], [], HEADER, *ROWS])
    book["Jobs"]["A4"].value, book["Jobs"]["A4"].number_format = 7, "000"
    book.save(path)
    assert read(path, notify=said.append) == EXPECTED
    assert "sheet 'Jobs', text from 'description'" in said[0]
    workbook(path, May=[HEADER, *ROWS], June=[HEADER, ROWS[1]])
    with pytest.raises(SkillSpanError, match="--sheet. Candidates: 'May', 'June'"):
        read(path)
    assert read(path, sheet="june") == EXPECTED[1:]


def test_columns_are_joined_and_reach_into_json(tmp_path):
    posting = {"job": {"About": "A"}, "lists": [{"content": "B"}, {"content": "C"}], "n": 5}
    options = {"text_columns": ["job.about", "lists.content"], "id_column": "n"}
    assert read(tmp_path / "one.json", json.dumps([posting]), **options) == [
        ("5", "About:\nA\n\nB\nC", None)
    ]


def test_one_json_posting_is_not_mistaken_for_its_lists(tmp_path):
    posting = {"text": "Chef", "description": PROSE * 2, "lists": [{"content": PROSE * 9}]}
    assert read(tmp_path / "a.json", json.dumps(posting)) == [
        (f"{tmp_path}/a.json:1", f"{PROSE * 2}\n\n{PROSE * 9}", None)
    ]


@pytest.mark.parametrize("header", ["", "text\n"])
def test_one_column_keeps_its_commas_with_or_without_a_header(tmp_path, header):
    lines = [f"{PROSE}a, b", f"{PROSE}c; d"]
    assert [text for _, text, _ in read(tmp_path / "a.csv", header + "\n".join(lines))] == lines


def test_a_very_long_cell(tmp_path):
    assert (
        len(read(tmp_path / "a.csv", table([HEADER, ["1", "A", "a " * 200_000]]))[0][1]) == 400_000
    )


def test_a_bad_row_gets_an_error_and_the_rest_are_read(tmp_path):
    rows = read(tmp_path / "a.csv", 'id,text\n1,a,b\n2,"x"y\n3,fine\n4,"open\n5,kept\n6,"cut\no')
    assert [text for _, text, _ in rows] == [None, '"x"y', "fine", '"open', "kept", None]
    assert "Lines 7 to 8" in rows[-1][2]
    rows = read(tmp_path / "a.jsonl", '{"text": "a"}\n{"text"\n7\n{"text": "b"}')
    assert [text for _, text, _ in rows] == ["a", None, None, "b"]


def test_a_folder_gives_its_files_in_order(tmp_path):
    for name, content in {
        "b.md": "B",
        "a.html": "<p>A</p>",
        ".hidden.txt": "",
        "c.png": "",
    }.items():
        (tmp_path / name).write_text(content)
    assert read(tmp_path) == [(f"{tmp_path}/a.html", "A", None), (f"{tmp_path}/b.md", "B", None)]


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.csv", table([["a", "b"], [PROSE, PROSE]]), {}, "--text-column.*'a' .30 words., 'b'"),
        ("a.csv", SAVED["clean.csv"], {"text_columns": ["body"]}, "no column 'body'.*'title'"),
        ("a.csv", SAVED["clean.csv"], {"keep": ["city"]}, "--keep"),
        ("a.csv", SAVED["clean.csv"].encode("cp1252"), {}, "--encoding"),
        ("a.txt", "Python".encode("utf-16"), {}, "--encoding"),
        ("a.txt", "a", {"encoding": "klingon"}, "Unknown --encoding"),
        ("a.csv.gz", SAVED["packed.csv.gz"][:-20], {}, "damaged"),
        ("a.json", '[{"text": "a"}, {', {}, "not valid JSON"),
        ("a.xlsx", "text", {}, "not a readable workbook"),
        ("a.parquet", "text", {}, "not readable Parquet"),
        ("a.odt", "text", {}, "--input-format"),
        ("missing.csv", None, {}, "does not exist"),
    ],
)
def test_unreadable_input_names_the_remedy(tmp_path, name, content, options, message):
    with pytest.raises(SkillSpanError, match=message):
        read(tmp_path / name, content, **options)


def test_endless_blank_lines_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("spacy_skillspan.io.files._MOST_BLANK_LINES", 5)
    (path := tmp_path / "jobs.csv").write_text("text\n" + ("You know SQL.\n" + "\n" * 5) * 2)
    assert len(list(read_postings(path))) == 2
    path.write_text(path.read_text() + "\n")
    with pytest.raises(SkillSpanError, match="over 5 blank lines in a row, from line 9"):
        list(read_postings(path))
