import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_skillspan.pipeline.groups import find_spans
from spacy_skillspan.tagging.crf import Crf
from spacy_skillspan.tagging.edges import tidy
from spacy_skillspan.text.reading import read


@pytest.mark.parametrize(
    "marked, kept",
    [
        ("( Spark , < Hive ) > .", "Hive"),
        ("( < Hive ) >", "Hive"),
        ("< ( Hadoop > , Spark )", "Hadoop"),
        ("< Amazon Web Services ( AWS > ) .", "Amazon Web Services ( AWS )"),
        ("( < deep ) learning >", "( deep ) learning"),
        ("< cloud platforms ( AWS > , Azure )", "cloud platforms"),
        ("< manage ( small ) teams >", "manage ( small ) teams"),
        ("< SQL , ] >", "SQL"),
        ("< (Hadoop > Spark)", "(Hadoop"),
        ("< ) >", None),
    ],
)
def test_a_span_is_cut_or_grown_to_matched_brackets(marked, kept):
    marks = marked.split()
    words = [word for word in marks if word not in "<>"]
    span = tidy(words, (marks.index("<"), marks.index(">") - 1), (0, len(words)))
    assert (span and " ".join(words[slice(*span)])) == kept


@given(st.lists(st.tuples(st.sampled_from("ab()[],"), st.integers(0, 2), st.booleans())))
def test_spans_have_matched_brackets_and_keep_to_their_sentence(rows):
    words = [word for word, _, _ in rows]
    starts = {place for place, (_, _, is_start) in enumerate(rows) if is_start and place % 3 == 0}
    reading = read(words, starts)
    emissions = 9 * np.eye(3)[[rows[token][1] for token in reading.tokens]]
    taken = 0
    for start, end, _ in find_spans(reading, emissions, Crf(np.zeros((5, 3)))):
        text = "".join(words[start:end])
        assert text.count("(") == text.count(")") and text.count("[") == text.count("]")
        assert taken <= start and not starts & set(range(start + 1, end))
        taken = end
