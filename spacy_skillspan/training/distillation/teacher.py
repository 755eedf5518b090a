"""Labelling windows with a teacher's scores, in shards, so that a kill loses little."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import cycle
from pathlib import Path

import numpy as np
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ...corpus.postings import Sentence, to_doc, write_corpus
from ...errors import SkillSpanError
from ...pipeline.groups import find_spans, set_group
from ...pipeline.segmenter import read_doc
from ...pipeline.tagger import TEACHER_KEY
from ...progress import progress
from ...tagging.bio import GROUPS, OUTSIDE
from ...tagging.crf import Crf, Floats
from ...tagging.onnx_model import OnnxModel
from .transfer_set import Run

_RUNS_IN_A_SHARD = 250
# A teacher is overconfident on text like its training set. Softer scores tell the student more.
_TEMPERATURE = 1.5


def label(teachers: Sequence[OnnxModel], runs: Sequence[Run], output: Path, workers: int) -> None:
    """Shards that are already in `output` are kept.

    Several teachers take the windows in turn. The student learns their mixture, at the cost of one.
    """
    _claim(output, teachers, runs)
    shards = {
        output / f"{start // _RUNS_IN_A_SHARD:05}.spacy": runs[start : start + _RUNS_IN_A_SHARD]
        for start in range(0, len(runs), _RUNS_IN_A_SHARD)
    }
    missing = [path for path in shards if not path.exists()]
    # The student has one CRF, so every window is labelled with the mean of the teachers'.
    weights = {g: np.mean([t.crfs[g].weights for t in teachers], axis=0) for g in GROUPS}
    with ThreadPoolExecutor(workers) as pool:
        for path in progress(missing, unit="shard"):
            vocab = Vocab()
            docs = [_unlabelled(vocab, run) for run in shards[path]]
            write_corpus(pool.map(partial(_label, weights), docs, cycle(teachers)), path)


def _claim(output: Path, teachers: Sequence[OnnxModel], runs: Sequence[Run]) -> None:
    digest = hashlib.sha256(json.dumps(runs).encode())
    for teacher in teachers:
        for content in teacher.files.values():
            digest.update(content)
    stamp = output / "fingerprint"
    if stamp.exists() and stamp.read_text() != digest.hexdigest():
        raise SkillSpanError(f"{output} holds labels of another teacher or text. Delete it first.")
    output.mkdir(parents=True, exist_ok=True)
    stamp.write_text(digest.hexdigest())


def _unlabelled(vocab: Vocab, run: Run) -> Doc:
    return to_doc(vocab, [Sentence(w, {g: [OUTSIDE] * len(w) for g in GROUPS}) for w in run])


def _label(weights: Mapping[str, Floats], doc: Doc, teacher: OnnxModel) -> Doc:
    reading = read_doc(doc)
    doc.user_data[TEACHER_KEY] = {}
    for group, emissions in teacher.emissions(reading).items():
        set_group(doc, group, find_spans(reading, emissions, Crf(weights[group])))
        doc.user_data[TEACHER_KEY][group] = {
            "emissions": (emissions / _TEMPERATURE).astype(np.float16),
            "weights": weights[group] / _TEMPERATURE,
        }
    return doc
