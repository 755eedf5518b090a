from spacy_skillspan.corpus.postings import UNLABELLED_KEY
from spacy_skillspan.evaluation.pipelines import score_by_source
from spacy_skillspan.release.card import release_meta, score_rows


def test_a_group_without_labels_gets_no_score(nlp):
    predicted, gold = nlp.make_doc("plan budgets"), nlp.make_doc("plan budgets")
    predicted.spans["skill"], gold.spans["skill"] = [predicted[:]], [gold[:]]
    gold.user_data[UNLABELLED_KEY] = ["knowledge"]
    scores = score_by_source([(predicted, gold)])
    metrics = {"encoder": "tiny", "scores": {"own": {"gold tokens": scores}}}
    assert score_rows(metrics)[0][-3:] == ["100.0", "100.0", "no labels"]
    performance = release_meta("own", "0.1.0", metrics, [])["performance"]
    assert performance["spans_skill_f"] == 1
    assert "spans_knowledge_f" not in performance
