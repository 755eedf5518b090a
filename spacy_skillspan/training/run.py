"""One training run: settle the config, then hand it to `spacy train`."""

import hashlib
import os
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import spacy
from spacy.cli.train import train as spacy_train
from spacy.language import DEFAULT_CONFIG_PATH
from spacy.util import dot_to_object, load_config, load_meta, set_dot_to_object
from thinc.api import Config

from ..corpus.postings import _corpus_paths, corpus_files
from ..errors import SkillSpanError
from ..io.files import digest, folder_digest
from ..io.replacing import A_PIPELINE, check_folder
from ..tagging.bio import GROUPS
from .code_digest import code_digest
from .tasks import Tasks, combine, single_task_config

ENCODER_SETTING = "encoder.name"
# spaCy's defaults, which base.cfg spells out only for `spacy debug`. A fingerprint leaves them
# out, so that study runs from a config without them still count as done.
_SPELT_OUT = {
    "nlp": "disabled before_creation after_creation after_pipeline_creation",
    "training": "accumulate_gradient train_corpus dev_corpus frozen_components "
    "annotating_components score_weights",
    "initialize": "vectors init_tok2vec vocab_data lookups before_init components tokenizer",
}
# Huge pages spare torch a page fault for every 4 kB of each large tensor, in every step.
os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")


def merge_configs(paths: Sequence[Path], overrides: Mapping[str, Any]) -> Config:
    """Each file changes the ones before it, and the dotted `overrides` come last."""
    if missing := [path for path in paths if not path.is_file()]:
        raise SkillSpanError(f"There is no config {missing[0]}. Choose one of those in configs/.")
    config = Config().from_disk(paths[0], interpolate=False)
    for path in paths[1:]:
        config = config.merge(Config().from_disk(path, interpolate=False))
    for name, value in overrides.items():
        try:
            # spaCy checks a component's settings itself, and most are left to their defaults.
            is_of_component = name.startswith("components.") and name.count(".") > 1
            dot_to_object(config, name.rpartition(".")[0] if is_of_component else name)
        except KeyError as error:
            raise SkillSpanError(f"{paths[0]} has no setting {name!r}. Check its name.") from error
        set_dot_to_object(config, name, value)
    return config


def train(config: Config, output: Path, *, tasks: Tasks = "multi", gpu_id: int = -1) -> Path:
    """Train into `output / "model"`, going on after a kill and skipping a run that is done."""
    model, stamp, key = output / "model", output / "fingerprint", _run_key(config, tasks)
    if _is_trained(config, output, tasks):
        return model
    paths = config["paths"]
    corpora = _corpus_paths(paths["train"], paths["extra"])
    inputs = [config["encoder"]["name"], *corpora, paths["dev"], paths["start_from"]]
    check_folder(model, A_PIPELINE._replace(stale=("*",)), inputs)
    work = output / f"work-{key}"
    work.mkdir(parents=True, exist_ok=True)
    if tasks == "single":
        parts = {g: train(single_task_config(config, g), work / g, gpu_id=gpu_id) for g in GROUPS}
        finished = work / "combined"
        combine({group: spacy.load(part) for group, part in parts.items()}).to_disk(finished)
    else:
        finished = _fit(config, work, gpu_id)
    stamp.unlink(missing_ok=True)
    shutil.rmtree(model, ignore_errors=True)
    finished.rename(model)
    stamp.write_text(key)
    for stale in output.glob("work-" + "[0-9a-f]" * 16 + "*"):
        shutil.rmtree(stale)
    return model


def _is_trained(config: Config, output: Path, tasks: Tasks) -> bool:
    stamp = output / "fingerprint"
    is_there = (output / "model").is_dir() and stamp.is_file()
    return is_there and stamp.read_text() == _run_key(config, tasks)


def _run_key(config: Config, tasks: Tasks) -> str:
    return f"{fingerprint(config, tasks)}-{code_digest()}"


def _fit(config: Config, work: Path, gpu_id: int) -> Path:
    checkpoint = work / "checkpoint.msgpack"
    config.merge({"paths": {"checkpoint": str(checkpoint)}}).to_disk(work / "config.cfg")
    keeps_best = config["run"]["keep_best"]
    if keeps_best:
        _set_best_aside(work)
    spacy_train(work / "config.cfg", work, use_gpu=gpu_id)
    return _set_best_aside(work) if keeps_best else work / "model-last"


def _set_best_aside(work: Path) -> Path:
    """`spacy train` deletes its model-best when it starts, so a resumed run would lose it."""
    latest, kept = work / "model-best", work / "best-so-far"
    if _dev_score(latest) > _dev_score(kept):
        shutil.rmtree(kept, ignore_errors=True)
        latest.rename(kept)
    return kept


def _dev_score(model: Path) -> float:
    if not (model / "vocab").is_dir():  # spaCy writes it last
        return -1.0
    scores = load_meta(model / "meta.json")["performance"]
    weights = load_config(model / "config.cfg")["training"]["score_weights"]
    return float(sum(scores[name] * weight for name, weight in weights.items() if weight))


def fingerprint(config: Config, tasks: Tasks) -> str:
    """Changes with the settings, and with the content of every local file that they name."""
    paths = config["paths"]
    corpora = _corpus_paths(paths["train"], paths["extra"])
    files = [file for corpus in corpora for file in corpus_files(corpus)]
    folders = [Path(name) for name in (paths["start_from"], config["encoder"]["name"]) if name]
    contents = [digest(files), *(folder_digest(folder) for folder in folders if folder.is_dir())]
    described = " ".join([_without_defaults(config).to_str(interpolate=False), tasks, *contents])
    return hashlib.sha256(described.encode()).hexdigest()[:16]


def _without_defaults(config: Config) -> Config:
    config, defaults = config.copy(), load_config(DEFAULT_CONFIG_PATH, interpolate=False)
    for section, names in _SPELT_OUT.items():
        for name in set(names.split()) & set(config[section]):
            if not config[section][name] or config[section][name] == defaults[section][name]:
                del config[section][name]
    return config
