import json

import numpy as np
import pytest

from spacy_skillspan.linking import fitting
from spacy_skillspan.linking.index import load_index
from spacy_skillspan.linking.linker import Linker
from spacy_skillspan.linking.precedents import Answer
from spacy_skillspan.linking.scorer import Scorer, bundled_scorers

ITEMS = [
    fitting.Labelled("budget forecasts", "phrase", Answer([6], False)),
    fitting.Labelled("stuff", "phrase", Answer([], True, True)),
]


@pytest.fixture(scope="module")
def linker(taxonomy):
    return Linker(load_index(taxonomy, threads=1))


@pytest.mark.parametrize("fit", [fitting.fit, fitting.fit_averaged])
def test_fitting_finds_known_probabilities_which_survive_saving(fit):
    chance, choices, expected = np.random.default_rng(0), [], []
    for _ in range(3000):
        values = chance.normal(5, 1, chance.integers(1, 4))
        odds = np.exp([*(2 * values - 11), 0])
        expected.append(odds / odds.sum())
        right = np.arange(len(odds)) == chance.choice(len(odds), p=expected[-1])
        matrix = np.stack([np.ones_like(values), values], axis=1)
        choices.append(fitting.Choice(["any", "value"], matrix, right[:-1], right[-1], 1))
    saved = json.loads(json.dumps(fit(choices).to_json()))
    scorer = Scorer(saved.pop("names"), **{key: np.array(value) for key, value in saved.items()})
    found = np.concatenate([scorer.probabilities(choice.matrix) for choice in choices])
    assert np.abs(found - np.concatenate([shares[:-1] for shares in expected])).mean() < 0.02


def test_the_bundled_weights_are_for_todays_features(linker):
    links, categories = (
        list(choices(linker, ITEMS)) for choices in (fitting.link_choices, fitting.category_choices)
    )
    assert links[0].names == bundled_scorers()["links"].names
    assert categories[0].names == bundled_scorers()["categories"].names
    for choices in (links, categories):
        assert [(c.is_right.sum(), c.may_be_none) for c in choices] == [(1, False), (0, True)]


def test_a_sampled_taxonomy_keeps_names_vectors_and_answers_together(linker):
    items = [fitting.Labelled(str(n), "phrase", Answer([n], False)) for n in range(9)]
    index, moved = fitting.own_taxonomy(linker.index, items, size=6, aliases=0, seed=0)
    assert len(moved) == 2
    for item in moved:
        (place,) = item.answer.concepts
        label = linker.index.concepts[int(item.name)].label
        assert index.concepts[place].names == [label]
        assert index.name_vectors[place] @ index.embedder.embed(label) > 0.95
