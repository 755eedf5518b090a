import json

import pytest
import spacy

from spacy_skillspan.corpus.postings import read_corpus
from spacy_skillspan.evaluation.pipelines import predict, score_by_source
from spacy_skillspan.evaluation.review import find_mistakes


def test_each_kind_of_mistake_is_told_apart():
    doc = spacy.blank("en")("plan big budgets; calm; Git; tea; SQL")
    doc.user_data["id"] = "1"
    labelled = {"skill": {(0, 16), (18, 22)}, "knowledge": {(24, 27), (34, 37)}}
    found = {"skill": {(0, 4), (9, 16), (24, 27), (29, 32)}, "knowledge": {(34, 37)}}
    assert [(m.kind, m.labelled, m.found) for m in find_mistakes(doc, found, labelled)] == [
        ("boundary error", "plan big budgets", "plan | budgets"),
        ("miss", "calm", ""),
        ("false find", "", "tea"),
        ("wrong group", "Git", "Git"),
    ]


def test_a_corpus_scores_as_in_training(cli, nlp, sample):
    scores = json.loads(cli("evaluate", sample / "dev.spacy", "--json").stdout)["scores"]
    expected = score_by_source(predict(nlp, list(read_corpus(nlp.vocab, sample / "dev.spacy"))))
    assert scores["combined"]["f"] == pytest.approx(expected["ALL"]["combined"]["f"])
    assert scores["combined"]["f"] <= scores["combined"]["overlap_f"] <= 1


def test_a_boundary_error_counts_only_by_overlap(cli, tmp_path):
    posting = {"text": "Experience with Python.", "label": [[11, 22, "knowledge"]]}
    (tmp_path / "a.jsonl").write_text(json.dumps(posting))
    scores = json.loads(cli("evaluate", tmp_path / "a.jsonl", "--json").stdout)["scores"]
    assert (scores["knowledge"]["f"], scores["knowledge"]["overlap_f"]) == (0, 1)


def test_the_page_shows_mistakes_as_text(cli, page, check_views, tmp_path):
    text = "We offer <img src=x onerror=alert(1)> tea. Experience with Python and Docker."
    spans = [[text.index(p), text.index(p) + len(p), "knowledge"] for p in ("tea", "with Python")]
    (tmp_path / "a.jsonl").write_text(json.dumps({"id": "<b>1", "text": text, "label": spans}))
    cli("evaluate", tmp_path / "a.jsonl", "-o", tmp_path / "page.html")
    page.goto((tmp_path / "page.html").as_uri())
    assert "<b>1\tWe offer <img src=x onerror=alert(1)> tea." in page.inner_text("#miss")
    assert page.inner_text("#boundary-error mark") == "with Python"
    assert "Docker" in page.locator("#false-find mark").all_inner_texts()
    assert "\tskill\t" not in page.inner_text("#scores")
    assert "“Docker” as knowledge\nDocker tool · " in page.inner_text("#false-find")
    check_views()


def test_fine_tuning_on_one_group_leaves_the_other_alone(cli, trained, make_config, fit, tmp_path):
    text = "You will zap widgets and know Python.\n• Zap gadgets"
    row = {"text": text, "label": [[9, 20, "skill"], [40, 51, "skill"]]}
    (tmp_path / "a.jsonl").write_text(json.dumps(row))
    cli("convert", tmp_path / "a.jsonl", "-o", tmp_path / "own.spacy")
    trained.to_disk(tmp_path / "start")
    paths = {"paths.train": tmp_path / "own.spacy", "paths.start_from": tmp_path / "start"}
    settings = {"training.max_steps": 30, "training.optimizer.encoder_rate": 0.0003}
    doc = fit(make_config(**{key: str(path) for key, path in paths.items()}, **settings))(text)
    assert [span.text for span in doc.spans["skill"]] == ["zap widgets", "Zap gadgets"]
    assert "Python" in [span.text for span in doc.spans["knowledge"]]
