"""Files as other programs write them. `postings.jsonl` holds each one's right result."""

import json
from pathlib import Path

import pytest

from spacy_skillspan import SkillSpanError, read_postings
from spacy_skillspan.extraction.cleaning import cleaned

FOLDER = Path(__file__).parent.parent / "data" / "odd-files"
CASES = {
    Path(case["file"]).name: case
    for case in map(json.loads, (FOLDER / "postings.jsonl").read_text("utf-8").splitlines())
}
REFUSALS = {"damaged-workbook.xlsx": "damaged", "deeply-nested-field.json": "nested deeper"}
ERROR_ROWS = {"formulas-without-saved-values.xlsx": "formula with no saved value"}
NOTICES = {
    "a-sheet-a-month.xlsx": "Not read: the sheet 'Feb'",
    "description-and-requirements-columns.csv": "'description' + 'requirements'",
    "no-header-two-columns.csv": "no header row",
    "posting-with-similar-jobs.json": "Not read: 'similar.description'",
    "reply-with-two-lists.json": "not read: the list 'featured'",
    "same-placeholder-in-every-row.csv": "every row holds the same words, 'None given'",
}
KEPT = {"merged-cells.xlsx": ["Health"] * 3, "partitioned-by-country.parquet": ["DK", "UK"]}


def read(name, said):
    flags = CASES[name].get("options", [])
    values = dict(zip(flags[::2], flags[1::2], strict=True))
    postings = read_postings(
        FOLDER / "postings" / name,
        text_columns=values.get("--text-column", "").split(),
        id_column=values.get("--id-column"),
        keep=values.get("--keep", "").split(),
        notify=said.append,
    )
    return [cleaned(posting, html=True) for posting in postings]


@pytest.mark.parametrize("name", sorted(CASES.keys() - REFUSALS.keys() - ERROR_ROWS.keys()))
def test_the_postings_are_read(name):
    case, said = CASES[name], []
    postings = [posting for posting in read(name, said) if not posting.error]
    text = "".join(f"{posting.text}\n" for posting in postings)
    assert len(postings) == case["postings"]
    assert [phrase for phrase in case.get("has", []) if phrase not in text] == []
    assert [phrase for phrase in case.get("lacks", []) if phrase in text] == []
    assert all(p.text.count(s) < 2 for p in postings for s in case.get("has", []) if len(s) > 20)
    assert [p.id for p in postings] == case.get("ids", [p.id for p in postings])
    assert [value for p in postings for value in p.meta.values()] == KEPT.get(name, [])
    assert NOTICES.get(name, "") in "\n".join(said)


@pytest.mark.parametrize("name", REFUSALS)
def test_a_refusal_names_the_cause(name):
    with pytest.raises(SkillSpanError, match=REFUSALS[name]):
        read(name, [])


@pytest.mark.parametrize("name", ERROR_ROWS)
def test_error_rows_name_the_cause(name):
    assert [ERROR_ROWS[name] in posting.error for posting in read(name, [])] == [True, True]
