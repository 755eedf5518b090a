"""Turning a trained torch pipeline into one that runs on ONNX Runtime."""

import tempfile
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import spacy
import torch
from spacy.language import Language
from thinc.api import to_numpy

from ..errors import SkillSpanError
from ..layers.encoder import EncoderShim
from ..pipeline.onnx_tagger import OnnxTagger
from ..pipeline.tagger import CrfTagger
from ..tagging.bio import GROUPS
from ..tagging.onnx_model import GRAPH, SETTINGS, TOKENIZER, settings_file
from ..tagging.onnx_session import Session
from ..tagging.windows import _CASES
from ..training.tasks import ENCODER_PIPES
from .quantize import _quantize

_META_KEPT = ("name", "version", "description", "encoder", "sources", "license", "author")


class _Emissions(torch.nn.Module):
    """From `(1, pieces)` ids to `(1, pieces, 6)` scores, with one encoder or one per group.

    The heads are linear, so scoring pieces and then averaging equals the reverse order.
    """

    def __init__(self, transformers: list[Any], taggers: list[CrfTagger]) -> None:
        super().__init__()
        self.transformers = torch.nn.ModuleList(transformers)
        heads = [tagger.model.get_ref("output") for tagger in taggers]
        weights, biases = (
            [torch.tensor(to_numpy(head.get_param(name))) for head in heads] for name in "Wb"
        )
        weight = torch.cat(weights) if len(transformers) == 1 else torch.block_diag(*weights)
        self.head = torch.nn.Linear(weight.shape[1], weight.shape[0])
        self.head.load_state_dict({"weight": weight, "bias": torch.cat(biases)})

    def forward(
        self, input_ids: torch.Tensor, case_ids: torch.Tensor | None = None
    ) -> torch.Tensor:
        cases = {} if case_ids is None else {"token_type_ids": case_ids}
        states = [encoder(input_ids, **cases).last_hidden_state for encoder in self.transformers]
        scores: torch.Tensor = self.head(torch.cat(states, dim=-1))
        return scores


def export(
    trained: Language, *, int8: bool = True, passes: int | None = None, piece_scales: bool = True
) -> Language:
    taggers = {pipe.group: pipe for _, pipe in trained.pipeline if isinstance(pipe, CrfTagger)}
    encoders = [name for name in ENCODER_PIPES if name in trained.pipe_names]
    if set(taggers) != set(GROUPS) or not encoders:
        raise SkillSpanError(
            "Export needs a trained pipeline with a `transformer` and a tagger for each group."
        )
    models = [trained.get_pipe(name).model for name in encoders]  # type: ignore[attr-defined]
    shims = [shim for model in models for shim in model.shims if isinstance(shim, EncoderShim)]
    listen = all("listener" in tagger.model.ref_names for tagger in taggers.values())
    if len(shims) < len(models) or not listen:
        raise SkillSpanError(
            "Only spacy_skillspan.WindowedTransformer.v1 with spacy_skillspan.CrfTagger.v1 can be "
            "exported. Train with those, as configs/base.cfg does, or use this pipeline as it is."
        )
    first = shims[0]  # single-task encoders come from one config, so they read alike
    module = _Emissions([shim.transformer for shim in shims], [taggers[g] for g in GROUPS])
    crfs = {group: tagger.crf for group, tagger in taggers.items()}

    exported = spacy.blank("en", config={"nlp": {"tokenizer": trained.config["nlp"]["tokenizer"]}})
    exported.add_pipe("skillspan_segmenter")
    tagger = exported.add_pipe("skillspan")
    assert isinstance(tagger, OnnxTagger)
    tagger.load_files(
        {
            GRAPH: _graph(module.cpu().eval(), first, int8, piece_scales),
            TOKENIZER: first.tokenizer_json.encode(),
            SETTINGS: settings_file(first.windower, passes or first.passes, crfs),
        }
    )
    exported.meta.update({key: trained.meta[key] for key in _META_KEPT if key in trained.meta})
    exported.meta["precision"] = "int8" if int8 else "float32"
    return exported


def _graph(module: _Emissions, shim: EncoderShim, int8: bool, piece_scales: bool) -> bytes:
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the tracer warns of every shape test in transformers
        path = Path(folder) / GRAPH
        for transformer in module.transformers:
            transformer.set_attn_implementation("eager")
        try:
            # Traced on a short window, ModernBERT would leave out its local attention mask.
            shortest, longest = (_inputs(n + 2, shim.case_embedding) for n in (1, shim.window))
            _trace(module, path, longest)
            _check_parity(module, path, shortest, longest)
        except Exception as error:  # torch and ONNX Runtime have no common error for this
            architecture = module.transformers[0].config.model_type
            raise SkillSpanError(
                f"This {architecture} encoder does not export to a graph that gives torch's "
                "scores at every length. Use the pipeline as it is, with torch."
            ) from error
        if int8:
            _quantize(path, piece_scales)
        return path.read_bytes()


def _inputs(length: int, has_cases: bool) -> dict[str, torch.Tensor]:
    places = torch.arange(length)[None]
    cases = {"case_ids": places % len(_CASES)} if has_cases else {}
    return {"input_ids": 5 + places % 20, **cases}


def _trace(module: _Emissions, path: Path, inputs: dict[str, torch.Tensor]) -> None:
    torch.onnx.export(
        module,
        tuple(inputs.values()),
        path,
        input_names=list(inputs),
        output_names=["emissions"],
        dynamic_axes={name: {1: "pieces"} for name in (*inputs, "emissions")},
        opset_version=17,
        dynamo=False,
    )


@torch.no_grad()
def _check_parity(module: _Emissions, path: Path, *windows: dict[str, torch.Tensor]) -> None:
    """Tracing silently fixes any branch that depends on the length."""
    session = Session(path.read_bytes())
    for inputs in windows:
        scores = session.run(**{name: ids.numpy() for name, ids in inputs.items()})
        np.testing.assert_allclose(scores, module(**inputs).numpy(), atol=0.01)
