"""A taxonomy index: a folder of JSON, arrays and its encoder, which works offline."""

import json
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import SkillSpanError, check_format
from ..tagging.crf import Floats
from .embedder import Embedder, unit
from .taxonomy import ESCO_CREDIT, ESCO_PREFIX, Concept

INDEX_FORMAT = 1
_ABOUT, _CONCEPTS, _GRAPH, _TOKENIZER = (
    "index.json",
    "concepts.jsonl",
    "encoder.onnx",
    "tokenizer.json",
)
_ARRAYS = ("name_vectors", "concept_vectors")


@dataclass
class Index:
    about: dict[str, Any]
    concepts: list[Concept]
    embedder: Embedder
    name_vectors: Floats  # a row for each of each concept's names
    concept_vectors: Floats  # the mean of a concept's names

    def save(self, folder: Path) -> None:
        """Replaces an older index only once the new one is whole."""
        check_destination(folder)
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            new = Path(scratch, "index")
            new.mkdir()
            (new / _ABOUT).write_text(json.dumps(self.about, indent=1))
            (new / _CONCEPTS).write_text(
                "".join(json.dumps(asdict(c)) + "\n" for c in self.concepts)
            )
            (new / _GRAPH).write_bytes(self.embedder.graph)
            (new / _TOKENIZER).write_bytes(self.embedder.tokenizer_json)
            for name in _ARRAYS:
                np.save(new / f"{name}.npy", getattr(self, name), allow_pickle=False)
            folder.mkdir(exist_ok=True)
            (folder / _ABOUT).unlink(missing_ok=True)
            for file in sorted(new.iterdir(), key=lambda path: path.name == _ABOUT):
                shutil.move(file, folder / file.name)


def check_destination(folder: Path) -> None:
    is_free = not folder.exists() or folder.is_dir() and not any(folder.iterdir())
    if not is_free and not (folder / _GRAPH).exists():
        raise SkillSpanError(f"{folder} exists and is not an index. Give -o a new folder.")


def load_index(folder: Path, threads: int) -> Index:
    if not (folder / _ABOUT).is_file():
        raise SkillSpanError(
            f"{folder} is not a taxonomy index. Build one with: skillspan index SOURCE -o DIR"
        )
    try:
        about = json.loads((folder / _ABOUT).read_bytes())
        check_format(str(folder), about["format"], INDEX_FORMAT)
        lines = (folder / _CONCEPTS).read_bytes().splitlines()
        return Index(
            about,
            [Concept(**json.loads(line)) for line in lines],
            Embedder((folder / _GRAPH).read_bytes(), (folder / _TOKENIZER).read_bytes(), threads),
            *(np.load(folder / f"{name}.npy", mmap_mode="r") for name in _ARRAYS),
        )
    except SkillSpanError:
        raise
    except (OSError, ValueError, KeyError, EOFError) as error:
        raise SkillSpanError(f"{folder} is damaged ({error}). Build the index again.") from error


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
    if any(concept.uri.startswith(ESCO_PREFIX) for concept in concepts):
        about["credit"] = ESCO_CREDIT
    return Index(about, concepts, embedder, name_vectors, concept_vectors)
