"""Known postings are written in each format and dialect, and every word must come back once."""

import csv
import html
import io
import json
import random
import re
from itertools import count
from urllib.parse import quote

import openpyxl
import pandas
import pytest

from spacy_skillspan import read_postings
from spacy_skillspan.extraction.cleaning import cleaned

SEEDS = range(12)
WORD = re.compile(r"\bw\d+x\b")  # each occurs once in a file, and does not match if it is glued
TRAPS = [
    *'" "best" 24" , ; | & R&D < > a<b <5 <p> <script> List<T> \' \\ C:\\dir'.split(),
    *"% é — • {x} [1] Content AD description nan 2,000".split(),
]
FIELDS = ("description", "requirements")


def make_rows(seed, line_breaks=True, size=None):
    chance, numbers = random.Random(seed), count()

    def line():
        words = [f"w{next(numbers)}x" for _ in range(chance.randint(8, 14))]
        for _ in range(chance.randint(0, 3)):
            words.insert(chance.choice([0, len(words), chance.randrange(8)]), chance.choice(TRAPS))
        return " ".join(words)

    def text():
        return ("\n" if line_breaks else " ").join(line() for _ in range(chance.randint(2, 4)))

    return [
        {
            "id": str(100 + number),
            "team": chance.choice(["Sales", "Content", "AD", "Text", ""]),
            **{name: text() for name in FIELDS},
        }
        for number in range(size or chance.choice([1, 2, 5, 40]))
    ]


def delimited(rows, **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), **{"lineterminator": "\n", **dialect})
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def joined(rows, delimiter, cell=str):
    lines = [rows[0].keys(), *(row.values() for row in rows)]
    return "".join(delimiter.join(map(cell, line)) + "\n" for line in lines)


def spark_cell(text):
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return f'"{escaped}"' if re.search('[",\n]', text) else text


def as_html(text):
    first, *items = (html.escape(line) for line in text.split("\n"))
    return f"<p>{first}</p><ul>{''.join(f'<li>{item}</li>' for item in items)}</ul>"


def xhtml(text):
    return text if text.isdigit() else f"<div>{as_html(text)}</div>"


def changed(rows, change):
    return [row | {name: change(row[name]) for name in FIELDS} for row in rows]


def xml(rows, root, tag, id_tag, cell=html.escape):
    def element(row):
        cells = {id_tag: row["id"], **{name: row[name] for name in FIELDS}}
        return "".join(f"<{name}>{cell(text)}</{name}>" for name, text in cells.items())

    return root.format("".join(f"<{tag}>{element(row)}</{tag}>" for row in rows))


def lever(row):
    lists = [{"text": "Needs", "content": as_html(row["requirements"])}]
    copies = {"description": as_html(row["description"]), "descriptionPlain": row["description"]}
    return {"id": row["id"], "text": "Chef", **copies, "lists": lists}


def json_ld(rows):
    jobs = [
        {"@type": "JobPosting", "description": as_html(row["description"])}
        | {"skills": [{"name": line} for line in row["requirements"].split("\n")]}
        for row in rows
    ]
    script = json.dumps({"@graph": jobs}).replace("<", "\\u003c")
    return f'<html><script type="application/ld+json">{script}</script></html>'


def pages(rows):
    return [{"page": n, "data": {"results": rows[n : n + 3]}} for n in range(0, len(rows), 3)]


def lines_of(values):
    return "".join(json.dumps(value) + "\n" for value in values)


def by_pandas(orient):
    return lambda rows: pandas.DataFrame(rows).to_json(orient=orient)


TEXT_FORMATS = {
    "excel.csv": lambda rows: "\ufeff" + delimited(rows, lineterminator="\r\n"),
    "all-quoted.csv": lambda rows: delimited(rows, quoting=csv.QUOTE_ALL),
    "semicolons.csv": lambda rows: delimited(rows, delimiter=";"),
    "bars.csv": lambda rows: delimited(rows, delimiter="|"),
    "titled.csv": lambda rows: "Jobs in March\n\n" + delimited(rows),
    "pasted.csv": lambda rows: "".join("\ufeff" + delimited([row]) for row in rows),
    "spark.csv": lambda rows: joined(rows, ",", spark_cell),
    "quoted.tsv": lambda rows: delimited(rows, delimiter="\t"),
    "one-line-unquoted.tsv": lambda rows: joined(rows, "\t"),
    "one-line-excel.txt": lambda rows: delimited(rows, delimiter="\t"),
    "html.csv": lambda rows: delimited(changed(rows, as_html)),
    "escaped-html.csv": lambda rows: delimited(changed(rows, lambda t: html.escape(as_html(t)))),
    "some-markup.csv": lambda rows: delimited(changed(rows, lambda t: f"<b>Hello</b> {t}")),
    "percent.csv": lambda rows: delimited(changed(rows, lambda t: quote(as_html(t)))),
    "printed-lists.csv": lambda rows: delimited(changed(rows, lambda t: str(t.split("\n")))),
    "mojibake.json": lambda rows: json.dumps(changed(rows, lambda t: t.encode().decode("latin-1"))),
    "lines.jsonl": lines_of,
    "indented.jsonl": lambda rows: json.dumps(rows, indent=1),
    "pages.jsonl": lambda rows: lines_of(pages(rows)),
    "pages.json": lambda rows: json.dumps(pages(rows)),
    "lists.jsonl": lambda rows: lines_of(page["data"]["results"] for page in pages(rows)),
    "departments.json": lambda rows: json.dumps({"teams": [{"jobs": [row]} for row in rows]}),
    "by-id.json": lambda rows: json.dumps({"jobs": {row["id"]: row for row in rows}}),
    "search.json": lambda rows: json.dumps({"hits": {"hits": [{"_source": r} for r in rows]}}),
    "lever.json": lambda rows: json.dumps(list(map(lever, rows))),
    **{f"{o}.json": by_pandas(o) for o in ("columns", "index", "records", "split", "table")},
    "feed.rss": lambda rows: xml(rows, "<rss><channel>{}</channel></rss>", "item", "guid"),
    "feed.atom": lambda rows: xml(rows, '<feed xmlns="urn:a">{}</feed>', "entry", "id", xhtml),
    "indeed.xml": lambda rows: xml(
        rows, "<source>{}</source>", "job", "referencenumber", lambda t: f"<![CDATA[{t}]]>"
    ),
    "unknown.xml": lambda rows: xml(rows, "<export>{}</export>", "row", "id"),
    "json-ld.html": json_ld,
}


def check(path, rows, has_ids=True):
    postings = [cleaned(posting, html=True) for posting in read_postings(path)]
    assert [posting.error for posting in postings] == [None] * len(rows)
    for posting, row in zip(postings, rows, strict=True):
        assert WORD.findall(posting.text) == [w for f in FIELDS for w in WORD.findall(row[f])]
        assert posting.id == row["id"] or not has_ids


@pytest.mark.parametrize("name", TEXT_FORMATS)
def test_text_formats(tmp_path, name):
    for seed in SEEDS:
        rows = make_rows(seed, line_breaks=not name.startswith("one-line"))
        (tmp_path / name).write_bytes(TEXT_FORMATS[name](rows).encode())
        check(tmp_path / name, rows, has_ids=name != "json-ld.html")


@pytest.mark.parametrize("seed", SEEDS[:4])
def test_workbooks_and_parquet(tmp_path, seed):
    rows, book = make_rows(seed), openpyxl.Workbook()
    for cells in [rows[0].keys(), *(row.values() for row in rows)]:
        book.active.append(list(cells))
    book.save(tmp_path / "a.xlsx")
    check(tmp_path / "a.xlsx", rows)
    pandas.DataFrame(rows).to_parquet(tmp_path / "a.parquet")
    check(tmp_path / "a.parquet", rows)


@pytest.mark.parametrize("seed", SEEDS)
def test_documents(tmp_path, seed, write_pdf, write_docx):
    row = make_rows(seed)[0]
    first, second = (row[name].split("\n") for name in FIELDS)
    write_pdf(tmp_path / "a.pdf", first, second)
    write_docx(tmp_path / "a.docx", first + second)
    (tmp_path / "a.html").write_text("".join(as_html(row[name]) for name in FIELDS), "utf-8")
    (tmp_path / "a.txt").write_text("\n".join(first + second), "utf-8")
    check(tmp_path, [row] * 4, has_ids=False)


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("seed", range(20))
def test_a_stray_quotation_mark_spoils_no_other_row(tmp_path, seed, delimiter):
    rows, chance = make_rows(seed, size=6), random.Random(seed)
    texts = [delimited([row], delimiter=delimiter).partition("\n")[2] for row in rows]
    damaged = chance.randrange(len(rows))
    text = texts[damaged]
    spaces = [space.start() for space in re.finditer(" ", text)]
    at = chance.choice([text.index(delimiter) + 1, chance.choice(spaces), len(text) - 1])
    texts[damaged] = f'{text[:at]}"{text[at:]}'
    (tmp_path / "a.csv").write_text(delimiter.join(rows[0]) + "\n" + "".join(texts), "utf-8")
    postings = [cleaned(posting, html=True) for posting in read_postings(tmp_path / "a.csv")]
    assert len(postings) == len(rows)
    for number, (posting, row) in enumerate(zip(postings, rows, strict=True)):
        if not (number == damaged and posting.error):
            assert WORD.findall(posting.text) == [w for f in FIELDS for w in WORD.findall(row[f])]
