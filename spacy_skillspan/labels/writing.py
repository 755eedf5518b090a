"""Writing labelled Docs, and setting some aside for scoring."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

from spacy.tokens import Doc

from ..corpus.postings import unlabelled_groups, write_corpus
from ..errors import SkillSpanError
from ..io.writers.results import json_line
from ..tagging.bio import GROUPS
from .formats import LABELS_FORMAT


def check_output(output: Path, inputs: Sequence[Path]) -> None:
    if output.suffix not in (".spacy", ".jsonl"):
        raise SkillSpanError(f"Cannot write {output}. End its name in .spacy or .jsonl.")
    if any(output.resolve().is_relative_to(path.resolve()) for path in inputs):
        raise SkillSpanError(f"{output} is among the inputs. Choose another place for --output.")


def write_labels(docs: Sequence[Doc], path: Path) -> None:
    """A corpus for training, or JSON lines in Prodigy's span format for more labelling."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".spacy":
        write_corpus(docs, path)
    else:
        path.write_bytes(b"".join(json_line(_task(doc)) for doc in docs))


def _task(doc: Doc) -> dict:
    spans = sorted((span for g in GROUPS for span in doc.spans[g]), key=lambda span: span.start)
    return {
        "id": doc.user_data["id"],
        "text": doc.text,
        "spans": [
            {"label": s.label_, "text": s.text, "start": s.start_char, "end": s.end_char}
            for s in spans
        ],
        "groups": [group for group in GROUPS if group not in unlabelled_groups(doc)],
        "format": LABELS_FORMAT,
    }


def hold_out(docs: Sequence[Doc], share: float) -> tuple[list[Doc], list[Doc]]:
    """Chosen by a hash of the words, so that a repeated text is never on both sides."""
    keys = [hashlib.sha256("".join(doc.text.lower().split()).encode()).digest() for doc in docs]
    different = sorted(set(keys))
    held = set(different[: max(round(share * len(different)), 1)])
    if len(held) == len(different):
        raise SkillSpanError("--hold-out leaves nothing to train on. Lower it, or label more text.")
    return (
        [doc for doc, key in zip(docs, keys, strict=True) if key not in held],
        [doc for doc, key in zip(docs, keys, strict=True) if key in held],
    )
