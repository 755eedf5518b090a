"""An exported model: the encoder with both heads as one ONNX graph, and the CRFs' weights."""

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
from .windows import NO_WORD, Windower

MODEL_FORMAT = 1
GRAPH, TOKENIZER, SETTINGS = FILES = ("encoder.onnx", "tokenizer.json", "settings.json")
BUNDLED_PIPELINE = Path(__file__).parent.parent / "models" / "en_skillspan_sm"


class OnnxModel:
    def __init__(self, files: Mapping[str, bytes], threads: int) -> None:
        self.files = dict(files)
        settings = json.loads(files[SETTINGS])
        check_format("This model", settings["format"], MODEL_FORMAT)
        self.crfs = {
            group: Crf(np.array(settings["crf"][group], np.float32), settings["threshold"][group])
            for group in GROUPS
        }
        self._windower = Windower(
            files[TOKENIZER].decode(),
            size=settings["window"],
            passes=settings["passes"],
            single_sentences=settings["single_sentences"],
        )
        self._session = Session(files[GRAPH], threads)

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        return OnnxModel, (self.files, self._session.threads)

    @classmethod
    def from_folder(cls, folder: Path, threads: int) -> "OnnxModel":
        return cls({name: (folder / name).read_bytes() for name in FILES}, threads)

    def emissions(self, reading: Reading) -> dict[str, Floats]:
        """For each group `(words, 3)` scores: the mean over a word's pieces in all windows."""
        totals = np.zeros((len(reading.words), len(GROUPS) * TAG_COUNT))
        counts = np.zeros((len(reading.words), 1))
        # One window a call: int8 scales are set per call, so a batch would change the result.
        for window in self._windower.windows(reading):
            scores = self._session.run(input_ids=window.ids[None])[0]
            is_word = window.words != NO_WORD
            np.add.at(totals, window.words[is_word], scores[is_word])
            np.add.at(counts, window.words[is_word], 1)
        return dict(zip(GROUPS, np.hsplit(totals / counts, len(GROUPS)), strict=True))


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
