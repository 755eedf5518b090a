import json
import zipfile
from pathlib import Path

import pytest
import xlsxwriter

from spacy_skillspan import SkillSpanError
from spacy_skillspan.linking.taxonomy import read_taxonomy

ODD_FILES = Path(__file__).parent.parent / "data/odd-files/taxonomies"
ESCO = "http://data.europa.eu/esco/skill"
SKILLS = (
    "conceptUri,skillType,reuseLevel,preferredLabel,altLabels,hiddenLabels\n"
    f'{ESCO}/1,skill/competence,transversal,use spreadsheets software,"a\nb",MS Office Excel\n'
    f"{ESCO}/2,knowledge,cross-sector,computer vision,,Keras\n"
    f"{ESCO}/3,knowledge,cross-sector,SPARK,,\n"
)
HIERARCHY = (
    "Level 2 URI,Level 2 preferred term,Level 3 URI\n"
    ",,\n"
    f"{ESCO}/office,office work,{ESCO}/tables\n"
    f"{ESCO}/ict,computing,\n"
)
RELATIONS = (
    "conceptUri,broaderUri\n"
    f"{ESCO}/1,{ESCO}/tables\n"
    f"{ESCO}/2,{ESCO}/3\n"
    f"{ESCO}/3,{ESCO}/2\n"
    f"{ESCO}/3,{ESCO}/ict\n"
)


def read(*sources, label_column=None, notify=print):
    return read_taxonomy(sources, label_column=label_column, encoding="utf-8", notify=notify)


def zipped(path, **files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(f"download/{name}.csv", content)
    return path


@pytest.fixture
def esco(tmp_path):
    return zipped(tmp_path / "esco.zip", skills_en=SKILLS, skillsHierarchy_en=HIERARCHY)


@pytest.fixture
def table(tmp_path):
    def write(content, name="t.csv"):
        (tmp_path / name).write_text(content)
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("name", "labels", "parent"),
    [
        ("header-lookalike-in-a-cell.csv", "Welding|Python|Leadership|Baking", "Trade"),
        ("onet-technology-skills.txt", "Docker", "Application server software"),
        (
            "onet-software-skills.csv",
            "Docker|Kubernetes|Microsoft Excel",
            "Application server software",
        ),
        (
            "lightcast-reply.json",
            "Docker (Software)|Python (Programming Language)|Communication|PMP Certification",
            "Information Technology",
        ),
    ],
)
def test_published_files_need_no_flags(name, labels, parent):
    concepts = read(ODD_FILES / name)
    assert ([c.label for c in concepts], concepts[0].parent) == (labels.split("|"), parent)


def test_a_reply_keeps_its_ids():
    uris = [concept.uri for concept in read(ODD_FILES / "lightcast-reply.json")]
    assert uris == ["KS120", "KS121", "KS122", "KS123"]


def test_occupations_never_become_concepts_unasked(table):
    path = table("O*NET-SOC Code,Title,Gadget\n15-1252.00,Software Developers,Docker\n")
    with pytest.raises(SkillSpanError, match="--label-column one of.*Gadget"):
        read(path)
    assert [c.label for c in read(path, label_column="title")] == ["Software Developers"]


def test_a_cell_that_reads_like_a_header_loses_no_row(table):
    with pytest.raises(SkillSpanError, match="'Craft', 'Sort'"):
        read(table("Craft,Sort\nWelding,Trade\nLeadership,Skill\nBaking,Trade\n"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv", "Our skills\n\nlabel,aliases\nWelding,\nBaking,\n"),
        ("t.txt", "label\nWelding\nBaking\n"),
        ("t.json", json.dumps(["Welding", "Baking"])),
        ("t.jsonl", '{"name": "Welding"}\n{"name": "Baking"}\n'),
    ],
)
def test_plain_lists(table, name, content):
    assert [c.label for c in read(table(content, name))] == ["Welding", "Baking"]


def test_a_misspelt_label_column_is_refused(table, esco):
    for sources in ([], [esco]):
        with pytest.raises(SkillSpanError, match="no column 'tol'.*'Name', 'Tool'"):
            read(*sources, table("Name,Tool\nAda,Docker\n"), label_column="tol")


def test_esco_as_zip_or_folder(esco, tmp_path):
    zipfile.ZipFile(esco).extractall(tmp_path / "esco")
    concepts = read(esco)
    assert concepts == read(tmp_path / "esco")
    assert (concepts[0].group, concepts[0].aliases) == ("skill", ["a", "b", "MS Office Excel"])


def test_a_second_source_joins_only_the_same_thing(esco, table):
    tools = table("Code\tTool\n\tMicrosoft Excel\n\tKeras\n\tKeras\n\tApache Spark\n", "tools.tsv")
    concepts = read(esco, tools, label_column="tool")
    assert concepts[0].added_aliases == ["Microsoft Excel"]
    assert [c.uri for c in concepts[3:]] == ["tools:Keras", "tools:Apache%20Spark"]


def test_relations_come_in_a_second_zip_or_in_the_same(esco, tmp_path):
    relations = zipped(tmp_path / "relations.zip", broaderRelationsSkillPillar=RELATIONS)
    whole = zipped(
        tmp_path / "whole.zip",
        skills_en=SKILLS,
        skillsHierarchy_en=HIERARCHY,
        broaderRelationsSkillPillar_en=RELATIONS,
    )
    concepts = read(whole)
    assert [c.parent for c in concepts] == ["office work", "computing", "computing"]
    assert concepts == read(esco, relations) == read(relations, esco)
    said = []
    assert [c.parent for c in read(esco, notify=said.append)] == ["", "", ""]
    assert "no ESCO category" in said[-1]
    with pytest.raises(SkillSpanError, match="classification download"):
        read(relations)


def test_aliases_may_be_separated_by_commas_and_an_acronym_is_one(table):
    concepts = read(table("Name;Synonyms\nKubernetes;k8s, kube\nRed Hat Linux RHL;\n"))
    assert [c.aliases for c in concepts] == [["k8s", "kube"], ["Red Hat Linux", "RHL"]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b\n1,2", "--label-column"),
        ("id,label\n1,x\n1,y", "both"),
        ("id,label\n1,", "row 1"),
        ("label\n" + "x" * 1001, "limit of 1,000"),
        ("", "no labels"),
    ],
    ids=range(5),
)
def test_a_bad_table_names_the_remedy(table, content, message):
    with pytest.raises(SkillSpanError, match=message):
        read(table(content))


def test_a_later_sheet_that_holds_data_is_named(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "skills.xlsx") as book:
        book.add_worksheet("Trades").write_column(0, 0, ["label", "Welding"])
        book.add_worksheet("Empty")
        book.add_worksheet("Food").write_column(0, 0, ["label", "Baking"])
    notices = []
    assert [concept.label for concept in read(path, notify=notices.append)] == ["Welding"]
    assert notices[0] == f"{path}: not read: the sheet 'Food'. Only the first sheet is read."
