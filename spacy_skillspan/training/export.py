"""Turning a trained torch pipeline into one that runs on ONNX Runtime."""

import logging
import tempfile
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import spacy
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from spacy.language import Language
from thinc.api import to_numpy

from ..bio import GROUPS
from ..errors import SkillSpanError
from ..onnx_model import GRAPH, SETTINGS, TOKENIZER, settings_file
from ..pipeline.onnx_tagger import OnnxTagger
from ..pipeline.tagger import CrfTagger
from .encoder import EncoderShim

_META_KEPT = ("name", "version", "description", "encoder", "sources", "license", "author")


class _Emissions(torch.nn.Module):
    """`(1, pieces)` ids to `(1, pieces, 3 a group)` scores.

    The heads are linear, so scoring pieces and then averaging equals the reverse order.
    """

    def __init__(self, transformer: Any, taggers: list[CrfTagger]) -> None:
        super().__init__()
        self.transformer = transformer
        heads = [tagger.model.get_ref("output") for tagger in taggers]
        weights, biases = (
            torch.tensor(np.concatenate([to_numpy(head.get_param(name)) for head in heads]))
            for name in "Wb"
        )
        self.head = torch.nn.Linear(weights.shape[1], len(biases))
        self.head.load_state_dict({"weight": weights, "bias": biases})

    def forward(self, input_ids: torch.Tensor) -> torch.Tensor:
        scores: torch.Tensor = self.head(self.transformer(input_ids).last_hidden_state)
        return scores


def export(trained: Language, *, int8: bool = True, passes: int | None = None) -> Language:
    taggers = {pipe.group: pipe for _, pipe in trained.pipeline if isinstance(pipe, CrfTagger)}
    if set(taggers) != set(GROUPS) or "transformer" not in trained.pipe_names:
        raise SkillSpanError(
            "Export needs a trained pipeline with a `transformer` and a tagger for each group."
        )
    (shim,) = trained.get_pipe("transformer").model.shims  # type: ignore[attr-defined]
    assert isinstance(shim, EncoderShim)
    module = _Emissions(shim.transformer, [taggers[group] for group in GROUPS]).cpu().eval()
    crf_weights = {group: tagger.crf_weights for group, tagger in taggers.items()}

    exported = spacy.blank("en", config={"nlp": {"tokenizer": trained.config["nlp"]["tokenizer"]}})
    exported.add_pipe("skillspan_segmenter")
    tagger = exported.add_pipe("skillspan")
    assert isinstance(tagger, OnnxTagger)
    tagger.load_files(
        {
            GRAPH: _graph(module, int8),
            TOKENIZER: shim.tokenizer_json.encode(),
            SETTINGS: settings_file(shim.window, passes or shim.passes, crf_weights),
        }
    )
    exported.meta.update({key: trained.meta[key] for key in _META_KEPT if key in trained.meta})
    exported.meta["precision"] = "int8" if int8 else "float32"
    return exported


def _graph(module: _Emissions, int8: bool) -> bytes:
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the tracer warns of every shape test in transformers
        path = Path(folder) / GRAPH
        module.transformer.set_attn_implementation("eager")
        torch.onnx.export(
            module,
            (torch.full((1, 8), 5),),
            path,
            input_names=["input_ids"],
            output_names=["emissions"],
            dynamic_axes={"input_ids": {1: "pieces"}, "emissions": {1: "pieces"}},
            opset_version=17,
            dynamo=False,
        )
        if int8:
            _quantize(path)
        return path.read_bytes()


def _quantize(path: Path) -> None:
    graph = onnx.load(path)
    logging.disable(logging.WARNING)
    try:
        # Without VNNI, full-range weights overflow and one scale a tensor costs 1.2 F1.
        quantize_dynamic(
            graph,
            path,
            weight_type=QuantType.QInt8,
            per_channel=True,
            reduce_range=True,
            op_types_to_quantize=["MatMul", "Gather"],
            nodes_to_exclude=[node.name for node in graph.graph.node if "/head/" in node.name],
        )
    finally:
        logging.disable(logging.NOTSET)
