import runpy
import shutil

import numpy as np
import pytest
import spacy
from spacy.training.initialize import init_nlp

from spacy_skillspan import SkillSpanError
from spacy_skillspan.corpus.postings import read_corpus
from spacy_skillspan.layers.pretrained import tokenizer_json
from spacy_skillspan.layers.tiny import make_tiny_encoder
from spacy_skillspan.release.card import model_card
from spacy_skillspan.release.ensemble import join
from spacy_skillspan.release.export import export
from spacy_skillspan.tagging.windows import Windower
from spacy_skillspan.text.reading import read
from spacy_skillspan.training.code_digest import code_digest
from spacy_skillspan.training.run import train

WORDS = "You know Python ( and SQL ) , R / Go .".split()


def model(**settings):
    return {f"components.transformer.model.{name}": value for name, value in settings.items()}


def emissions(nlp, words):
    return nlp.get_pipe("skillspan").onnx.emissions(read(words, {0}))["knowledge"]


@pytest.fixture(scope="module")
def roberta(sample, tmp_path_factory):
    docs = read_corpus(spacy.blank("en").vocab, sample / "train.spacy")
    folder = tmp_path_factory.mktemp("roberta")
    make_tiny_encoder([token.text for doc in docs for token in doc], folder, "roberta")
    return str(folder)


def test_roberta_gets_the_pieces_of_the_text_as_people_space_it(roberta):
    windower = Windower(tokenizer_json(roberta), size=64)
    pieces = windower.pieces(read(WORDS, {0}))
    assert windower._tokenizer.decode(pieces.ids) == " You know Python (and SQL), R/Go."


def test_only_a_case_embedding_lets_an_uncased_encoder_see_case(
    trained, make_config, fit, tmp_path
):
    settings = {"encoder.frozen_layers": 0, "training.max_steps": 20}
    fit(make_config(**settings, **model(case_embedding=True))).to_disk(tmp_path)
    with pytest.raises(SkillSpanError, match="`case_embedding` = True"):
        init_nlp(make_config(**{"paths.start_from": str(tmp_path)}))
    nlp = spacy.load(tmp_path)
    cased, uncased = export(nlp, int8=False), export(trained, int8=False)
    lower = [word.lower() for word in WORDS]
    assert np.allclose(emissions(uncased, WORDS), emissions(uncased, lower))
    assert not np.allclose(emissions(cased, WORDS), emissions(cased, lower), atol=0.01)
    doc = nlp.get_pipe("transformer")(spacy.tokens.Doc(nlp.vocab, WORDS))
    (in_torch,) = nlp.get_pipe("knowledge").model.predict([doc])
    assert emissions(cased, WORDS) == pytest.approx(in_torch, abs=1e-3)


def layers(nlp):
    return nlp.get_pipe("transformer").model.shims[0].transformer.encoder.layer


def test_chosen_layers_are_kept_and_saved(make_config, tmp_path):
    whole = layers(init_nlp(make_config()))
    init_nlp(make_config(**model(layers=[1]))).to_disk(tmp_path)
    (kept,) = layers(spacy.load(tmp_path))
    assert kept.output.dense.weight.equal(whole[1].output.dense.weight)
    with pytest.raises(SkillSpanError, match="has 2 BERT-style layers"):
        init_nlp(make_config(**model(layers=[2])))


def test_a_shallower_model_starts_from_the_trained_layers_that_it_keeps(
    trained, make_config, tmp_path
):
    def start(folder, kept):
        return init_nlp(make_config(**{"paths.start_from": str(folder)}, **model(layers=kept)))

    trained.to_disk(tmp_path / "whole")
    start(tmp_path / "whole", [1]).to_disk(tmp_path / "cut")
    (kept,) = layers(start(tmp_path / "cut", [1]))
    assert kept.output.dense.weight.equal(layers(trained)[1].output.dense.weight)
    assert not kept.output.dense.weight.equal(
        layers(init_nlp(make_config()))[1].output.dense.weight
    )
    for other in ([0], None):
        with pytest.raises(SkillSpanError, match=r"`layers` = \[1\]"):
            start(tmp_path / "cut", other)


def test_an_ensemble_averages_members_with_different_tokenizers(
    trained, roberta, make_config, fit, tmp_path
):
    other = fit(make_config(**{"encoder.name": roberta, "training.max_steps": 10}))
    members = [export(nlp) for nlp in (trained, other)]
    expected = np.mean([emissions(member, WORDS) for member in members], axis=0)
    join(members).to_disk(tmp_path)
    ensemble = spacy.load(tmp_path)
    assert emissions(ensemble, WORDS) == pytest.approx(expected)
    assert ensemble.meta["encoder"].startswith("an ensemble of")
    assert "taggers on an ensemble of" in model_card(ensemble.meta, {"scores": {}})
    assert ensemble.meta["name"] == "skillspan_ensemble"
    for unfit in (ensemble, trained):
        with pytest.raises(SkillSpanError, match="single model"):
            join([members[1], unfit])


def test_modernbert_exports_with_its_local_attention(make_config, tmp_path):
    make_tiny_encoder(WORDS, tmp_path, "modernbert")
    local = model(transformer_config={"local_attention": 20})
    nlp = init_nlp(make_config(**{"encoder.name": str(tmp_path)}, **local))
    doc = nlp.get_pipe("transformer")(spacy.tokens.Doc(nlp.vocab, WORDS))
    (in_torch,) = nlp.get_pipe("knowledge").model.predict([doc])
    assert in_torch.any()
    assert emissions(export(nlp, int8=False), WORDS) == pytest.approx(in_torch, abs=1e-4)


def test_a_change_to_the_code_but_not_to_its_comments_trains_again(root, tmp_path):
    shutil.copytree(root / "spacy_skillspan" / "training", tmp_path / "training")
    before, file = code_digest(tmp_path), tmp_path / "training" / "augment.py"
    file.write_text(file.read_text().replace('"""Making', '"""On making') + "# A note.\n")
    assert code_digest(tmp_path) == before
    file.write_text(file.read_text() + "_SWAP_SHARE = 0.9\n")
    assert code_digest(tmp_path) != before


def test_training_and_exporting_never_replace_the_pipeline_that_they_read(
    trained, make_config, root, tmp_path
):
    trained.to_disk(folder := tmp_path / "model")
    with pytest.raises(SkillSpanError, match="one of the inputs"):
        train(make_config(**{"paths.start_from": str(folder)}), tmp_path)
    with pytest.raises(SkillSpanError, match="one of the inputs"):
        runpy.run_path(str(root / "scripts" / "export.py"))["main"](str(folder), folder)
    assert "transformer" in spacy.load(folder).pipe_names
