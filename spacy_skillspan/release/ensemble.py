"""Joining exported pipelines into one that averages their scores."""

import json
from collections.abc import Sequence

import numpy as np
from spacy.language import Language

from ..errors import SkillSpanError
from ..pipeline.onnx_tagger import OnnxTagger
from ..tagging.bio import GROUPS
from ..tagging.onnx_model import GRAPH, MODEL_FORMAT, SETTINGS, TOKENIZER, _member_prefixes
from .card import _ENSEMBLE_OF


def join(members: Sequence[Language], name: str = "skillspan_ensemble") -> Language:
    """The first pipeline becomes the ensemble. All read with its window, passes and thresholds.

    The members' encoders and tokenizers may differ. Their emission scores and their CRFs' weights
    are averaged, which is the same as multiplying their distributions over tags.
    """
    taggers = [_tagger(nlp) for nlp in members]
    models = [tagger.onnx for tagger in taggers]
    crfs = {g: np.mean([model.crfs[g].weights for model in models], 0).tolist() for g in GROUPS}
    settings = json.loads(models[0].files[SETTINGS])
    settings |= {"format": MODEL_FORMAT, "members": len(models), "crf": crfs}
    files = {SETTINGS: json.dumps(settings).encode()}
    for prefix, model in zip(_member_prefixes(settings), models, strict=True):
        files |= {prefix + file: model.files[file] for file in (GRAPH, TOKENIZER)}
    taggers[0].load_files(files)
    encoders = ", ".join(nlp.meta.get("encoder", "unknown") for nlp in members)
    # The first member's name, scores and credits would otherwise pass for the ensemble's.
    sources = {str(source): source for nlp in members for source in nlp.meta.get("sources", ())}
    precisions = " and ".join(sorted({nlp.meta.get("precision", "int8") for nlp in members}))
    members[0].meta = {
        "name": name,
        "encoder": _ENSEMBLE_OF + encoders,
        "sources": list(sources.values()),
        "precision": precisions,
    }
    return members[0]


def _tagger(nlp: Language) -> OnnxTagger:
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, OnnxTagger) and "members" not in json.loads(pipe.onnx.files[SETTINGS]):
            return pipe
    raise SkillSpanError("Each member of an ensemble must be a single model. Export it first.")
