import csv
import json
import zipfile

import pytest
from spacy.vocab import Vocab

from spacy_skillspan import SkillSpanError
from spacy_skillspan.corpus.postings import read_corpus, unlabelled_groups
from spacy_skillspan.labels.importing import BLANK, MISQUOTED, MOVED, OVERLAPPING, LabelReader

TEXT = "You write SQL reports."
SPANS = [(4, 21, "Skill"), (10, 13, "KNOWLEDGE")]
EXPECTED = {"skill": ["write SQL reports"], "knowledge": ["SQL"]}
CONLL = "You\tO\tO\nwrite\tB-Skill\tO\nSQL\tI-Skill\tB-Knowledge\nreports\tI-Skill\tO\n.\tO\tO\n"
ROWS = {
    "doccano": {"id": 1, "text": TEXT, "label": SPANS, "Comments": []},
    "old doccano": {"data": TEXT, "labels": SPANS},
    "doccano with relations": {
        "text": TEXT,
        "entities": [{"start_offset": a, "end_offset": b, "label": c} for a, b, c in SPANS],
    },
    "prodigy": {
        "text": TEXT,
        "answer": "accept",
        "tokens": [{"text": "You", "start": 0, "end": 3, "id": 0}],
        "spans": [{"start": a, "end": b, "label": c} for a, b, c in SPANS],
    },
    "tokens": {
        "tokens": ["You", "write", "SQL", "reports", "."],
        "tags_skill": list("OBIIO"),
        "tags_knowledge": list("OOBOO"),
    },
}


def texts(doc):
    return {group: [span.text for span in spans] for group, spans in doc.spans.items()}


def write(path, *rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def read(path, *labels):
    return LabelReader(labels, "utf-8", print).read([path])


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.zip"])
@pytest.mark.parametrize("tool", ROWS)
def test_every_tool_gives_the_same_spans(tmp_path, tool, name):
    write(tmp_path / name, ROWS[tool], ROWS[tool])
    if name == "a.zip":
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            archive.writestr("admin.jsonl", f"{json.dumps(ROWS[tool])}\n" * 2)
            archive.writestr("__MACOSX/._admin.jsonl", b"\xff")
    assert [texts(doc) for doc in read(tmp_path / name)] == [EXPECTED] * 2


@pytest.mark.parametrize(
    "content",
    [
        CONLL,
        "\ufeff" + CONLL.replace("\n", "\r\n"),
        CONLL.replace("\t", "  ").rstrip(),
        "-DOCSTART- O O\n\n" + CONLL.replace("-Skill", "").replace("B-Knowledge", "U"),
    ],
)
def test_conll_as_people_save_it(tmp_path, content):
    (tmp_path / "a.conll").write_bytes(content.encode())
    assert [texts(doc) for doc in read(tmp_path / "a.conll")] == [EXPECTED]


def test_one_tag_column_may_hold_both_groups_and_postings_are_kept_apart(tmp_path):
    posting = "-DOCSTART- -X- -X- O\n\nGit N B-NP S-Tool\nSQL N I-NP I-Tool\ncalm J O B-SKILL\n\n"
    (tmp_path / "a.conll").write_text(posting * 2)
    expected = {"skill": ["calm"], "knowledge": ["Git", "SQL"]}
    assert [texts(doc) for doc in read(tmp_path / "a.conll", "tool=knowledge")] == [expected] * 2


def test_every_changed_span_is_counted_and_listed(cli, tmp_path):
    spans = [(5, 22, "skill"), (10, 21, "skill"), (3, 4, "skill"), (20, 99, "knowledge")]
    misquoted = {"start": 10, "end": 13, "label": "knowledge", "text": "Git"}
    labels = write(
        tmp_path / "a.jsonl",
        {"id": "=1+1", "text": TEXT, "spans": [*spans, misquoted]},
        ROWS["prodigy"] | {"answer": "reject"},
    )
    result = cli("convert", labels, "-o", tmp_path / "own.spacy")
    (doc,) = read_corpus(Vocab(), tmp_path / "own.spacy")
    assert texts(doc) == {"skill": ["write SQL reports."], "knowledge": ["SQL"]}
    assert f"1 span {MOVED}" in result.stderr and f"2 spans {BLANK}" in result.stderr
    with (tmp_path / "own-changes.csv").open(encoding="utf-8-sig") as file:
        changes = list(csv.DictReader(file))
    assert sorted(change["change"] for change in changes[1:]) == sorted(
        [MOVED, OVERLAPPING, BLANK, BLANK, MISQUOTED]
    )
    assert "'reject'" in changes[0]["change"] and changes[1]["id"] == "'=1+1"


@pytest.mark.parametrize("suffix", ["jsonl", "spacy"])
def test_results_go_in_as_they_are_and_score_100(cli, root, tmp_path, suffix):
    results = tmp_path / f"results.{suffix}"
    cli("extract", root / "examples" / "postings.csv", "-o", results, "--workers", 1)
    result = cli("evaluate", results, "--json")
    assert json.loads(result.stdout)["scores"]["combined"]["f"] == 1
    assert not result.stderr


def test_a_group_without_any_span_is_unlabelled_also_after_a_round_trip(cli, tmp_path):
    labels = write(tmp_path / "a.jsonl", {"text": TEXT, "label": SPANS[:1]}, {"text": "Hello."})
    cli("convert", labels, "-o", tmp_path / "b.jsonl")
    cli("convert", tmp_path / "b.jsonl", "-o", tmp_path / "c.spacy")
    assert [unlabelled_groups(doc) for doc in read(tmp_path / "c.spacy")] == [["knowledge"]] * 2


def test_a_repeated_text_is_never_on_both_sides(cli, tmp_path):
    rows = [{"text": f"{TEXT} {number % 10}", "label": SPANS} for number in range(30)]
    cli(
        "convert", write(tmp_path / "a.jsonl", *rows), "-o", tmp_path / "b.spacy", "--hold-out", 0.2
    )
    kept, held = (
        [doc.text for doc in read(tmp_path / f"b{end}.spacy")] for end in ("", "-held-out")
    )
    assert (len(kept), len(held)) == (24, 6) and not set(kept) & set(held)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"text": "Git", "label": [[0, 3, "TOOL"]]}', '--label "TOOL=skill"'),
        ("a.jsonl", '{"text": "Git", "label": ["positive"]}', "is no span"),
        ("a.jsonl", '{"text": "Git"}', "no skill or knowledge labels"),
        ("a.jsonl", "", "no skill or knowledge labels"),
        ("a.jsonl", '{"body": "Git"}', 'no "text"'),
        ("a.jsonl", '{"text": "Git"', "Line 1 is not valid JSON"),
        ("a.jsonl", '{"text": "Git", "format": 2, "groups": []}', "Upgrade"),
        ("a.jsonl", '{"tokens": ["Git"], "tags_skill": []}', "one tag for each token"),
        ("a.conll", "Git\tB\nand\n", "a.conll:2"),
        ("a.conll", "Git\tNN\n", "'NN' is no tag"),
        ("a.zip", "Git", "Cannot unpack"),
        ("a.spacy", "Git", "damaged"),
        ("a.csv", "Git", "NAME.jsonl"),
    ],
)
def test_bad_files_get_a_clear_error(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(SkillSpanError, match=message):
        read(tmp_path / name)


def test_the_labels_are_never_overwritten(cli, tmp_path):
    labels = write(tmp_path / "a.jsonl", ROWS["doccano"])
    with pytest.raises(SkillSpanError, match="among the inputs"):
        cli("convert", labels, "-o", labels)


def test_case_and_spaces_around_a_label_do_not_matter(cli, tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "Git", "label": [[0, 3, " KNOWLEDGE "]]}')
    assert "1 knowledge" in cli("convert", tmp_path / "a.jsonl", "-o", tmp_path / "a.spacy").stderr
