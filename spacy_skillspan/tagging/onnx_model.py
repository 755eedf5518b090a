"""An exported model: the encoder with both heads as one ONNX graph, and the CRFs' weights.

Format 2 adds two things: a graph may take `case_ids`, and a model may be an ensemble, whose
further members have files such as `2-encoder.onnx`.
"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import check_format
from ..text.reading import Reading
from .bio import GROUPS, TAG_COUNT
from .crf import Crf, Floats
from .onnx_session import Session
from .shared_weights import _read_graph
from .windows import NO_WORD, Windower

MODEL_FORMAT = 2
GRAPH, TOKENIZER, SETTINGS = FILES = ("encoder.onnx", "tokenizer.json", "settings.json")
BUNDLED_PIPELINE = Path(__file__).parent.parent / "models" / "en_skillspan_sm"
_BUNDLED_GRAPH = BUNDLED_PIPELINE / "skillspan" / GRAPH


def _member_prefixes(settings: Mapping[str, Any]) -> list[str]:
    check_format("This model", settings["format"], MODEL_FORMAT)
    return ["", *(f"{number}-" for number in range(2, settings.get("members", 1) + 1))]


class OnnxModel:
    def __init__(self, files: Mapping[str, bytes], threads: int) -> None:
        self.files, self._threads = dict(files), threads
        settings = json.loads(files[SETTINGS])
        reading = {
            "size": settings["window"],
            "passes": settings["passes"],
            "single_sentences": settings["single_sentences"],
        }
        self._members = [
            (
                Windower(files[prefix + TOKENIZER].decode(), **reading),
                Session(files[prefix + GRAPH], threads),
            )
            for prefix in _member_prefixes(settings)
        ]
        self.crfs = {
            group: Crf(np.array(settings["crf"][group], np.float32), settings["threshold"][group])
            for group in GROUPS
        }

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return OnnxModel, (self.files, self._threads)

    @classmethod
    def from_folder(cls, folder: Path, threads: int) -> "OnnxModel":
        settings, files = (folder / SETTINGS).read_bytes(), {}
        for prefix in _member_prefixes(json.loads(settings)):
            files[prefix + GRAPH] = _read_graph(folder / (prefix + GRAPH), _BUNDLED_GRAPH)
            files[prefix + TOKENIZER] = (folder / (prefix + TOKENIZER)).read_bytes()
        return cls(files | {SETTINGS: settings}, threads)

    def emissions(self, reading: Reading) -> dict[str, Floats]:
        """`(words, 3)` scores for each group. An ensemble gives the mean of its members'."""
        scores = np.mean([_word_scores(*member, reading) for member in self._members], axis=0)
        return dict(zip(GROUPS, np.hsplit(scores, len(GROUPS)), strict=True))


def _word_scores(windower: Windower, session: Session, reading: Reading) -> Floats:
    """A word's scores are the mean over its pieces, in every window that holds them."""
    totals = np.zeros((len(reading.words), len(GROUPS) * TAG_COUNT))
    counts = np.zeros((len(reading.words), 1))
    # Int8 scales are set per call, so batching windows would change each one's result.
    for window in windower.windows(reading):
        assert window.cases is not None
        scores = session.run(input_ids=window.ids[None], case_ids=window.cases[None])[0]
        is_word = window.words != NO_WORD
        np.add.at(totals, window.words[is_word], scores[is_word])
        np.add.at(counts, window.words[is_word], 1)
    return totals / counts


def settings_file(windower: Windower, passes: int, crfs: Mapping[str, Crf]) -> bytes:
    settings = {
        "format": MODEL_FORMAT,
        "window": windower.size,
        "passes": passes,
        "single_sentences": windower.single_sentences,
        "crf": {group: crfs[group].weights.tolist() for group in GROUPS},
        "threshold": {group: crfs[group].threshold for group in GROUPS},
    }
    return json.dumps(settings).encode()
