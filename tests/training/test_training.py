import json
import random
import shutil
from itertools import islice
from unittest.mock import Mock

import numpy as np
import pytest
import spacy
import torch
from spacy.cli.evaluate import evaluate
from spacy.training.initialize import init_nlp
from transformers import AutoModel, BertTokenizer

from spacy_skillspan import SkillSpanError
from spacy_skillspan.corpus.postings import read_corpus, to_sentences
from spacy_skillspan.evaluation.docs import gold_example
from spacy_skillspan.evaluation.pipelines import predict, score_by_source
from spacy_skillspan.layers import encoder, pretrained
from spacy_skillspan.tagging.bio import GROUPS, tags_to_spans
from spacy_skillspan.training.augment import Augmenter
from spacy_skillspan.training.optimizer import GroupedAdamW
from spacy_skillspan.training.resume import steps_done


def encoder_weights(nlp):
    model = nlp.get_pipe("transformer").model.shims[0].transformer
    return {name: value.clone() for name, value in model.state_dict().items()}


def first_examples(nlp, sample):
    return [gold_example(doc) for doc in islice(read_corpus(nlp.vocab, sample / "train.spacy"), 2)]


def test_overfit_save_reload_and_evaluate(trained, sample, tmp_path, spans_of, capsys):
    gold = list(read_corpus(trained.vocab, sample / "train.spacy"))
    pairs = predict(trained, gold)
    assert score_by_source(pairs)["ALL"]["combined"]["f"] > 0.97
    trained.to_disk(tmp_path)
    reloaded = predict(spacy.load(tmp_path), gold)
    assert [spans_of(doc) for doc, _ in reloaded] == [spans_of(doc) for doc, _ in pairs]
    assert pairs[0][0]._.trf_data is None
    evaluate(str(tmp_path), sample / "train.spacy", silent=False)
    printed = capsys.readouterr().out
    assert all(name in printed for name in ("SPAN F", "SKILL", "KNOWLEDGE"))


@pytest.mark.parametrize("bf16", [False, True])
def test_the_encoder_and_both_crfs_learn_but_frozen_layers_do_not(
    make_config, sample, monkeypatch, bf16
):
    monkeypatch.setattr(encoder, "has_native_bf16", lambda: bf16)
    nlp = init_nlp(make_config(**{"encoder.frozen_layers": 1}))
    before = encoder_weights(nlp)
    # thinc's normal_init gives zeros, with which the encoder's first updates are all alike.
    assert nlp.get_pipe("skill").model.get_ref("output").get_param("W").std() > 0.01
    blank = [gold_example(nlp.make_doc(text)) for text in ("", "\n")]
    for examples in (blank[:1], blank, first_examples(nlp, sample) + blank):
        nlp.update(examples)
    changed = {n for n, value in encoder_weights(nlp).items() if not value.equal(before[n])}
    assert "encoder.layer.1.attention.self.query.weight" in changed
    assert all(name.startswith("encoder.layer.1.") for name in changed)
    for group in GROUPS:
        assert np.abs(nlp.get_pipe(group).crf.weights).max() > 0


def test_each_part_has_its_own_rate_and_the_schedule_ends_at_zero():
    optimizer = GroupedAdamW(
        encoder_rate=1.0,
        head_rate=2.0,
        crf_rate=3.0,
        steps=10,
        warmup=0.2,
        weight_decay=0,
        beta2=0.9,
    )
    rates = []
    for _ in range(11):
        rates.append([optimizer.rate(name) for name in ("transformer.W", "W", "crf")])
        optimizer.step_schedules()
    assert (rates[0], rates[1], rates[6], rates[10]) == (
        [0.5, 1, 1.5],
        [1, 2, 3],
        rates[0],
        [0] * 3,
    )


def test_a_killed_run_goes_on_from_its_checkpoint(make_config, fit, tmp_path, monkeypatch):
    checkpoint = tmp_path / "checkpoint"
    settings = {"training.max_steps": 10, "training.before_update.seconds": 0}
    config = make_config(**settings, **{"paths.checkpoint": str(checkpoint)})
    train_on, seen = encoder.EncoderShim.train_on, []

    def dies_at_the_seventh_step(shim, rows):
        seen.append((rows[0].tolist(), shim.transformer.encoder.layer[0].output.dense.bias.clone()))
        if len(seen) == 7:
            raise KeyboardInterrupt
        return train_on(shim, rows)

    monkeypatch.setattr(encoder.EncoderShim, "train_on", dies_at_the_seventh_step)
    with pytest.raises(KeyboardInterrupt):
        fit(config)
    assert steps_done(checkpoint) == 6
    fit(config)
    assert len(seen) == 7 + 5
    assert seen[7][0] == seen[6][0] and seen[7][1].equal(seen[6][1])


def test_silent_failures_of_the_stack_are_errors(trained, make_config, fit):
    with trained.select_pipes(disable="transformer"), pytest.raises(SkillSpanError, match="Enable"):
        trained("You know SQL.")
    with pytest.raises(SkillSpanError, match="window"):
        init_nlp(make_config(**{"encoder.window": 600}))
    with pytest.raises(SkillSpanError, match="no setting"):
        make_config(**{"training.max_stpes": 1})
    nlp = init_nlp(make_config())
    nlp.config["training"]["frozen_components"] = ["knowledge"]
    with pytest.raises(SkillSpanError, match="last listener"):
        spacy.training.loop.train(nlp)


def test_only_the_default_encoder_is_replaced_and_only_on_a_definite_no(sample, monkeypatch):
    missing, present = "./no/such/folder", str(sample / "encoder")
    monkeypatch.setattr(pretrained, "DEFAULT_ENCODER", missing)
    monkeypatch.setattr(pretrained, "FALLBACK_ENCODER", present)
    assert pretrained.choose_encoder(missing, None) == present
    with pytest.raises(SkillSpanError, match="cannot be loaded"):
        pretrained.choose_encoder(missing, missing)
    unavailable = OSError("Service Unavailable")
    unavailable.response = Mock(status_code=503)
    monkeypatch.setattr(pretrained.AutoConfig, "from_pretrained", Mock(side_effect=unavailable))
    with pytest.raises(SkillSpanError, match="folder' cannot be loaded .Service Unavailable"):
        pretrained.choose_encoder(missing, None)


def test_a_bare_cased_bf16_checkpoint_stays_cased_and_trains(make_config, sample, tmp_path):
    AutoModel.from_pretrained(sample / "encoder").to(torch.bfloat16).save_pretrained(tmp_path)
    vocabulary = BertTokenizer.from_pretrained(sample / "encoder").get_vocab()
    pieces = sorted(vocabulary, key=vocabulary.get)
    (tmp_path / "vocab.txt").write_text("\n".join(p.replace("~", "The") for p in pieces))
    assert json.loads(pretrained.tokenizer_json(str(tmp_path)))["normalizer"]["lowercase"] is False
    nlp = init_nlp(make_config(**{"encoder.name": str(tmp_path)}))
    assert nlp.update(first_examples(nlp, sample))["skill"] > 0
    nlp.to_disk(tmp_path / "saved")
    shutil.move(tmp_path / "vocab.txt", tmp_path / "gone")
    shim = spacy.load(tmp_path / "saved").get_pipe("transformer").model.shims[0]
    assert json.loads(shim.tokenizer_json)["normalizer"]["lowercase"] is False


def test_augmentation_adds_commas_and_keeps_every_span(sample):
    docs = read_corpus(spacy.blank("en").vocab, sample / "train.spacy")
    sentences = [sentence for doc in docs for sentence in to_sentences(doc)]
    augment, rng = Augmenter(sentences), random.Random(0)
    varied = [augment(sentence, rng) for sentence in sentences]
    assert any("," in sentence.words for sentence in varied)
    for old, new in zip(sentences, varied, strict=True):
        for group in GROUPS:
            before, after = ([b - a for a, b in tags_to_spans(s.tags[group])] for s in (old, new))
            assert before == after


def test_every_corpus_in_a_list_of_extra_ones_is_read(make_config, sample):
    def words_in_an_epoch(extra):
        settings = {"corpora.train.augment": False, "corpora.train.empty_share": 1.0}
        config = make_config(**settings, **{"paths.extra": extra}).interpolate()
        read = spacy.registry.resolve(config["corpora"])["train"]
        return sum(len(example.reference) for example in read(spacy.blank("en")))

    again = str(sample / "train.spacy")
    assert words_in_an_epoch([again, again]) == 3 * words_in_an_epoch(None) > 0
