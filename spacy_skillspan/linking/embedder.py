"""A small sentence encoder on ONNX Runtime."""

import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from ..errors import SkillSpanError
from ..hub import is_definite_no
from ..io.files import Notify
from ..progress import progress
from ..tagging.crf import Floats
from ..tagging.onnx_session import Session

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
_GRAPHS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_LONGEST = 64
_PIECES_IN_A_BATCH = 384


class Embedder:
    """Embeds a text as the mean of its word pieces' vectors, scaled to unit length."""

    def __init__(self, graph: bytes, tokenizer_json: bytes, threads: int) -> None:
        self.graph, self.tokenizer_json = graph, tokenizer_json
        self._session = Session(graph, threads)
        self._tokenizer = Tokenizer.from_str(tokenizer_json.decode())
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_LONGEST)

    def __reduce__(self) -> tuple[type, tuple[bytes, bytes, int]]:
        return Embedder, (self.graph, self.tokenizer_json, self._session.threads)

    def _ids(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text.encode(errors="replace").decode()).ids)

    def knows(self, word: str) -> bool:
        """Whether the word is common enough to be a single piece in the tokenizer's vocabulary."""
        return len(self._tokenizer.encode(word, add_special_tokens=False).ids) == 1

    def _run(self, rows: Sequence[list[int]]) -> Floats:
        ids = np.array(rows, dtype=np.int64)
        states = self._session.run(
            input_ids=ids, attention_mask=np.ones_like(ids), token_type_ids=np.zeros_like(ids)
        )
        return unit(states.mean(axis=1))

    def embed(self, text: str) -> Floats:
        """Never batched: an int8 encoder's vector for a text varies with the rest of its batch."""
        vector: Floats = self._run([self._ids(text)])[0]
        return vector

    def embed_all(self, texts: Sequence[str], workers: int) -> Floats:
        """Float16 vectors. The texts of a batch have equally many pieces, so none is padded."""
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


def fetch_embedder(name: str, threads: int, notify: Notify = warnings.warn) -> Embedder:
    """From a folder, or from the Hugging Face Hub. Its int8 graph is taken if it has one.

    notify: is told when another graph is taken from the Hub, as that gives other vectors.
    """
    file, graph = _first_file(name, _GRAPHS)
    if file != _GRAPHS[0] and not Path(name).is_dir():
        notify(f"{_GRAPHS[0]} of {name!r} is not available, so {file} is used.")
    _, tokenizer = _first_file(name, ["tokenizer.json"])
    try:
        return checked_embedder(graph.read_bytes(), tokenizer.read_bytes(), threads)
    except ValueError as error:
        raise SkillSpanError(
            f"{name!r} is not a usable sentence encoder ({error}). Give --encoder another."
        ) from error


def checked_embedder(graph: bytes, tokenizer_json: bytes, threads: int) -> Embedder:
    """Runs the encoder once, so that bad files raise a ValueError now."""
    try:
        embedder = Embedder(graph, tokenizer_json, threads)
        embedder.embed("")
    except Exception as error:  # ONNX Runtime and tokenizers raise nothing more specific
        raise ValueError(_first_line(error)) from error
    return embedder


def _first_file(name: str, files: Sequence[str]) -> tuple[str, Path]:
    for file in files:
        path = Path(name, file) if Path(name).is_dir() else _download(name, file)
        if path and path.is_file():
            return file, path
    raise SkillSpanError(
        f"Cannot get {files[-1]} of the encoder {name!r}. Check the name and the network, or "
        "give --encoder a folder that holds model.onnx and tokenizer.json."
    )


def _download(name: str, file: str) -> Path | None:
    """None only if the Hub says that there is no such file, or if there is no network."""
    from huggingface_hub import hf_hub_download

    try:
        return Path(hf_hub_download(name, file))
    except Exception as error:  # the client lets the errors of its HTTP library through
        if is_definite_no(error):
            return None
        raise SkillSpanError(
            f"Getting {file} of {name!r} from the Hugging Face Hub failed "
            f"({_first_line(error.__cause__ or error)}). Try again later, or set "
            "HF_HUB_OFFLINE=1 to use only the files that are already downloaded."
        ) from error


def _first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0]
