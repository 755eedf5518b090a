"""What holds for the torch pipeline and the bundled one alike."""

import pickle
import shutil

import pytest
import spacy
import srsly
from hypothesis import given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc

import spacy_skillspan
from spacy_skillspan import SkillSpanError
from spacy_skillspan.evaluation.out_of_domain import score_case_records
from spacy_skillspan.evaluation.pipelines import score_cases
from spacy_skillspan.tagging.onnx_model import BUNDLED_PIPELINE

POSTING = "You will review code and mentor junior colleagues.\nYou have experience with Python."


@pytest.fixture(params=["trained", "nlp"], scope="module")
def pipeline(request):
    return request.getfixturevalue(request.param)


def scored(doc):
    return [
        (s.text, p) for g in doc.spans.values() for s, p in zip(g, g.attrs["scores"], strict=True)
    ]


@pytest.mark.parametrize("text", ["", " ", "\n\t\n", "🚀", "\x00", "\u200b", "[SEP]", "a" * 5000])
def test_odd_text_sets_both_groups(pipeline, text):
    alone = pipeline(text)
    _, batched, _ = pipeline.pipe(["", text, POSTING])
    for doc in (alone, batched):
        assert doc.text == text
        assert set(doc.spans) == {"skill", "knowledge"}


@settings(max_examples=25)
@given(st.lists(st.sampled_from([*POSTING.split(), "\n", "•", "🚀", "\x00", "**", "SQL;Java"])))
def test_spans_are_scored_and_never_edged_by_whitespace(pipeline, words):
    doc = pipeline(" ".join(words))
    for name, group in doc.spans.items():
        for span, score in zip(group, group.attrs["scores"], strict=True):
            assert span.label_ == name.upper() and 0 < score <= 1
            assert span.text == span.text.strip()
        assert all(a.end <= b.start for a, b in zip(group, list(group)[1:], strict=False))


def test_the_end_of_a_long_unbroken_posting_is_tagged(pipeline):
    doc = pipeline("holiday and pension " * 400 + ". You have experience with Python and SQL.")
    assert doc.spans["knowledge"][-1].text == "SQL"


def test_a_doc_keeps_its_tokens_and_sentence_starts(pipeline):
    words, starts = ["C", "#", ".", "SQL;Excel", "now"], [True, False, False, False, True]
    doc = pipeline(Doc(pipeline.vocab, words=words, sent_starts=starts))
    assert [(token.text, token.is_sent_start) for token in doc] == list(
        zip(words, starts, strict=True)
    )


def test_a_lone_surrogate_gets_a_clear_error(pipeline):
    with pytest.raises(SkillSpanError, match="character 2"):
        pipeline("a \ud83d b")


@pytest.mark.parametrize("model", ["en_skillspan_sm", "en_skillspan_xs"])
def test_the_bundled_models_meet_the_cases_of_raw_and_scraped_text(model, root):
    cases = srsly.read_jsonl(root / "tests/data/raw-text.jsonl")
    raw = score_cases(spacy_skillspan.load(model), cases)
    assert raw["met"] >= 0.95 * raw["total"], raw["missed"]
    cases = list(srsly.read_jsonl(root / "tests/data/scraped-text.jsonl"))
    scraped = score_case_records(cases, spacy_skillspan.extract([c["text"] for c in cases], model))
    assert scraped["met"] >= 0.9 * scraped["total"], scraped["missed"]


def test_bundled_spans_do_not_depend_on_batch_position_or_threads(nlp):
    long = POSTING * 12
    expected = scored(nlp(long))
    assert expected
    assert scored(list(nlp.pipe([POSTING, "", long]))[2]) == expected
    assert scored(spacy_skillspan.load(threads=2)(long)) == expected


def test_the_pipe_works_in_another_pipeline_and_is_saved_with_it(nlp, tmp_path):
    host = spacy.blank("en")
    host.add_pipe("sentencizer")
    host.add_pipe("skillspan")
    text = "Requirements\nExperience with C#\nPython"
    assert [span.text for span in host(text).spans["knowledge"]] == ["C#", "Python"]
    host.to_disk(tmp_path)
    for copy in (spacy.load(tmp_path), pickle.loads(pickle.dumps(host))):
        assert scored(copy(text)) == scored(host(text))


def test_a_model_from_a_later_release_or_none_at_all_gets_a_clear_error(tmp_path):
    folder = shutil.copytree(BUNDLED_PIPELINE, tmp_path / "model")
    path = folder / "skillspan" / "settings.json"
    srsly.write_json(path, srsly.read_json(path) | {"format": 99})
    with pytest.raises(SkillSpanError, match="Upgrade"):
        spacy_skillspan.load(folder)
    with pytest.raises(SkillSpanError, match="neither an installed pipeline"):
        spacy_skillspan.load("en_skillspan_nothing")
