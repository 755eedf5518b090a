"""Postings as job boards, feeds and documents give them, and what is said of the parts left out."""

import gzip
import json

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest

from spacy_skillspan import SkillSpanError, read_postings
from spacy_skillspan.extraction.cleaning import cleaned
from spacy_skillspan.io import files
from spacy_skillspan.io.readers import csv_cells, json_values, xml_rows
from spacy_skillspan.io.readers.json_rows import json_rows

DUTY = "You will plan menus and train our cooks in a busy harbour kitchen, every day of the week."
NEED = "Two years in a kitchen and knowledge of food hygiene."
BLURB = "We are a large and friendly firm with a long history. " * 4
JOINED = f"{DUTY}\n\nRequirements:\n{NEED}"
JOB = {"id": 1, "title": "Chef", "description": DUTY, "requirements": NEED}


def read(path, content=None, **options):
    """Each posting's text or error, and the notices."""
    if content is not None:
        content = content if isinstance(content, str | bytes) else json.dumps(content)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    said = []
    postings = [cleaned(p, True) for p in read_postings(path, notify=said.append, **options)]
    return [posting.error or posting.text for posting in postings], "\n".join(said)


SOURCES = {
    "recruitee.json": ({"offers": [JOB | {"translations": {"en": JOB}}]}, [JOINED], ""),
    "workday.json": (
        {"jobPostingInfo": {"id": "a", "jobDescription": DUTY}, "similarJobs": [{"title": "Cook"}]},
        [DUTY],
        "ids from 'jobPostingInfo.id'",
    ),
    "workable.json": ({"description": BLURB, "jobs": [JOB]}, [JOINED], "beside the list 'jobs'"),
    "html-beats-plain.json": (
        [{"descriptionPlain": f"Role {DUTY}", "descriptionHtml": f"<h2>Role</h2>{DUTY}"}],
        [f"Role\n\n{DUTY}"],
        "",
    ),
    "sections.json": (
        {"id": 1, "sections": [{"title": "Duties", "text": DUTY}, {"title": "You", "text": NEED}]},
        [f"Duties:\n{DUTY}\n\nYou:\n{NEED}"],
        "",
    ),
    "scrapy.json": ([{"title": ["a", "b"], "text": [DUTY, NEED]}] * 2, [f"{DUTY}\n{NEED}"] * 2, ""),
    "lists.json": ({"title": ["a", "b"], "description": [DUTY, NEED]}, [DUTY, NEED], ""),
    "socrata.json": ({"meta": {"about": BLURB}, "data": [[1, DUTY], [2, NEED]]}, [DUTY, NEED], ""),
    "no-jobs.json": ({"jobs": [], "meta": {"total": 0}}, [], "no rows"),
    "failed-page.jsonl": (
        json.dumps({"results": [JOB]}) + '\n{"error": "busy"}\n{"results": []}',
        [JOINED, "A reply has no list 'results', only 'error'."],
        "",
    ),
    "later-fields.jsonl": (
        (json.dumps({"text": DUTY}) + "\n") * 200 + json.dumps(JOB | {"notes": BLURB}),
        [DUTY] * 200 + [JOINED],
        "not read: 'notes'",
    ),
    "kaggle.csv": (
        "company_profile,description,requirements,required_experience\n"
        f'{BLURB},"{DUTY}",{NEED},Mid-Senior level\n,,{NEED},\n,,,Senior\n',
        [JOINED, f"Requirements:\n{NEED}", "The text is missing."],
        "Not read: 'company_profile'",
    ),
    "metadata.csv": (f"Source,Indeed\nid,text\n1,{NEED}\n", [NEED], "header: 'Source Indeed'"),
    "lookalike.csv": (f"Chef,Content,{NEED}\nCook,AD,{NEED}\n", [NEED] * 2, "no header row"),
    "short-row.csv": (
        'id,text,city\n1,"Go, SQL\nand C"\n2,"a, b"\n',
        ["Go, SQL\nand C", "a, b"],
        "",
    ),
    "two-strays.tsv": ('id\ttext\n1\t"Go\n2\tSQL\n3\t24"\n', ['"Go', "SQL", '24"'], ""),
    "two-strays.csv": ('id,text\n1,"Go\n2,SQL\n3,24"\n', ['"Go', "SQL", '24"'], ""),
    "one-column.csv": (
        'text\n"Best" cook\n"a 24" oven\nand"\n',
        ['"Best" cook', 'a 24" oven\nand'],
        "",
    ),
    "personio.xml": (
        "<jobs><position><jobDescriptions><jobDescription><name>Your profile</name>"
        f"<value>{NEED}</value></jobDescription></jobDescriptions></position></jobs>",
        [f"Your profile:\n{NEED}"],
        "",
    ),
    "wordpress.rss": (
        f'\n<?xml version="1.0"?><rss xmlns:c="urn:c"><channel><description>{BLURB}</description>'
        f"<item><description>{DUTY[:70]}…</description><c:encoded>{DUTY}</c:encoded></item>"
        "</channel></rss>",
        [DUTY],
        "not read: rss/channel/description",
    ),
    "attributes.xml": (f'<rows><row text="{DUTY}"/><row text="{NEED}"/></rows>', [DUTY, NEED], ""),
    "wrong-charset.html": ('<meta charset="iso-8859-1"><p>“Café”</p>', ["“Café”"], ""),
    "polish.html": ('<meta charset="iso-8859-2"><p>Łódź</p>'.encode("iso-8859-2"), ["Łódź"], ""),
}


@pytest.mark.parametrize("name", SOURCES)
def test_a_source_needs_no_flags(tmp_path, name):
    content, texts, notice = SOURCES[name]
    found, said = read(tmp_path / name, content)
    assert found == texts and notice in said


def test_a_named_column_is_the_heading_of_its_part_and_others_are_not_joined(tmp_path):
    row = JOB | {"preferredQualifications": "Go", "benefits": BLURB}
    names = ["description", "preferredQualifications"]
    texts, said = read(tmp_path / "a.json", [row], text_columns=names)
    assert texts == [f"{DUTY}\n\nPreferred Qualifications:\nGo"] and "Not read: 'benefits'" in said


def test_another_list_can_be_chosen(tmp_path):
    reply = {"featured": [{"text": NEED}], "jobs": [{"text": DUTY}]}
    assert read(tmp_path / "a.json", reply, sheet="featured")[0] == [NEED]
    with pytest.raises(SkillSpanError, match="no list 'old'"):
        read(tmp_path / "a.json", sheet="old")


def test_what_is_left_out_is_logged_when_nobody_asks(tmp_path, caplog):
    (tmp_path / "a.json").write_text(json.dumps([JOB]))
    (tmp_path / "b.json").write_text(json.dumps([JOB | {"benefits": BLURB}]))
    list(read_postings(tmp_path))
    assert ["b.json" in line and "'benefits'" in line for line in caplog.messages] == [True]


@pytest.mark.parametrize("chunk", [1, 7, 100])
def test_large_json_is_read_in_pieces_with_the_same_result(tmp_path, monkeypatch, chunk):
    monkeypatch.setattr(json_values, "_CHUNK", chunk)
    monkeypatch.setattr(json_values, "_LARGEST_WHOLE_OBJECT", 50)
    reply = {"n": -1.5e10, "included": [{"a": 1}] * 300, "data": {"jobs": [JOB] * 3}, "end": None}
    assert read(tmp_path / "a.json", reply)[0] == [JOINED] * 3
    assert list(json_rows(files.InputFile(tmp_path / "a.json", "a", "json"))) == [reply]
    frame = {"id": {"0": 5, "1": 6}, "text": {"0": DUTY, "1": NEED}}
    assert read(tmp_path / "a.json", frame)[0] == [DUTY, NEED]


def test_a_folder_is_read_without_its_earlier_results(cli, tmp_path):
    (tmp_path / "in.txt").write_text("You know SQL.")
    (tmp_path / "sitemap.xml").write_text("<urlset><url><loc>a</loc></url></urlset>")
    for name in ("out.csv", "out.jsonl.gz", "out.xlsx", "out.parquet", "out.html", "out.csv"):
        said = cli("extract", tmp_path, "-o", tmp_path / name, "--workers", 1).stderr
        assert "1 posting, 0 failed" in said
    assert "out.xlsx, as skillspan's own results" in said and "sitemap.xml" in said


def test_a_scan_is_an_error_and_a_scanned_page_a_notice(tmp_path, write_pdf):
    write_pdf(tmp_path / "a.pdf", None)
    assert "probably a scan" in read(tmp_path / "a.pdf")[0][0]
    write_pdf(
        tmp_path / "a.pdf", ["You know employment legis-", "lation and problem-", "solving."], None
    )
    texts, said = read(tmp_path / "a.pdf")
    assert texts == ["You know employment legislation and problem-solving."] and "page 2" in said


@pytest.mark.parametrize("name", ["a.pdf", "a.docx"])
def test_a_damaged_document_is_an_error_row(tmp_path, name):
    assert "damaged" in read(tmp_path / name, "text")[0][0]


def test_a_note_beside_a_sheets_table_is_no_error(tmp_path):
    book = openpyxl.Workbook()
    for row in (["id", "text"], [1, NEED, None, "check"]):
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert read(tmp_path / "a.xlsx")[0] == [NEED]


def test_odd_times_in_parquet_spoil_nothing(tmp_path):
    times = {
        "far": pyarrow.array([[2**60]], pyarrow.list_(pyarrow.timestamp("ms", "UTC"))),
        "day": pyarrow.array([2**30], pyarrow.date32()),
        "zone": pyarrow.array([1], pyarrow.timestamp("us", "Mars/Base")),
    }
    pyarrow.parquet.write_table(pyarrow.table({"text": [NEED], **times}), tmp_path / "a.parquet")
    assert read(tmp_path / "a.parquet")[0] == [NEED]


REFUSED = {
    "line.jsonl.gz": ('{"text": "' + "a " * 2**20, "over the limit"),
    "value.json.gz": ('[{"text": "' + "a " * 2**20, "over the limit"),
    "cell.csv.gz": ('id,text\n1,"' + "a b\n" * 2**15, "over the limit"),
    "element.xml.gz": ("<jobs><job><text>" + "a " * 2**20, "over the limit"),
    "deep.xml.gz": ("<a>" * 200, "100 levels"),
    "entities.xml.gz": ('<!DOCTYPE a [<!ENTITY b "c">]><job><text>&b;</text></job>', "entities"),
    "cut.xml.gz": ("<jobs><job><text>a</text></job><job>", "not valid XML"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_input_past_a_limit_is_refused(tmp_path, monkeypatch, name):
    for module in (files, csv_cells, json_values, xml_rows):
        monkeypatch.setattr(module, "LONGEST_ROW", 100_000)
    content, message = REFUSED[name]
    with pytest.raises(SkillSpanError, match=message):
        read(tmp_path / name, gzip.compress(content.encode()))


def test_too_many_fields_are_refused(tmp_path):
    with pytest.raises(SkillSpanError, match="50,000 columns"):
        read(tmp_path / "a.json", [dict.fromkeys(range(50_001))])
