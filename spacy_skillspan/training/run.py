"""One training run: settle the config, then hand it to `spacy train`."""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from spacy.util import dot_to_object, set_dot_to_object
from thinc.api import Config

from ..corpus.postings import corpus_files
from ..errors import SkillSpanError

ENCODER_SETTING = "encoder.name"
# Huge pages spare torch a page fault for every 4 kB of each large tensor, in every step.
_HUGE_PAGES = {"THP_MEM_ALLOC_ENABLE": "1"}


def merge_configs(paths: Sequence[Path], overrides: Mapping[str, Any]) -> Config:
    """Each file changes the ones before it, and the dotted `overrides` come last."""
    config = Config().from_disk(paths[0], interpolate=False)
    for path in paths[1:]:
        config = config.merge(Config().from_disk(path, interpolate=False))
    for name, value in overrides.items():
        try:
            dot_to_object(config, name)
        except KeyError as error:
            raise SkillSpanError(f"{paths[0]} has no setting {name!r}. Check its name.") from error
        set_dot_to_object(config, name, value)
    return config


def train(config: Config, output: Path, *, gpu_id: int = -1) -> Path:
    """Train into `output / "model"`, going on after a kill and skipping a run that is done."""
    model, fingerprint, stamp = output / "model", _fingerprint(config), output / "fingerprint"
    if model.is_dir() and stamp.is_file() and stamp.read_text() == fingerprint:
        return model
    checkpoint = output / f"checkpoint-{fingerprint}.msgpack"
    work = output / "work"
    work.mkdir(parents=True, exist_ok=True)
    # Interpolated, because a loaded pipeline cannot make its optimizer from variables.
    config.merge({"paths": {"checkpoint": str(checkpoint)}}).to_disk(output / "config.cfg")
    command = [sys.executable, "-m", "spacy", "train", str(output / "config.cfg")]
    options = ["--output", str(work), "-g", str(gpu_id)]
    if subprocess.run(command + options, env=_HUGE_PAGES | dict(os.environ)).returncode:
        raise SkillSpanError("Training stopped. Run the same command again to go on.")
    shutil.rmtree(model, ignore_errors=True)
    (work / "model-last").rename(model)
    stamp.write_text(fingerprint)
    shutil.rmtree(work)
    for stale in output.glob("checkpoint-*"):
        stale.unlink()
    return model


def _fingerprint(config: Config) -> str:
    digest = hashlib.sha256(config.to_str(interpolate=False).encode())
    for corpus in filter(None, (config["paths"]["train"], config["paths"]["extra"])):
        for file in corpus_files(Path(corpus)):
            digest.update(file.read_bytes())
    if start := config["paths"]["start_from"]:
        digest.update((Path(start) / "meta.json").read_bytes())
    return digest.hexdigest()[:16]
