import csv
import json
from datetime import date

import pytest

from spacy_skillspan import SkillSpanError
from spacy_skillspan.io.writers.results import write_results
from spacy_skillspan.report.dates import parse_dates

ESCO = {"uri": "http://data.europa.eu/esco/skill/1", "label": "use spreadsheets", "score": 1.0}
MARKUP = "<img src=x onerror=alert(1)> $a_$"


def record(text, phrases, sector="A", day="2024-01-15", error=None):
    spans = [
        {
            "label": "KNOWLEDGE",
            "text": phrase,
            "start": text.index(phrase),
            "end": text.index(phrase) + len(phrase),
            "score": 0.9,
            "concept": ESCO if "Excel" in phrase else None,
        }
        for phrase in phrases
    ]
    meta = {"Sector": sector, "day": day}
    return {
        "id": "1",
        "text": text,
        "meta": meta,
        "error": error,
        "spans": spans,
        "model": "m",
        "format": 1,
    }


RECORDS = [
    record("Excel, MS Excel and Docker.", ["Excel", "MS Excel", "Docker"]),
    record("Excel,  MS Excel and docker.", ["Excel", "MS Excel", "docker"], "B"),
    record("You know docker and Excel.", ["docker", "Excel"], "=B", "3 March 2024"),
    record(f"Use {MARKUP} now", [MARKUP], MARKUP, "last week"),
    record("Apply now.", []),
    record("", [], error="The text is missing."),
]


@pytest.fixture
def report(cli, tmp_path):
    def report(name="results.jsonl", records=RECORDS, options=("--by", "sector", "--date", "day")):
        write_results(records, tmp_path / name, keep=["Sector", "day"], linked=True, notify=print)
        return cli("report", tmp_path / name, "-o", tmp_path / "report.html", *options)

    return report


def table(folder, name, *columns):
    lines = (folder / f"report-{name}.csv").read_text(encoding="utf-8-sig").splitlines()
    return [tuple(row[column] for column in columns) for row in csv.DictReader(lines)]


@pytest.mark.parametrize("name", ["r[1].jsonl", "r.jsonl.gz", "r.csv", "r.xlsx", "r.parquet"])
def test_the_counts_from_every_result_format(report, tmp_path, name):
    assert "Counted 4 postings; left out 1 reposts, 1 failed rows" in report(name).stderr
    assert table(tmp_path, "demand", "name", "postings", "total", "share") == [
        ("docker", "2", "4", "0.5"),
        ("use spreadsheets", "2", "4", "0.5"),
        (MARKUP, "1", "4", "0.25"),
    ]
    assert table(tmp_path, "unlinked", "name") == [("docker",), (MARKUP,)]
    assert table(tmp_path, "pairs", "postings", "lift") == [("2", "2.0")]
    assert {("A", "docker", "0.5"), ("'=B", "docker", "1.0")} < {
        *table(tmp_path, "groups", "sector", "name", "share")
    }
    assert set(table(tmp_path, "periods", "period", "total")) == {
        ("2024-01", "2"),
        ("2024-03", "1"),
    }
    assert "You know docker and Excel." in (tmp_path / "report.html").read_text()


def test_the_page_in_a_browser(report, tmp_path, page):
    report()
    page.goto((tmp_path / "report.html").as_uri())
    assert "4 postings" in page.inner_text("#totals")
    row = page.locator("#demand details", has_text="use spreadsheets")
    assert "MS Excel" not in row.inner_text()
    row.locator("summary").click()
    assert "“Excel” (2), “MS Excel” (1)" in row.inner_text()
    text = page.inner_text("body")
    assert MARKUP in text and "ESCO classification" in text and "last week" in text
    assert "2024-02" in page.inner_text("#periods")  # an empty month stays on the axis
    assert page.locator("img").count() == 0 and page.locator("svg").count() == 3


def test_postings_without_spans_still_give_a_page(report, tmp_path):
    report(records=RECORDS[4:])
    text = (tmp_path / "report.html").read_text()
    assert "None found" in text and "ESCO" not in text


def test_wrong_input_names_the_remedy(report, cli, tmp_path, root):
    with pytest.raises(SkillSpanError, match="--keep 'city'"):
        report(options=("--by", "city"))
    with pytest.raises(SkillSpanError, match="Upgrade"):
        report(records=[RECORDS[0] | {"format": 2}])
    (tmp_path / "torn.jsonl").write_text(json.dumps(RECORDS[0]) + '\n{"id"')
    for path in (root / "examples/postings.csv", tmp_path / "torn.jsonl", tmp_path / "none.csv"):
        with pytest.raises(SkillSpanError, match="from `skillspan extract`"):
            cli("report", path, "-o", tmp_path / "report.html")


@pytest.mark.parametrize(
    "value",
    ["2024-03-05", "2024/03/05", "2024-03-05T23:30:00-04:00", "5 March 2024", "Mar 5th, 2024",
     "05-MAR-24", "20240305", "45356", "1709640000000", "05.03.2024 10:30"],
)  # fmt: skip
def test_dates_as_people_write_them(value):
    assert parse_dates([value, "25/12/2024"], None)[value] == date(2024, 3, 5)


def test_day_and_month_are_never_guessed():
    for values in (["01/02/2024"], ["25/12/2024", "12/25/2024"]):
        with pytest.raises(SkillSpanError, match="--date-order"):
            parse_dates(values, None)
    assert parse_dates(["01/02/2024"], "mdy")["01/02/2024"] == date(2024, 1, 2)
    assert set(parse_dates(["3 March", "2 days ago", "17"], None).values()) == {None}
