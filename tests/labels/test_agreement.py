import json

import numpy as np
import pytest
from statsmodels.stats import inter_rater

from spacy_skillspan import SkillSpanError
from spacy_skillspan.labels.agreement import cohen_kappa, fleiss_kappa

TEXT = "You write clear reports and plan budgets"
MARKED = {
    "ann": ["write clear reports", "plan budgets"],
    "bo": ["write clear reports and plan budgets"],
    "cy": ["clear reports", "plan budgets"],
}


def library_fleiss(ratings):
    return inter_rater.fleiss_kappa(inter_rater.aggregate_raters(ratings)[0])


def task(text, phrases):
    spans = [[text.index(phrase), text.index(phrase) + len(phrase), "SKILL"] for phrase in phrases]
    return json.dumps({"text": text, "label": spans}) + "\n"


@pytest.fixture
def files(tmp_path):
    for name, phrases in MARKED.items():
        alone = task("Be calm", ["calm"]) if name == "bo" else ""
        (tmp_path / f"{name}.jsonl").write_text(alone + task(TEXT, phrases))
    return [tmp_path / f"{name}.jsonl" for name in MARKED]


@pytest.mark.parametrize("seed", range(5))
def test_kappas_equal_those_of_statsmodels(seed):
    rng = np.random.default_rng(seed)
    ratings = np.where(rng.random((200, 4)) < 0.3, rng.integers(3, size=(200, 4)), 0)
    ratings[:90] = ratings[:90, :1]
    table = inter_rater.to_table(ratings[:, :2])[0]
    assert cohen_kappa(ratings[:, :2]) == pytest.approx(inter_rater.cohens_kappa(table).kappa)
    assert fleiss_kappa(ratings) == pytest.approx(library_fleiss(ratings))


def test_kappa_is_undefined_without_any_variation():
    assert cohen_kappa(np.zeros((4, 2), dtype=int)) is fleiss_kappa(np.ones((4, 3), int)) is None


def test_the_command_rates_tokens_and_spans_of_the_shared_postings(cli, files):
    result = cli("agreement", *files, "--json")
    token, span = map(json.loads, result.stdout.splitlines())
    tags = np.array([[0, 1, 2, 2, 0, 1, 2], [0, 1, 2, 2, 2, 2, 2], [0, 0, 1, 2, 0, 1, 2]]).T
    items = np.array([[1, 0, 0], [1, 0, 1], [0, 1, 0], [0, 0, 1], [0, 0, 0]])
    assert token["fleiss"] == pytest.approx(library_fleiss(tags))
    assert span["fleiss"] == pytest.approx(library_fleiss(items))
    assert len(token["cohen"]) == 3 and "1 of 2 postings" in result.stderr


def test_the_majority_wins_and_no_posting_is_lost(cli, files, tmp_path):
    cli("agreement", *files, "-o", tmp_path / "out" / "merged.jsonl")
    merged = map(json.loads, (tmp_path / "out" / "merged.jsonl").read_text().splitlines())
    assert [[span["text"] for span in row["spans"]] for row in merged] == [MARKED["ann"], ["calm"]]


def test_ties_are_reported(cli, files, tmp_path):
    result = cli("agreement", *files[:2], "-o", tmp_path / "merged.spacy")
    assert "1 tokens had a tied vote" in result.stderr


def test_files_without_a_shared_posting_are_refused(cli, files):
    files[0].write_text(task("Be tidy", ["tidy"]))
    with pytest.raises(SkillSpanError, match="No posting is in every file"):
        cli("agreement", *files)
