"""Training a plan's runs. Of each, only its predictions are kept."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import spacy
import srsly
from filelock import FileLock, Timeout
from thinc.api import Config

from ..corpus.postings import read_corpus
from ..errors import SkillSpanError, check_format
from ..evaluation.docs import span_rows
from ..evaluation.pipelines import predict
from ..io.files import Notify, digest
from ..layers.pretrained import require_encoder
from ..training.run import fingerprint, merge_configs, train
from .plan import Plan, Run

RUN_FORMAT = 1


@dataclass
class Grid:
    plan: Plan
    corpus: Path  # a folder with train.spacy, dev.spacy and test.spacy
    folder: Path

    def train_missing(self, gpu_id: int, notify: Notify) -> None:
        """Several processes can share a grid: each takes the runs that no other holds."""
        self.folder.mkdir(parents=True, exist_ok=True)
        for run in self.plan.runs:
            with suppress(Timeout), FileLock(self.folder / f"{run.name}.lock", blocking=False):
                if self.result(run):
                    continue
                if obstacle := self.obstacle(run):
                    notify(f"Not run: {run.name}. {obstacle}")
                else:
                    notify(f"Training {run.name}")
                    self._train(run, gpu_id)

    def result(self, run: Run) -> dict[str, Any] | None:
        """None unless the run is done, with today's settings, encoder and corpus."""
        if not self._file(run).is_file():
            return None
        result: dict[str, Any] = srsly.read_json(self._file(run))
        check_format(str(self._file(run)), result["format"], RUN_FORMAT)
        return result if result["key"] == self._key(run) else None

    def predictions(self) -> Iterator[tuple[Run, dict[str, list]]]:
        """For each finished run and split, rows of posting, group, first token and end token."""
        for run in self.plan.runs:
            if result := self.result(run):
                yield run, result["spans"]

    def encoder(self, run: Run) -> str:
        return str(self._config(run)["encoder"]["name"])

    def obstacle(self, run: Run) -> str | None:
        try:
            require_encoder(self.encoder(run))
        except SkillSpanError as error:
            return str(error)
        return None

    def _train(self, run: Run, gpu_id: int) -> None:
        work = self.folder / run.name
        nlp = spacy.load(train(self._config(run), work, tasks=run.tasks, gpu_id=gpu_id))
        spans = {}
        for split in self.plan.splits:
            pairs = predict(nlp, list(read_corpus(nlp.vocab, self._split(split))))
            spans[split] = list(span_rows(predicted for predicted, _ in pairs))
        result = {"format": RUN_FORMAT, "key": self._key(run), "encoder": self.encoder(run)}
        srsly.write_json(work / "result.json", result | {"spans": spans}, indent=0)
        (work / "result.json").replace(self._file(run))
        shutil.rmtree(work)

    def _config(self, run: Run) -> Config:
        recipe = self.plan.encoders[run.encoder]
        own = {f"paths.{split}": str(self._split(split)) for split in ("train", "dev")}
        settings = self.plan.settings | recipe.settings | own | {"system.seed": run.seed}
        return merge_configs([*self.plan.configs, *recipe.configs], settings)

    def _key(self, run: Run) -> str:
        scored = digest(map(self._split, self.plan.splits))
        return f"{fingerprint(self._config(run), run.tasks)}-{scored[:16]}"

    def _split(self, split: str) -> Path:
        return self.corpus / f"{split}.spacy"

    def _file(self, run: Run) -> Path:
        return self.folder / f"{run.name}.json"
