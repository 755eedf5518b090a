import pickle

import pytest
import spacy
import xlsxwriter

import spacy_skillspan
from spacy_skillspan import SkillSpanError
from spacy_skillspan.items.counting import ItemFinder
from spacy_skillspan.items.overrides import read_overrides

EXPECTED = {
    "Rota Plan Pro/MS Excel": [("Rotaplan", "tool"), ("Excel", "tool")],
    "google sheets": [("spreadsheet software", "tool")],
    "excellent communication skills": [],
}


def found(path):
    finder = ItemFinder(read_overrides(path))
    return {p: [(i["name"], i["kind"]) for i in finder.of_phrase(p)] for p in EXPECTED}


@pytest.fixture
def table(root):
    return (root / "examples" / "overrides.csv").read_text()


@pytest.mark.parametrize(
    "saved",
    [
        str.encode,
        lambda text: text.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("action,wording", "Action, Wording ").encode() + b",,,\n\n",
    ],
)
def test_items_are_added_merged_renamed_and_blocked(table, tmp_path, saved):
    (tmp_path / "own.csv").write_bytes(saved(table))
    assert found(tmp_path / "own.csv") == EXPECTED


@pytest.mark.parametrize(
    "row, message",
    [
        ("drop,SQL,,", "'drop' is no action"),
        ("merge,SQL,,", "needs a `target`"),
        ("add,,,", "no wording"),
        ("add,SQL,,gadget", "'gadget' is no kind"),
    ],
)
def test_a_wrong_rule_is_named_with_its_row(table, tmp_path, row, message):
    (tmp_path / "own.csv").write_text(table + row)
    with pytest.raises(SkillSpanError, match=f"row 6.*{message}"):
        read_overrides(tmp_path / "own.csv")


def test_rules_that_form_a_circle_end(tmp_path):
    (tmp_path / "own.csv").write_text("action,wording,target\nmerge,Java,SQL\nmerge,SQL,Java\n")
    assert len(ItemFinder(read_overrides(tmp_path / "own.csv")).of_phrase("Java")) == 1


def test_overrides_are_saved_with_the_pipeline(table, tmp_path):
    (tmp_path / "own.csv").write_text(table)
    nlp = spacy_skillspan.load(overrides=tmp_path / "own.csv", threads=1)
    nlp.to_disk(tmp_path / "saved")
    (tmp_path / "own.csv").unlink()
    for copy in (spacy.load(tmp_path / "saved"), pickle.loads(pickle.dumps(nlp))):
        (items,) = copy("You have experience with Excel.").spans["knowledge"].attrs["items"]
        assert items == [{"name": "Excel", "kind": "tool", "uri": None}]


def test_rules_on_a_later_sheet_are_not_dropped_silently(tmp_path, caplog):
    with xlsxwriter.Workbook(path := tmp_path / "overrides.xlsx") as book:
        for name, wording in (("Mine", "Excel"), ("Yours", "Python")):
            sheet = book.add_worksheet(name)
            sheet.write_row(0, 0, ["action", "wording"])
            sheet.write_row(1, 0, ["block", wording])
    read_overrides(path)
    assert "not read: the sheet 'Yours'" in caplog.text
