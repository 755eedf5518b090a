"""The `skillspan` pipe: both span groups from an exported model, with no torch."""

from collections.abc import Callable, Iterable
from pathlib import Path

import srsly
from spacy.pipeline import Pipe
from spacy.tokens import Doc

from ..tagging.bio import GROUPS, LABELS
from ..tagging.onnx_model import BUNDLED_PIPELINE, OnnxModel
from .groups import find_spans, set_group
from .segmenter import read_doc


class OnnxTagger(Pipe):
    """Uses the bundled model unless another is loaded into it. Saving it saves the model too."""

    def __init__(self, name: str, *, threads: int, scorer: Callable | None) -> None:
        self.name, self.threads, self.scorer = name, threads, scorer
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
            spans = find_spans(reading, emissions[group], self.onnx.crfs[group])
            set_group(doc, group, spans)
        return doc

    def load_files(self, files: dict[str, bytes]) -> "OnnxTagger":
        self._onnx = OnnxModel(files, self.threads)
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return bytes(srsly.msgpack_dumps(self.onnx.files))

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "OnnxTagger":
        return self.load_files(srsly.msgpack_loads(data))

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(exist_ok=True)
        for name, content in self.onnx.files.items():
            (Path(path) / name).write_bytes(content)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "OnnxTagger":
        self._onnx = OnnxModel.from_folder(Path(path), self.threads)
        return self
