import numpy as np

from spacy_skillspan.pipeline.groups import find_spans
from spacy_skillspan.tagging.crf import Crf
from spacy_skillspan.text.reading import read


def test_a_span_is_never_bare_punctuation_and_does_not_end_on_a_separator():
    reading = read(["(", "or", "Java", "/", "Go", "/"], {0})
    emissions = 20 * np.eye(3)[[1, 0, 1, 2, 2, 2]]
    assert [span[:2] for span in find_spans(reading, emissions, Crf(np.zeros((5, 3))))] == [(2, 5)]
