import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_skillspan.layers.pretrained import tokenizer_json
from spacy_skillspan.tagging.windows import NO_WORD, Windower
from spacy_skillspan.text.reading import read

WORDS = st.sampled_from(
    ["you", "Python", ".", "zxqv", "a-b-c-d-e-f-g-h-i-j-k", "[SEP]", "\n", "漢"]
)


@pytest.fixture(scope="module")
def tokenizer(sample):
    return tokenizer_json(str(sample / "encoder"))


@given(
    st.lists(WORDS, max_size=60), st.sets(st.integers(0, 60)), st.integers(1, 30), st.integers(1, 3)
)
def test_windows_fit_and_lose_no_piece(tokenizer, words, starts, size, passes):
    reading, windower = read(words, starts), Windower(tokenizer, size=size, passes=passes)
    once = windower.windows(reading, passes=1)
    assert [i for window in once for i in window.ids[1:-1]] == windower.pieces(reading).ids
    windows = windower.windows(reading)
    assert all(len(window.ids) == len(window.words) <= size + 2 for window in windows)
    covered = {word for window in windows for word in window.words} - {NO_WORD}
    assert covered == set(range(len(reading.words)))


def test_windows_end_with_a_sentence_and_a_second_pass_has_other_edges(tokenizer):
    reading = read(["you", "know", "."] * 4, {0, 3, 6, 9})
    windows = Windower(tokenizer, size=7, passes=2).windows(reading)
    edges = [(window.words[1], window.words[-2]) for window in windows]
    assert edges == [(0, 2), (0, 5), (3, 8), (6, 11), (9, 11)]


def test_a_literal_special_token_is_text(tokenizer):
    (window,) = Windower(tokenizer, size=20).windows(read(["[SEP]"], {0}))
    assert window.ids[-1] not in window.ids[:-1]
