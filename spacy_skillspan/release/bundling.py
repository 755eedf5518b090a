"""Putting an exported pipeline into the library."""

import shutil
from pathlib import Path
from typing import Any

import onnx
import srsly

from ..errors import SkillSpanError
from ..io.replacing import A_PIPELINE, replacing_folder
from ..tagging.onnx_model import _BUNDLED_GRAPH, BUNDLED_PIPELINE, GRAPH
from ..tagging.shared_weights import _cut_out
from .card import model_card


def _bundle(model: Path, released: dict[str, Any], metrics: dict[str, Any], models: Path) -> Path:
    """`released` is added to the model's meta, and its name gives the folder inside `models`."""
    meta = srsly.read_json(model / "meta.json") | released
    folder = models / f"{meta['lang']}_{meta['name']}"
    with replacing_folder(folder, A_PIPELINE, [model]) as draft:
        shutil.copytree(model, draft, dirs_exist_ok=True)
        srsly.write_json(draft / "meta.json", meta)
        (draft / "README.md").write_text(model_card(meta, metrics), encoding="utf-8")
        if folder.name != BUNDLED_PIPELINE.name:
            _share_embeddings(draft / "skillspan" / GRAPH)
    return folder


def _share_embeddings(graph: Path) -> None:
    table = max((weights.raw_data for weights in onnx.load(graph).graph.initializer), key=len)
    if table not in _BUNDLED_GRAPH.read_bytes():
        raise SkillSpanError(
            f"A second bundled model must have the word embeddings of {BUNDLED_PIPELINE.name}. "
            "Train it from the same encoder, with `frozen_layers` of 0 or more."
        )
    _cut_out(graph, table)
