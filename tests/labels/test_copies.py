import json
import zipfile

import pytest

from spacy_skillspan import SkillSpanError

FOUR = [
    (["mentor new staff"], ["SQL"]),
    (["write clear reports"], ["Rust"]),
    (["plan budgets"], ["Excel"]),
    (["lead reviews"], ["Java"]),
]
SPLIT, APPROVED, HALF = (
    f"doccano-{name}.zip"
    for name in ("work-split-between-annotators", "approved-only", "one-annotator-half-done")
)
CALM, SQL, GIT = [0, 4, "skill"], [5, 8, "knowledge"], [9, 12, "knowledge"]


def doccano(*spans, text="Calm SQL Git"):
    return {"text": text, "label": spans, "Comments": []}


@pytest.mark.parametrize("name", [SPLIT, APPROVED, HALF])
def test_each_posting_is_read_once_from_a_zip_a_folder_or_its_files(read, odd, tmp_path, name):
    with zipfile.ZipFile(odd / name) as archive:
        archive.extractall(tmp_path)
    for paths in ([odd / name], [tmp_path], sorted(tmp_path.iterdir())):
        assert read(*paths) == FOUR
        assert ("left out as unlabelled in" in read.said) == (name != APPROVED)


def test_evaluate_scores_no_empty_copy(cli, odd, tmp_path):
    cli("convert", odd / APPROVED, "-o", tmp_path / "four.spacy")
    split, clean = (cli("evaluate", p, "--json") for p in (odd / SPLIT, tmp_path / "four.spacy"))
    assert split.stdout == clean.stdout and "--keep-empty" in split.stderr


@pytest.mark.parametrize(
    ("name", "notice"),
    [
        (APPROVED, "admin.jsonl has no skill or knowledge labels, so it is left out"),
        (HALF, "2 postings left out as unlabelled in {}/annotator-b.jsonl"),
    ],
)
def test_what_is_not_labelled_is_no_disagreement(cli, odd, name, notice):
    result = cli("agreement", odd / name, "--json")
    assert [json.loads(line)["fleiss"] for line in result.stdout.splitlines()] == [1] * 4
    assert notice.format(odd / name) in result.stderr


def test_empty_copies_count_when_that_is_asked(cli, odd):
    result = cli("agreement", odd / HALF, "--json", "--keep-empty")
    assert all(json.loads(line)["fleiss"] < 0.7 for line in result.stdout.splitlines())


def test_split_work_has_no_agreement(cli, odd):
    with pytest.raises(SkillSpanError, match="skillspan convert"):
        cli("agreement", odd / SPLIT)


def test_an_empty_posting_is_trusted_only_if_the_export_lists_no_unread_ones(read, save):
    done = save("a.jsonl", [doccano(CALM, SQL), doccano(text="Hello.")])
    assert read(done) == [(["Calm"], ["SQL"]), ([], [])] and "--skip-empty" in read.said
    assert len(read(done, save("b.jsonl", [doccano(CALM, SQL), doccano(text="Hello.")]))) == 2
    assert len(read(done, keep_empty=False)) == 1
    admin = save("admin.jsonl", [doccano(), doccano(text="Hello.")])
    assert len(read(done, admin)) == 1 and "labelled by nobody" in read.said


def test_the_version_closest_to_the_others_is_kept(read, save):
    versions = [(CALM, GIT), (CALM, SQL), (CALM, SQL)]
    files = [save(f"{number}.jsonl", [doccano(*spans)]) for number, spans in enumerate(versions)]
    assert read(*files) == [(["Calm"], ["SQL"])]
    assert "1 posting left out as labelled differently" in read.said


def test_a_project_for_each_group_keeps_both(read, save, tmp_path):
    save("skill.jsonl", [doccano(CALM), doccano(text="Rust SQL")])
    save("knowledge.jsonl", [doccano(SQL), doccano(SQL, text="Rust SQL")])
    assert read(tmp_path) == [([], ["SQL"]), ([], ["SQL"]), (["Calm"], []), ([], [])]
    assert [doc.user_data["unlabelled"] for doc in read.docs] == [["skill"]] * 2 + [
        ["knowledge"]
    ] * 2


def test_results_that_went_through_doccano_are_read_as_corrected(read, save):
    imported = {"spans": [{"start": 9, "end": 12, "label": "SKILL"}], "model": "m", "format": 1}
    assert read(save("a.jsonl", [imported | doccano(SQL)])) == [([], ["SQL"])]


def test_prodigy_names_its_annotators_and_an_accepted_empty_task_counts(cli, save):
    spans = [{"start": 0, "end": 4, "label": "skill"}]
    rows = [
        {"text": text, "spans": found, "answer": "accept", "_annotator_id": name}
        for name, second in (("ann", spans), ("bo", []))
        for text, found in (("Calm cook", spans), ("Tidy cook", second))
    ]
    result = cli("agreement", save("all.jsonl", rows), "--json")
    (pair,) = json.loads(result.stdout.splitlines()[0])["cohen"]
    assert pair == {"annotators": ["ann", "bo"], "kappa": 0.5}
