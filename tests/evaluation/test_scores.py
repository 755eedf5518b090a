import random

import pytest
import spacy
from nervaluate import Evaluator
from spacy.tokens import Doc, Span
from spacy.training import Example

from spacy_skillspan.corpus.postings import Sentence, to_doc
from spacy_skillspan.evaluation.docs import score_examples
from spacy_skillspan.tagging.bio import GROUPS, tags_to_spans

VOCAB = spacy.blank("en").vocab


def test_scores_agree_with_nervaluate():
    rng = random.Random(0)
    gold = [{g: rng.choices([0, 0, 1, 2], k=12) for g in GROUPS} for _ in range(30)]
    found = [{g: [rng.choice([t, t, t, 0, 1]) for t in row[g]] for g in GROUPS} for row in gold]
    scores = score_examples(
        Example(*(to_doc(VOCAB, [Sentence(["w"] * 12, tags)]) for tags in pair))
        for pair in zip(found, gold, strict=True)
    )

    def entities(rows, groups):
        return [
            [{"label": "X", "start": a, "end": b - 1} for a, b in tags_to_spans(row[group])]
            for row in rows
            for group in groups
        ]

    for key, groups in {"sc": GROUPS, "skill": ["skill"], "knowledge": ["knowledge"]}.items():
        evaluator = Evaluator(entities(gold, groups), entities(found, groups), ["X"], loader="dict")
        strict = evaluator.evaluate()["overall"]["strict"]
        expected = [strict.precision, strict.recall, strict.f1]
        assert [scores[f"spans_{key}_{m}"] for m in "prf"] == pytest.approx(expected)


def test_a_prediction_inside_a_gold_token_or_a_missing_group_counts_as_wrong():
    gold = Doc(VOCAB, words=["Java;", "SQL"])
    gold.spans["knowledge"] = [Span(gold, 0, 1), Span(gold, 1, 2)]
    found = Doc(VOCAB, words=["Java", ";", "SQL"], spaces=[False, True, True])
    found.spans["knowledge"] = [Span(found, 0, 1), Span(found, 2, 3)]
    found.spans["skill"] = [Span(found, 0, 1)]
    scores = score_examples([Example(found, gold)])
    assert (scores["spans_knowledge_p"], scores["spans_sc_p"]) == (0.5, pytest.approx(1 / 3))
