"""A small sentence encoder on ONNX Runtime."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from ..errors import SkillSpanError
from ..progress import progress
from ..tagging.crf import Floats
from ..tagging.onnx_session import Session

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
_GRAPHS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_LONGEST = 64
_PIECES_IN_A_BATCH = 384


class Embedder:
    """Unit vectors: the mean of a text's pieces."""

    def __init__(self, graph: bytes, tokenizer_json: bytes, threads: int) -> None:
        self.graph, self.tokenizer_json = graph, tokenizer_json
        self._session = Session(graph, threads)
        self._tokenizer = Tokenizer.from_str(tokenizer_json.decode())
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_LONGEST)

    def _ids(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text.encode(errors="replace").decode()).ids)

    def knows(self, word: str) -> bool:
        """Whether the word is common enough to be one piece."""
        return len(self._tokenizer.encode(word, add_special_tokens=False).ids) == 1

    def _run(self, rows: Sequence[list[int]]) -> Floats:
        ids = np.array(rows, dtype=np.int64)
        states = self._session.run(
            input_ids=ids, attention_mask=np.ones_like(ids), token_type_ids=np.zeros_like(ids)
        )
        return unit(states.mean(axis=1))

    def embed(self, text: str) -> Floats:
        """Alone, so that an int8 encoder always gives the same text the same vector."""
        vector: Floats = self._run([self._ids(text)])[0]
        return vector

    def embed_all(self, texts: Sequence[str], workers: int) -> Floats:
        """In float16, from batches of equal length."""
        rows = [self._ids(text) for text in texts]
        batches = list(_batches(rows))
        vectors = np.empty((len(rows), len(self.embed(""))), dtype=np.float16)
        with ThreadPoolExecutor(workers) as pool:
            results = pool.map(lambda batch: self._run([rows[i] for i in batch]), batches)
            for batch, result in zip(progress(batches, desc="Embedding"), results, strict=True):
                vectors[batch] = result
        return vectors


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return scaled


def _batches(rows: Sequence[list[int]]) -> Iterator[list[int]]:
    shortest_first = sorted(range(len(rows)), key=lambda index: len(rows[index]))
    for length, group in groupby(shortest_first, key=lambda index: len(rows[index])):
        indices, size = list(group), max(_PIECES_IN_A_BATCH // length, 1)
        yield from (indices[start : start + size] for start in range(0, len(indices), size))


def fetch_embedder(name: str, threads: int) -> Embedder:
    """From a folder, or from the Hugging Face Hub."""
    graph, tokenizer = _first_file(name, _GRAPHS), _first_file(name, ["tokenizer.json"])
    return Embedder(graph.read_bytes(), tokenizer.read_bytes(), threads)


def _first_file(name: str, files: Sequence[str]) -> Path:
    from huggingface_hub import hf_hub_download

    for file in files:
        try:
            path = Path(name, file) if Path(name).is_dir() else Path(hf_hub_download(name, file))
        except (OSError, ValueError):
            continue
        if path.is_file():
            return path
    raise SkillSpanError(
        f"Cannot get {files[-1]} of the encoder {name!r}. Check the name and the network, or "
        "give --encoder a folder that holds model.onnx and tokenizer.json."
    )
