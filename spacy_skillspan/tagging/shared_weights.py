"""A graph that is stored without a block of weights that another graph already holds.

The library's two models have the same word embeddings, which are over half of the smaller one.
"""

import hashlib
import json
from pathlib import Path

from ..errors import SkillSpanError

_PART, _GAP = ".part", ".gap"
_OPENING_BYTES = 64


def _read_graph(path: Path, lender: Path) -> bytes:
    """The whole graph, whether it is stored whole or with a gap that `lender` fills."""
    if path.exists() or not path.with_suffix(_GAP).exists():
        return path.read_bytes()
    gap, part = json.loads(path.with_suffix(_GAP).read_bytes()), path.with_suffix(_PART)
    lent = lender.read_bytes()
    # The block is found by its content, so a retrained lender can hold it at another place.
    start = lent.find(bytes.fromhex(gap["opening"]))
    block = lent[start : start + gap["length"]]
    if hashlib.sha256(block).hexdigest() != gap["sha256"]:
        raise SkillSpanError(
            f"The model in {path.parent} shares weights with another version of the library. "
            "Load it with that version, and save a whole copy with nlp.to_disk()."
        )
    rest = part.read_bytes()
    return rest[: gap["at"]] + block + rest[gap["at"] :]


def _cut_out(path: Path, block: bytes) -> None:
    """Replaces the graph at `path` with its other bytes, and a note of where `block` was."""
    before, _, after = path.read_bytes().partition(block)
    gap = {
        "at": len(before),
        "length": len(block),
        "opening": block[:_OPENING_BYTES].hex(),
        "sha256": hashlib.sha256(block).hexdigest(),
    }
    path.with_suffix(_PART).write_bytes(before + after)
    path.with_suffix(_GAP).write_text(json.dumps(gap), encoding="utf-8")
    path.unlink()
