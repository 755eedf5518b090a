"""Results that were edited, pasted together or saved again."""

import csv
import json

import pytest

from spacy_skillspan import SkillSpanError

COUNTS = {"Python": 2, "SQL": 1}


@pytest.fixture
def odd(root):
    return root / "tests" / "data" / "odd-files" / "results"


@pytest.fixture
def records(posting):
    texts = ["You know [Python] and [SQL].", "Apply now.", "Good [Python]."]
    return [posting(text, city="Zürich") for text in texts]


@pytest.fixture
def edited(save, records):
    def edit(change, **dialect):
        path = save(records, "r.csv")
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = change(list(csv.DictReader(file)))
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[0], **dialect)
            writer.writeheader()
            writer.writerows(rows)
        return path

    return edit


def test_another_encoding_is_asked_for_and_then_read(report, odd):
    arguments = (odd / "saved-by-excel-as-cp1252.csv", "--by", "city")
    with pytest.raises(SkillSpanError, match=r"--encoding.*cp1252"):
        report(*arguments)
    made = report(*arguments, "--encoding", "cp1252")
    assert "Counted 4 postings" in made.said and ("Zürich",) in made.table("groups", "city")


def test_a_sheet_of_any_name(report, odd):
    assert "Counted 4 postings" in report(odd / "csv-saved-as-workbook.xlsx").said


def test_a_posting_whose_rows_disagree_counts_once(report, odd):
    made = report(odd / "city-edited-in-one-row.csv", "--by", "city")
    assert "Counted 4 postings; left out 0 reposts" in made.said
    assert "disagree on city, as for the id '101'" in made.said


def test_two_runs_pasted_together(report, odd):
    made = report(odd / "two-runs-pasted-together.csv")
    assert made.table("demand", "name", "share") == [("Python", "0.5"), ("welding", "0.5")]
    assert "Counted 6 postings" in made.said and made.table("pairs") == []


def test_a_file_that_is_cut_short(report, odd):
    with pytest.raises(SkillSpanError, match="damaged"):
        report(odd / "truncated.jsonl.gz")


def test_a_folders_name_is_not_a_column(report, odd, save, records, tmp_path):
    made = report(odd / "city=Paris" / "leeds-results.csv", "--by", "city")
    assert set(made.table("groups", "city", "total")) == {("Leeds", "3")}
    made = report(save(records, "city=Paris/r.parquet"), "--by", "city")
    assert set(made.table("groups", "city")) == {("Zürich",)}


@pytest.mark.parametrize(
    "gone",
    [
        *("error", "id model format score", "start end context", "posting", "text_hash"),
        *("span_items", "span_item_kinds"),
    ],
)
def test_deleted_columns(report, edited, gone):
    path = edited(lambda rows: [{k: r[k] for k in r if k not in gone.split()} for r in rows])
    made = report(path, "--by", "city")
    assert made.counts == COUNTS and "Counted 3 postings" in made.said
    assert ("its reposts count" in made.said) == (gone == "text_hash")
    assert ("items were found again" in made.said) == (gone == "span_item_kinds")


@pytest.mark.parametrize("delimiter", ",;\t")
def test_sorted_rows_and_columns_with_any_delimiter(report, edited, delimiter):
    path = edited(lambda rows: [dict(sorted(r.items())) for r in rows[::-1]], delimiter=delimiter)
    made = report(path)
    assert made.counts == COUNTS and "You know Python and SQL." in made.html


def test_a_corrected_or_cleared_item_counts_as_it_now_stands(report, edited):
    def correct(rows):
        rows[0]["span_items"], rows[1]["span_items"] = "Jython", ""
        return rows

    assert report(edited(correct)).counts == {"Jython": 1, "Python": 1}


def test_typed_keywords_and_accents_and_a_row_of_totals(report, edited):
    def retype(rows):
        rows[0] |= {"span_item_kinds": "Tool ", "span_need": "Required"}
        rows[1]["span_need"], rows[3]["city"] = "Not needed", "Zu\u0308rich "
        return [*rows, {"id": "Total", "posting": 7, "format": 4}]

    made = report(edited(retype), "--by", "city")
    assert made.table("demand", "name", "postings", "required") == [("Python", "2", "1")]
    assert made.table("groups", "city") == [("Zürich",)] and "Warning" not in made.said


def test_a_span_without_its_text_is_warned_of(report, edited):
    assert "Left out 1 spans" in report(edited(lambda r: [r[0] | {"text": ""}, *r[1:]])).said


def test_deleted_postings_are_warned_of(report, edited):
    assert "skip 1" in report(edited(lambda rows: [row for row in rows if row["label"]])).said


def test_a_span_that_has_lost_its_posting_is_refused(report, edited):
    with pytest.raises(SkillSpanError, match="no valid `posting`"):
        report(edited(lambda rows: [rows[0] | {"posting": ""}, *rows[1:]]))


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "parquet"])
def test_a_kept_column_may_have_any_name(report, save, posting, suffix):
    names = ["n", "key", "file", "numbers", "label", "hash", "rows", "a.b/c~", 'it\'s "x"', "年"]
    path = save([posting("[SQL]", **{name: f"is {name}" for name in names})], f"r.{suffix}")
    made = report(path, *(word for name in names for word in ("--by", name)))
    groups = [sizes[0][0] for sizes in made.data["settings"]["sizes"].values()]
    assert groups == [f"is {name}" for name in names]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_lines_as_windows_saves_them(report, save, records, encoding):
    path = save(records)
    path.write_bytes(path.read_text("utf-8").replace("\n", "\r\n\r\n").encode(encoding))
    made = report(path, *(["--encoding", encoding] if encoding == "utf-16" else []))
    assert made.counts == COUNTS and "Good Python." in made.html


def test_what_is_no_result_file_names_the_remedy(report, save, records, tmp_path, root):
    (tmp_path / "torn.jsonl").write_text(json.dumps(records[0]) + '\n{"id"')
    for name in ("empty.csv", "empty.jsonl", "empty.parquet"):
        (tmp_path / name).touch()
    for path in (*tmp_path.iterdir(), root / "examples/postings.csv", tmp_path / "none.csv"):
        with pytest.raises(SkillSpanError, match="from `skillspan extract`"):
            report(path)
    with pytest.raises(SkillSpanError, match="Upgrade"):
        report(save([records[0] | {"format": 2}]))
    with pytest.raises(SkillSpanError, match="nothing to count"):
        report(save([records[1] | {"error": "The text is missing."}]))
