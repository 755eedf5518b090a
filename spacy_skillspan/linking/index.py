"""A taxonomy index: a folder of JSON, arrays and its encoder, which works offline."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import SkillSpanError, check_format
from ..io.replacing import FolderKind, Inputs, check_folder, replacing_folder
from ..records import ESCO_CREDIT
from ..tagging.crf import Floats
from .concepts import Concept
from .embedder import Embedder, checked_embedder, unit

INDEX_FORMAT = 2  # format 1 had no `parent_uri` or `added_aliases` in its concepts
_ABOUT, _CONCEPTS, _GRAPH, _TOKENIZER = (
    "index.json",
    "concepts.jsonl",
    "encoder.onnx",
    "tokenizer.json",
)
_ARRAYS = ("name_vectors", "concept_vectors")
_AN_INDEX = FolderKind("an index", [_ABOUT, _CONCEPTS])


@dataclass
class Index:
    about: dict[str, Any]
    concepts: list[Concept]
    embedder: Embedder
    name_vectors: Floats  # a row for each of each concept's names
    concept_vectors: Floats  # the mean of a concept's names

    def files(self) -> Iterator[tuple[str, bytes]]:
        yield _ABOUT, json.dumps(self.about | {"format": INDEX_FORMAT}, indent=1).encode()
        yield _CONCEPTS, "".join(json.dumps(vars(c)) + "\n" for c in self.concepts).encode()
        yield _GRAPH, self.embedder.graph
        yield _TOKENIZER, self.embedder.tokenizer_json
        for name in _ARRAYS:
            np.save(content := BytesIO(), getattr(self, name), allow_pickle=False)
            yield f"{name}.npy", content.getvalue()

    def save(self, folder: Path, inputs: Inputs = ()) -> None:
        """Replaces an older index only once the new one is whole, and never one of `inputs`."""
        with replacing_folder(folder, _AN_INDEX, inputs) as draft:
            for name, content in self.files():
                (draft / name).write_bytes(content)


def check_destination(folder: Path, inputs: Inputs = ()) -> None:
    check_folder(folder, _AN_INDEX, inputs)


def load_index(folder: Path, threads: int) -> Index:
    if not any((folder / name).is_file() for name in _AN_INDEX.markers):
        raise SkillSpanError(
            f"{folder} is not a taxonomy index. Build one with: skillspan index SOURCE -o DIR"
        )
    return _read(
        str(folder),
        lambda name: (folder / name).read_bytes(),
        lambda name: np.load(folder / name, mmap_mode="r"),
        threads,
    )


def index_from_files(files: Mapping[str, bytes], threads: int) -> Index:
    """The reverse of `Index.files`."""
    return _read(
        "The saved index", files.__getitem__, lambda name: np.load(BytesIO(files[name])), threads
    )


def _read(
    subject: str, read: Callable[[str], bytes], read_array: Callable[[str], Floats], threads: int
) -> Index:
    part = _ABOUT
    try:
        about = json.loads(read(part))
        check_format(subject, about["format"], INDEX_FORMAT)
        part = _CONCEPTS
        concepts = [_concept(line) for line in read(part).splitlines()]
        if len(concepts) != about["concepts"]:
            raise ValueError(f"it has {len(concepts):,} of {about['concepts']:,} concepts")
        part = f"{_GRAPH} or {_TOKENIZER}"
        embedder = checked_embedder(read(_GRAPH), read(_TOKENIZER), threads)
        arrays, width = [], len(embedder.embed(""))
        rows = (sum(len(concept.names) for concept in concepts), len(concepts))
        for name, count in zip(_ARRAYS, rows, strict=True):
            arrays.append(np.asarray(read_array(part := f"{name}.npy")))
            if arrays[-1].shape != (count, width):
                raise ValueError("it does not match the concepts and the encoder")
        if about["format"] == 1 and len(about["sources"]) > 1:
            _trust_all_aliases(concepts)
    except SkillSpanError:
        raise
    except (OSError, ValueError, KeyError, TypeError, EOFError) as error:
        reason = " ".join(str(getattr(error, "strerror", None) or error).split())[:120]
        raise SkillSpanError(
            f"{subject} is damaged ({part}: {reason}). Delete it, and build the index again."
        ) from error
    return Index(about, concepts, embedder, *arrays)


def _concept(line: bytes) -> Concept:
    concept = Concept(**json.loads(line))
    if not all(isinstance(text, str) for text in (concept.uri, concept.parent, *concept.names)):
        raise ValueError("a name is not text")
    return concept


def _trust_all_aliases(concepts: Sequence[Concept]) -> None:
    """Format 1 does not mark the aliases that a user added to ESCO, so assume that all were."""
    for concept in concepts:
        if concept.is_esco and not concept.is_catch_all:
            concept.added_aliases = concept.names[1:]


def build_index(
    concepts: list[Concept],
    embedder: Embedder,
    *,
    encoder: str,
    sources: Sequence[str],
    workers: int,
) -> Index:
    names = [name for concept in concepts for name in concept.names]
    name_vectors = embedder.embed_all(names, workers)
    starts = np.cumsum([0] + [len(concept.names) for concept in concepts[:-1]])
    concept_vectors = unit(np.add.reduceat(name_vectors, starts, dtype=np.float32))
    about = {
        "format": INDEX_FORMAT,
        "encoder": encoder,
        "sources": list(sources),
        "concepts": len(concepts),
    }
    if any(concept.is_esco for concept in concepts):
        about["credit"] = ESCO_CREDIT
    return Index(about, concepts, embedder, name_vectors, concept_vectors)
