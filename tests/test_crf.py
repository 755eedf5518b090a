from collections import defaultdict
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_skillspan.bio import INSIDE, OUTSIDE, spans_to_tags, tags_to_spans
from spacy_skillspan.crf import END, START, decode
from spacy_skillspan.reading import Reading
from spacy_skillspan.training.crf_head import crf_loss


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


@given(st.lists(st.integers(1, 5), min_size=1, max_size=4), st.integers(0, 10**6))
def test_spans_and_probabilities_match_brute_force(lengths, seed):
    rng = np.random.default_rng(seed)
    emissions, weights = rng.normal(0, 2, (sum(lengths), 3)), rng.normal(0, 1, (5, 3))
    expected, offset = [], 0
    for length in lengths:
        paths = every_path(emissions[offset : offset + length], weights)
        probability = defaultdict(float)
        for tags, path_probability in paths.items():
            for span in tags_to_spans(tags):
                probability[span] += path_probability
        for a, b in tags_to_spans(max(paths, key=paths.get)):
            expected.append((offset + a, offset + b, pytest.approx(probability[a, b])))
        offset += length
    assert decode(emissions, lengths, weights) == expected


def test_the_training_loss_gives_no_probability_to_invalid_tags():
    rng = np.random.default_rng(0)
    emissions = rng.normal(0, 2, (4, 3)).astype("f")
    weights = rng.normal(0, 1, (5, 3)).astype("f")
    loss, _, _ = crf_loss([emissions], [[0, 1, 2, 0]], [Reading(lengths=[4])], weights)
    assert np.exp(-4 * loss) == pytest.approx(every_path(emissions, weights)[0, 1, 2, 0], rel=1e-3)
