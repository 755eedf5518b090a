"""Writing labelled Docs, and setting some aside for scoring."""

import codecs
import hashlib
from collections.abc import Sequence
from pathlib import Path

from spacy.tokens import Doc

from ..corpus.postings import unlabelled_groups, write_corpus
from ..errors import SkillSpanError
from ..io.replacing import check_file, replacing_file
from ..io.writers.results import json_line
from ..tagging.bio import GROUPS
from .rows import LABELS_FORMAT


def check_output(output: Path, inputs: Sequence[Path]) -> None:
    if output.suffix not in (".spacy", ".jsonl"):
        raise SkillSpanError(f"Cannot write {output}. End its name in .spacy or .jsonl.")
    if any(output.resolve().is_relative_to(path.resolve()) for path in inputs):
        raise SkillSpanError(f"{output} is among the inputs. Choose another place for --output.")
    check_file(output, inputs)


def is_table_of(path: Path, header: Sequence[str]) -> bool:
    """Whether the file is a table that a command wrote beside an earlier output."""
    if not path.is_file():
        return False
    expected = codecs.BOM_UTF8 + ",".join(header).encode()
    with path.open("rb") as file:
        return file.readline(len(expected) + 2).rstrip() == expected


def check_side_table(path: Path, header: Sequence[str]) -> None:
    """The user never named this file, so it may replace only an earlier one of its kind."""
    if path.exists() and not is_table_of(path, header):
        raise SkillSpanError(
            f"{path} would be overwritten, and this command did not write it. Move it, or give "
            "the output another name."
        )


def write_labels(docs: Sequence[Doc], path: Path) -> None:
    """A corpus for training, or JSON lines in Prodigy's span format for more labelling."""
    if path.suffix == ".spacy":
        write_corpus(docs, path)
    else:
        with replacing_file(path) as draft, draft.open("wb") as file:
            file.writelines(json_line(_task(doc)) for doc in docs)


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
