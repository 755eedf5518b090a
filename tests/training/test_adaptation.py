import pytest
import spacy
import torch
from safetensors.torch import load_file

from spacy_skillspan import SkillSpanError
from spacy_skillspan.corpus.postings import read_corpus
from spacy_skillspan.layers.pretrained import load_tokenizer, tokenizer_json
from spacy_skillspan.tagging.windows import NO_WORD, Windower
from spacy_skillspan.training.adaptation import run
from spacy_skillspan.training.adaptation.masking import NOT_MASKED, Masker
from spacy_skillspan.training.adaptation.objectives import SpanBoundaryHead
from spacy_skillspan.training.adaptation.passages import cut_passages
from spacy_skillspan.training.adaptation.run import Recipe, adapt
from spacy_skillspan.training.distillation.transfer_set import HeldOut

NOTHING = HeldOut((), ())


@pytest.fixture(scope="module")
def texts(sample):
    return [doc.text for doc in read_corpus(spacy.blank("en").vocab, sample / "train.spacy")]


@pytest.fixture(scope="module")
def encoder(sample):
    return str(sample / "encoder")


@pytest.fixture(scope="module")
def windower(encoder):
    return Windower(tokenizer_json(encoder), size=60)


@pytest.mark.parametrize(("objective", "from_scratch"), [("mlm", False), ("span", True)])
def test_held_out_loss_falls_and_training_takes_the_result(
    texts, encoder, tmp_path, objective, from_scratch, make_config, fit
):
    recipe = Recipe(encoder, objective, from_scratch, epochs=10, window=32, rate=2e-3)
    summary = adapt(texts, tmp_path / "adapted", recipe, NOTHING)
    assert summary["loss_after"] < 0.9 * summary["loss_before"]
    nlp = fit(make_config(**{"encoder.name": str(tmp_path / "adapted"), "training.max_steps": 1}))
    (shim,) = nlp.get_pipe("transformer").model.shims
    saved = load_file(tmp_path / "adapted" / "model.safetensors")
    assert shim.transformer.embeddings.word_embeddings.weight.detach() == pytest.approx(
        saved["bert.embeddings.word_embeddings.weight"], abs=0.002
    )


def test_a_killed_run_goes_on_to_the_same_weights(texts, encoder, tmp_path, monkeypatch):
    recipe = Recipe(encoder, "span", epochs=3, batch_size=4, window=32, rate=1e-3)
    whole = adapt(texts, tmp_path / "whole", recipe, NOTHING)
    step, steps = run._Pretrainer.training_step, []

    def die_once(*arguments, **options):
        steps.append(1)
        if len(steps) == 11:
            raise KeyboardInterrupt
        return step(*arguments, **options)

    monkeypatch.setattr(run._Pretrainer, "training_step", die_once)
    with pytest.raises(KeyboardInterrupt):
        adapt(texts, tmp_path / "killed", recipe, NOTHING, save_steps=5)
    for _ in range(2):
        resumed = adapt(texts, tmp_path / "killed", recipe, NOTHING, save_steps=5)
    assert len(steps) == whole["steps"] + 1
    assert resumed["loss_after"] == pytest.approx(whole["loss_after"], abs=1e-3)


@pytest.mark.parametrize("masks_spans", [False, True])
def test_about_15_percent_is_masked_and_spans_are_whole_words(
    texts, encoder, windower, masks_spans
):
    torch.manual_seed(0)
    windows = cut_passages(texts, windower, NOTHING, 0).train * 5
    batch = Masker(load_tokenizer(encoder), masks_spans)(windows)
    is_masked = batch["labels"] != NOT_MASKED
    assert 0.12 < is_masked.sum() / batch["attention_mask"].sum() < 0.18
    for row, column in is_masked.nonzero().tolist() if masks_spans else []:
        left, right = batch["borders"][row, column].tolist()
        words = windows[row].words
        assert left < column < right and not is_masked[row, [left, right]].any()
        assert words[left] != words[left + 1] or words[left] == NO_WORD


def test_the_span_boundary_head_sees_only_the_borders_and_the_position():
    embeddings = torch.nn.Embedding(9, 4)
    hidden = torch.randn(1, 6, 4, requires_grad=True)
    is_masked = torch.tensor([[False, False, True, True, False, False]])
    borders = torch.tensor([1, 4]).expand(1, 6, 2)
    scores = SpanBoundaryHead(embeddings, 4)(hidden, is_masked, borders, embeddings.weight)
    scores[0, 0].backward()
    assert hidden.grad[0].abs().sum(1).nonzero().flatten().tolist() == [1, 4]
    assert not torch.allclose(scores[0], scores[1])


def test_excluded_and_repeated_sentences_are_left_out(windower):
    texts = ["You review code. You know Python.", "You review code. You know SQL."]
    passages = cut_passages(texts, windower, HeldOut([["you", "know", "python"]], ()), 0)
    assert [max(window.words) + 1 for window in passages.train + passages.held_out] == [4, 4]


def test_another_folder_is_not_overwritten(texts, encoder, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(SkillSpanError, match="is not an adapted encoder"):
        adapt(texts, tmp_path, Recipe(encoder), NOTHING)
