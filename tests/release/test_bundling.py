import pytest
import spacy
import srsly

import spacy_skillspan
from spacy_skillspan import SkillSpanError
from spacy_skillspan.evaluation.pipelines import score_by_source
from spacy_skillspan.io.files import folder_digest
from spacy_skillspan.release.bundling import _bundle
from spacy_skillspan.release.card import release_meta
from spacy_skillspan.release.export import export
from spacy_skillspan.tagging.onnx_model import _BUNDLED_GRAPH, BUNDLED_PIPELINE

POSTING = "You will design data pipelines in Python."


@pytest.fixture
def bundle(nlp, tmp_path):
    scores = score_by_source([(nlp(POSTING), nlp(POSTING))])
    metrics = {"encoder": "any", "scores": {"dev": {"gold tokens": scores}}}
    meta = release_meta("second", "0.1.0", metrics, ["skillspan"])
    return lambda model: _bundle(model, meta, metrics, tmp_path)


def test_a_second_model_leaves_out_the_embeddings_and_is_saved_whole(bundle, tmp_path):
    folder = bundle(BUNDLED_PIPELINE)
    stored = sum(file.stat().st_size for file in (folder / "skillspan").glob("encoder.*"))
    assert stored < _BUNDLED_GRAPH.stat().st_size - 11_000_000
    spacy.load(folder).to_disk(tmp_path / "copy")
    assert (tmp_path / "copy/skillspan/encoder.onnx").read_bytes() == _BUNDLED_GRAPH.read_bytes()


def test_a_model_that_shared_other_embeddings_is_refused(bundle):
    folder = bundle(BUNDLED_PIPELINE)
    gap = folder / "skillspan/encoder.gap"
    srsly.write_json(gap, srsly.read_json(gap) | {"sha256": "of other weights"})
    with pytest.raises(SkillSpanError, match="another version of the library"):
        spacy_skillspan.load(folder)


def test_a_model_with_other_embeddings_does_not_replace_the_second_one(bundle, trained, tmp_path):
    before = folder_digest(bundle(BUNDLED_PIPELINE))
    export(trained).to_disk(tmp_path / "tiny")
    with pytest.raises(SkillSpanError, match="word embeddings of en_skillspan_sm"):
        bundle(tmp_path / "tiny")
    assert folder_digest(tmp_path / "en_second") == before
