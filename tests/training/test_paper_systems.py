import pytest
import spacy

from spacy_skillspan import SkillSpanError
from spacy_skillspan.corpus.postings import read_corpus
from spacy_skillspan.evaluation.pipelines import predict, score_by_source
from spacy_skillspan.layers.tiny import make_tiny_encoder
from spacy_skillspan.pipeline.segmenter import read_doc
from spacy_skillspan.release.export import export
from spacy_skillspan.training import run
from spacy_skillspan.training.run import merge_configs, train

SYSTEMS = {
    "bert": "google-bert/bert-base-cased",
    "spanbert": "jjzha/spanbert-base-cased",
    "jobbert": "jjzha/jobbert-base-cased",
    "jobspanbert": "jjzha/jobspanbert-base-cased",
    "longformer": "allenai/longformer-base-4096",
}
TEXT = "You will review code and know Python. " * 12


@pytest.fixture(scope="module")
def gold(sample):
    return list(read_corpus(spacy.blank("en").vocab, sample / "train.spacy"))


@pytest.fixture(scope="module")
def single_task(make_config, tmp_path_factory):
    config = make_config(**{"corpora.train.augment": False})
    return train(config, tmp_path_factory.mktemp("single"), tasks="single")


@pytest.mark.parametrize("system", SYSTEMS)
def test_each_system_names_its_encoder_under_the_paper_preset(root, system):
    paths = [root / "configs" / f"{name}.cfg" for name in ("base", "paper", system)]
    config = merge_configs(paths, {})
    assert config["encoder"]["name"] == SYSTEMS[system]
    assert config["encoder"]["single_sentences"] == (system != "longformer")
    assert config["training"]["optimizer"]["encoder_rate"] == pytest.approx(0.38e-4)


def test_single_task_models_combine_with_an_encoder_each(single_task, gold):
    nlp = spacy.load(single_task)
    skill, knowledge = (nlp.get_pipe(f"{group}_transformer") for group in ("skill", "knowledge"))
    assert skill.model.to_bytes() != knowledge.model.to_bytes()
    scores = score_by_source(predict(nlp, gold))["ALL"]
    assert min(scores["skill"]["f"], scores["knowledge"]["f"]) > 0.9


def test_a_single_task_pipeline_exports_with_the_same_spans(single_task, gold, spans_of):
    nlp = spacy.load(single_task)
    exported = export(nlp, int8=False)
    assert [spans_of(exported(doc.text)) for doc in gold] == [spans_of(nlp(d.text)) for d in gold]


def test_a_single_task_pipeline_cannot_start_a_shared_encoder(single_task, make_config, fit):
    with pytest.raises(SkillSpanError, match="--tasks single"):
        fit(make_config(**{"paths.start_from": str(single_task)}))


def test_the_paper_preset_reads_each_sentence_alone_also_when_exported(make_config, fit):
    nlp = fit(make_config("paper", **{"training.max_steps": 2}))
    reading = read_doc(nlp(TEXT))
    assert len(nlp.get_pipe("transformer").model.shims[0].windower.windows(reading)) == 12
    emissions = export(nlp, int8=False).get_pipe("skillspan").onnx.emissions(reading)["skill"]
    assert emissions[:8] == pytest.approx(emissions[-8:])


def test_the_best_weights_outlive_a_restart(make_config, tmp_path, monkeypatch, gold):
    config = make_config(**{"run.keep_best": True, "corpora.train.augment": False})
    spacy_train = run.spacy_train

    def train_and_die(*arguments, **options):
        spacy_train(*arguments, **options)
        raise KeyboardInterrupt

    monkeypatch.setattr(run, "spacy_train", train_and_die)
    with pytest.raises(KeyboardInterrupt):
        train(config, tmp_path)
    badly = {"training.max_steps": 1}
    monkeypatch.setattr(run, "spacy_train", lambda *a, **o: spacy_train(*a, **o, overrides=badly))
    nlp = spacy.load(train(config, tmp_path))
    assert score_by_source(predict(nlp, gold))["ALL"]["combined"]["f"] > 0.8


def test_longformer_trains_on_whole_postings(make_config, tmp_path, gold):
    make_tiny_encoder([token.text for doc in gold for token in doc], tmp_path / "e", "longformer")
    settings = {"encoder.name": str(tmp_path / "e"), "encoder.window": 508}
    config = make_config("longformer", **settings, **{"corpora.train.augment": False})
    nlp = spacy.load(train(config, tmp_path))
    assert (
        len(nlp.get_pipe("transformer").model.shims[0].windower.windows(read_doc(nlp(TEXT)))) == 1
    )
    assert score_by_source(predict(nlp, gold))["ALL"]["combined"]["f"] > 0.6
    with pytest.raises(SkillSpanError, match="longformer encoder does not export"):
        export(nlp)
