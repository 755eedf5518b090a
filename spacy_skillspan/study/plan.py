"""A study's plan: which encoders, task settings and seeds to train."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import srsly
from pydantic import BaseModel, Field

from ..errors import SkillSpanError
from ..training.tasks import Tasks


class Recipe(BaseModel, extra="forbid"):
    configs: list[Path] = []
    settings: dict[str, Any] = {}


class Plan(Recipe):
    """An encoder's configs and settings come after the plan's own."""

    encoders: Annotated[dict[str, Recipe], Field(min_length=1)]
    seeds: Annotated[list[int], Field(min_length=1)]
    tasks: Annotated[list[Tasks], Field(min_length=1)] = ["single", "multi"]
    splits: Annotated[list[Literal["dev", "test"]], Field(min_length=1)] = ["dev", "test"]

    @property
    def runs(self) -> list["Run"]:
        """Seed by seed, so that a study that is cut short still compares every system."""
        return [
            Run(encoder, tasks, seed)
            for seed in dict.fromkeys(self.seeds)
            for encoder in self.encoders
            for tasks in dict.fromkeys(self.tasks)
        ]


@dataclass(frozen=True)
class Run:
    encoder: str
    tasks: Tasks
    seed: int

    @property
    def system(self) -> str:
        return f"{self.encoder}, {self.tasks}-task"

    @property
    def name(self) -> str:
        return re.sub(r"\W+", "-", f"{self.encoder}-{self.tasks}-{self.seed}".lower()).strip("-")


def read_plan(path: Path) -> Plan:
    try:
        plan = Plan.model_validate(srsly.yaml_loads(path.read_text(encoding="utf-8-sig")))
    except Exception as error:  # the YAML parser's errors share no base with pydantic's
        raise SkillSpanError(
            f"{path} is no study plan. Correct it after those in configs/studies. {error}"
        ) from error
    if len({run.name for run in plan.runs}) < len(plan.runs):
        raise SkillSpanError(f"In {path}, two encoders' names differ only in case or punctuation.")
    return plan
