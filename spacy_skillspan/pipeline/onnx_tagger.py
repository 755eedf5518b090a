"""The `skillspan` pipe: both span groups from an exported model, with no torch."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

import srsly
from spacy.tokens import Doc

from ..tagging.bio import GROUPS, LABELS
from ..tagging.onnx_model import BUNDLED_PIPELINE, OnnxModel
from .base import SpanPipe, _SavedThreshold
from .groups import find_spans, set_group
from .segmenter import read_doc

_CFG = "cfg"


class OnnxTagger(_SavedThreshold, SpanPipe):
    """Uses the bundled model unless another is loaded into it. Saving it saves the model too.

    With a `threshold` of None, each group has the threshold that the model was exported with.
    """

    def __init__(
        self, name: str, *, threads: int, scorer: Callable | None, threshold: float | None = None
    ) -> None:
        self.name, self.threads, self.scorer = name, threads, scorer
        self.cfg = {}
        self._configure(threshold)
        self._onnx: OnnxModel | None = None

    @property
    def onnx(self) -> OnnxModel:
        if self._onnx is None:
            self._onnx = OnnxModel.from_folder(BUNDLED_PIPELINE / "skillspan", self.threads)
        return self._onnx

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(LABELS.values())

    def __call__(self, doc: Doc) -> Doc:
        reading = read_doc(doc)
        emissions = self.onnx.emissions(reading)
        for group in GROUPS:
            crf = self.onnx.crfs[group]
            crf = replace(crf, threshold=self.threshold or crf.threshold)
            set_group(doc, group, find_spans(reading, emissions[group], crf))
        return doc

    def load_files(self, files: dict[str, bytes]) -> "OnnxTagger":
        self._onnx = OnnxModel(files, self.threads)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return bytes(srsly.msgpack_dumps({**self.onnx.files, _CFG: self.cfg}))

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "OnnxTagger":
        files = srsly.msgpack_loads(data)
        with self._loading_cfg():
            self.cfg.update(files.pop(_CFG, {}))
        return self.load_files(files)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(exist_ok=True)
        for name, content in self.onnx.files.items():
            (Path(path) / name).write_bytes(content)
        srsly.write_json(Path(path) / _CFG, self.cfg)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "OnnxTagger":
        self._onnx = OnnxModel.from_folder(Path(path), self.threads)
        if (Path(path) / _CFG).is_file():
            with self._loading_cfg():
                self.cfg.update(srsly.read_json(Path(path) / _CFG))
        return self
