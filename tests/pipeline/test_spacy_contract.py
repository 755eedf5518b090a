"""What a spaCy user does by habit either works, or is refused with the remedy."""

import pickle
import runpy
import shutil

import pytest
import spacy
from spacy.cli.debug_config import debug_config
from spacy.cli.debug_data import debug_data
from spacy.tokens import Span
from spacy.training import Example
from spacy.training.initialize import init_nlp
from thinc.api import Adam

import spacy_skillspan
from spacy_skillspan import SkillSpanError
from spacy_skillspan.corpus.postings import read_corpus, write_corpus
from spacy_skillspan.evaluation.docs import gold_example
from spacy_skillspan.release.export import export

TEXT = "You will review code and mentor junior colleagues. You have experience with Python."
CNN = {
    "@architectures": "spacy.HashEmbedCNN.v2",
    "width": 32,
    "depth": 1,
    "embed_size": 500,
    "window_size": 1,
    "maxout_pieces": 2,
    "subword_features": True,
    "pretrained_vectors": None,
}


def cnn_pipeline(**settings):
    nlp = spacy.blank("en")
    model = {"@architectures": "spacy_skillspan.CrfTagger.v2", "tok2vec": CNN}
    for group in ("skill", "knowledge"):
        nlp.add_pipe("skillspan_tagger", group, config={"group": group, "model": model, **settings})
    return nlp


def example(nlp, key, spans):
    reference = nlp.make_doc(TEXT)
    reference.spans[key] = [Span(reference, *span) for span in spans]
    return Example(nlp.make_doc(TEXT), reference)


@pytest.fixture(scope="module")
def saved(trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    trained.to_disk(folder)
    return folder


@pytest.mark.parametrize("old", [False, True])
def test_a_loaded_pipeline_goes_on_learning_at_its_full_rate(saved, root, old):
    nlp = spacy.load(root / "tests/releases/0.1.0/trained" if old else saved)
    optimizer = nlp.resume_training()
    losses = [nlp.update([example(nlp, "skill", [(0, 1)])])["skill"] for _ in range(12)]
    assert losses[-1] < losses[0] / 2
    assert optimizer.rate("W") == nlp.config["training"]["optimizer"]["head_rate"]


def test_a_loop_that_never_steps_the_schedule_learns_at_the_full_rate(make_config):
    nlp = init_nlp(make_config())
    for _ in range(2):
        nlp.update([example(nlp, "skill", [(2, 4)])])
    assert nlp._optimizer.rate("W") == nlp.config["training"]["optimizer"]["head_rate"]


def test_debug_config_and_debug_data_pass(root, sample, tmp_path, capsys):
    for copy in range(10):  # spaCy wants 100 examples
        shutil.copy(sample / "train.spacy", tmp_path / f"{copy}.spacy")
    settings = {"paths.train": str(tmp_path), "paths.dev": str(sample / "dev.spacy")}
    settings["encoder.name"] = str(sample / "encoder")
    for config in ("base.cfg", "whole/jobbert.cfg"):
        debug_config(root / "configs" / config, overrides=settings)
    debug_data(root / "configs/whole/jobbert.cfg", config_overrides=settings, silent=False)
    assert "training docs" in capsys.readouterr().out


def test_the_whole_configs_are_up_to_date(root):
    script = runpy.run_path(str(root / "scripts" / "whole_configs.py"))
    for name in script["PIPELINES"]:
        written = (root / "configs" / "whole" / f"{name}.cfg").read_text()
        assert written == script["whole_config"](root / "configs", name)


def test_one_epoch_with_no_limit_on_steps_ends_and_learns(make_config, fit):
    nlp = fit(make_config(**{"training.max_steps": 0, "training.max_epochs": 1}))
    assert abs(nlp.get_pipe("skill").crf.weights).max() > 0.01


def test_gold_under_another_key_or_overlapping_is_refused():
    nlp = cnn_pipeline()
    with pytest.raises(SkillSpanError, match=r"doc.spans\['sc'\].*spans_key"):
        nlp.initialize(lambda: [example(nlp, "sc", [(2, 4, "SKILL")])])
    with pytest.raises(SkillSpanError, match="'review code' and 'code and' overlap"):
        nlp.initialize(lambda: [example(nlp, "skill", [(2, 4), (3, 5)])])


def test_the_window_reader_checks_gold_too_and_follows_spans_key(
    make_config, sample, tmp_path, fit
):
    docs = list(read_corpus(spacy.blank("en").vocab, sample / "train.spacy"))
    for doc in docs:
        doc.spans["sc"] = [*doc.spans.pop("skill"), *doc.spans.pop("knowledge")]
    write_corpus(docs, tmp_path / "sc.spacy")
    config = make_config(**{"paths.train": str(tmp_path / "sc.spacy")})
    with pytest.raises(SkillSpanError, match="spans_key"):
        init_nlp(config)
    keys = {group: {"spans_key": "sc"} for group in ("skill", "knowledge")}
    nlp = fit(config.merge({"components": keys}))
    assert nlp.evaluate(map(gold_example, docs))["spans_sc_f"] > 0.8
    nlp.to_disk(tmp_path / "model")
    assert spacy_skillspan.load(tmp_path / "model")(docs[0].text).spans["skill"]


def test_both_taggers_can_share_a_key_on_any_tok2vec(tmp_path):
    nlp = cnn_pipeline(spans_key="sc")
    gold = [(2, 4, "SKILL"), (3, 4, "KNOWLEDGE"), (13, 14, "KNOWLEDGE")]
    nlp.initialize(lambda: [example(nlp, "sc", gold)])
    optimizer = Adam(0.01)
    for _ in range(30):
        nlp.update([example(nlp, "sc", gold)], sgd=optimizer)
    nlp.to_disk(tmp_path)
    doc = spacy.load(tmp_path)(TEXT)
    assert [(span.start, span.end, span.label_) for span in doc.spans["sc"]] == gold
    assert list(doc.spans) == ["sc"] and len(doc.spans["sc"].attrs["scores"]) == 3
    assert nlp.evaluate([example(nlp, "sc", gold)])["spans_knowledge_f"] == 1


@pytest.mark.parametrize("kind, name", [("trained", "skill"), ("exported", "skillspan")])
def test_a_threshold_is_used_and_saved_and_an_override_beats_it(root, tmp_path, kind, name):
    nlp = spacy.load(root / "tests/releases/0.1.0" / kind)
    assert nlp(TEXT).spans["skill"]
    nlp.get_pipe(name).threshold = 1.0
    assert not nlp(TEXT).spans["skill"]
    nlp.to_disk(tmp_path)
    from_bytes = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    for copy in (spacy.load(tmp_path), from_bytes, pickle.loads(pickle.dumps(nlp))):
        assert copy.get_pipe(name).threshold == 1.0
    changed = spacy.load(tmp_path, config={f"components.{name}.threshold": 0.2})
    assert changed.get_pipe(name).threshold == 0.2
    with pytest.raises(SkillSpanError, match="probability"):
        nlp.get_pipe(name).threshold = 35


def test_exporting_the_stock_transformer_is_refused_with_the_remedy(sample):
    nlp = spacy.blank("en")
    nlp.add_pipe("transformer", config={"model": {"name": str(sample / "encoder")}})
    for group in ("skill", "knowledge"):
        nlp.add_pipe("skillspan_tagger", group, config={"group": group})
    nlp.initialize()
    assert set(nlp(TEXT).spans) == {"skill", "knowledge"}
    with pytest.raises(SkillSpanError, match="WindowedTransformer"):
        export(nlp)
