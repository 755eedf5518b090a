import random

import pytest

from spacy_skillspan.labels.offsets import RECOUNTED

WORDS = ["R", "Go", "SQL", "C++", "Excel", "and", "you", "know", "café", "🚀", "👩‍💻", "𝐁𝐨𝐥𝐝"]


def units(text):
    return len(text.encode("utf-16-le")) // 2


def test_doccanos_offsets_after_emoji(read, odd):
    found = read(odd / "doccano-utf16-offsets.jsonl")
    assert found == [(["mentor new staff"], ["SQL", "Go", "Rust"])]
    assert read.said == f"1 posting {RECOUNTED}. The first is 1."


@pytest.mark.parametrize("length", [len, units])
@pytest.mark.parametrize("seed", range(3))
def test_either_unit_gives_the_words_that_were_marked(read, save, length, seed):
    rng, rows, expected = random.Random(seed), [], []
    for number in range(40):
        words = [*rng.choices(WORDS, k=20), str(number)]
        places = sorted(rng.sample([i for i, word in enumerate(words) if word[0].isalpha()], 3))
        ends = [length(" ".join(words[: place + 1])) for place in places]
        spans = [[e - length(words[p]), e, "skill"] for p, e in zip(places, ends, strict=True)]
        rows.append({"text": " ".join(words), "label": spans})
        expected.append(([words[place] for place in places], []))
    assert read(save("a.jsonl", rows)) == expected


def test_a_quote_settles_what_the_edges_cannot(read, save):
    def row(quoted):
        span = {"start": 6, "end": 7, "label": "knowledge", "text": quoted}
        return {"text": "🚀🚀  R C", "spans": [span]}

    assert read(save("a.jsonl", [row("R"), row("C")])) == [([], ["R"]), ([], ["C"])]


def test_a_tie_goes_by_the_other_postings_or_is_reported(read, save):
    tie = {"text": "🚀🚀  R C", "label": [[6, 7, "knowledge"]]}
    assert read(save("a.jsonl", [tie])) == [([], ["R"])] and "equally well" in read.said
    in_characters = {"text": "🚀 SQL too", "label": [[2, 5, "knowledge"]]}
    assert read(save("a.jsonl", [tie, in_characters])) == [([], ["C"]), ([], ["SQL"])]
