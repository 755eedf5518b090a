from collections import defaultdict
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_skillspan.errors import SkillSpanError
from spacy_skillspan.layers.crf_head import crf_loss
from spacy_skillspan.tagging.bio import INSIDE, OUTSIDE, spans_to_tags, tags_to_spans
from spacy_skillspan.tagging.crf import END, START, Crf
from spacy_skillspan.text.reading import Reading


def is_valid(tags):
    return all((a, b) != (OUTSIDE, INSIDE) for a, b in zip([OUTSIDE, *tags], tags, strict=False))


def every_path(emissions, weights):
    """Each valid tag sequence with its probability, by brute force."""
    scores = {
        tags: weights[START, tags[0]]
        + weights[END, tags[-1]]
        + emissions[range(len(tags)), tags].sum()
        + sum(weights[a, b] for a, b in zip(tags, tags[1:], strict=False))
        for tags in product(range(3), repeat=len(emissions))
        if is_valid(tags)
    }
    total = np.logaddexp.reduce(list(scores.values()))
    return {tags: np.exp(score - total) for tags, score in scores.items()}


@given(st.lists(st.integers(0, 2), max_size=20))
def test_tags_round_trip_once_orphans_are_repaired(tags):
    repaired = spans_to_tags(tags_to_spans(tags), len(tags))
    assert is_valid(repaired)
    assert tags_to_spans(repaired) == tags_to_spans(tags)
    assert [bool(tag) for tag in repaired] == [bool(tag) for tag in tags]
    assert (repaired == tags) == is_valid(tags)


@given(
    st.lists(st.integers(1, 5), min_size=1, max_size=4),
    st.integers(0, 10**6),
    st.sampled_from([None, 0.05, 0.35, 0.6]),
)
def test_spans_and_probabilities_match_brute_force(lengths, seed, threshold):
    rng = np.random.default_rng(seed)
    emissions, weights = rng.normal(0, 2, (sum(lengths), 3)), rng.normal(0, 1, (5, 3))
    expected, offset = [], 0
    for length in lengths:
        paths = every_path(emissions[offset : offset + length], weights)
        probability = defaultdict(float)
        for tags, path_probability in paths.items():
            for span in tags_to_spans(tags):
                probability[span] += path_probability
        spans = [] if threshold else tags_to_spans(max(paths, key=paths.get))
        for a, b in sorted(probability, key=probability.get, reverse=True) if threshold else ():
            if probability[a, b] >= threshold and all(b <= c or d <= a for c, d in spans):
                spans.append((a, b))
        for a, b in sorted(spans):
            expected.append((offset + a, offset + b, pytest.approx(probability[a, b])))
        offset += length
    assert Crf(weights, threshold).decode(emissions, lengths) == expected


@pytest.mark.parametrize("threshold", [0, -1, 35])
def test_a_threshold_must_be_a_probability(threshold):
    with pytest.raises(SkillSpanError, match="Give a probability"):
        Crf(np.zeros((5, 3)), threshold)


def test_the_training_loss_gives_no_probability_to_invalid_tags():
    rng = np.random.default_rng(0)
    emissions = rng.normal(0, 2, (4, 3)).astype("f")
    weights = rng.normal(0, 1, (5, 3)).astype("f")
    loss, _, _ = crf_loss([emissions], [[0, 1, 2, 0]], [Reading(lengths=[4])], weights)
    assert np.exp(-4 * loss) == pytest.approx(every_path(emissions, weights)[0, 1, 2, 0], rel=1e-3)
