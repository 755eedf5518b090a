"""Lets `spacy train` go on after a kill.

A checkpoint is the step and the weights. On the next start the batcher yields an empty batch
for each step that is done, so spaCy's step count, the schedule and the data order all carry on.
"""

import time
from pathlib import Path
from typing import Any

import srsly
from spacy.language import Language
from spacy.pipeline import TrainablePipe

from ..errors import SkillSpanError


def steps_done(checkpoint: Path | None) -> int:
    return int(srsly.read_msgpack(checkpoint)["step"]) if checkpoint and checkpoint.exists() else 0


def weights_of(nlp: Language) -> dict[str, bytes]:
    pipes = [(name, pipe) for name, pipe in nlp.pipeline if isinstance(pipe, TrainablePipe)]
    return {name: pipe.model.to_bytes() for name, pipe in pipes}


def load_weights(nlp: Language, weights: dict[str, bytes]) -> None:
    for name, pipe in nlp.pipeline:
        if isinstance(pipe, TrainablePipe) and name in weights:
            pipe.model.from_bytes(weights[name])


class Checkpointer:
    """Called before each update. Restores at the first, and saves every `seconds` after."""

    def __init__(self, path: Path | None, seconds: float) -> None:
        self.path, self.seconds = path, seconds
        self.saved_at, self.saved_step = time.monotonic(), 0

    def __call__(self, nlp: Language, progress: dict[str, Any]) -> None:
        step = progress["step"]
        if step == 0:
            _refuse_frozen_last_listener(nlp)
        if self.path is None:
            return
        if step == 0 and self.path.exists():
            saved = srsly.read_msgpack(self.path)
            load_weights(nlp, saved["weights"])
            self.saved_step = saved["step"]
        elif step > self.saved_step and time.monotonic() - self.saved_at >= self.seconds:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            partial = self.path.with_suffix(".partial")
            srsly.write_msgpack(partial, {"step": step, "weights": weights_of(nlp)})
            partial.replace(self.path)
            self.saved_at = time.monotonic()


def _refuse_frozen_last_listener(nlp: Language) -> None:
    frozen = nlp.config["training"]["frozen_components"]
    for name, pipe in nlp.pipeline:
        listeners = getattr(pipe, "listening_components", [])
        if listeners and listeners[-1] in frozen and name not in frozen:
            raise SkillSpanError(
                f"{listeners[-1]!r} is frozen, and {name!r} learns only through its last listener. "
                f"Freeze {name!r} too, or put the frozen tagger before the other."
            )
