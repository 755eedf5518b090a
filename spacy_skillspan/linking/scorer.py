"""A small network that gives a probability to each candidate and to "none of them"."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..tagging.crf import Floats

WEIGHTS_FILE = Path(__file__).with_name("weights.json")

Bools = NDArray[np.bool_]
Features = Mapping[str, Any]  # each is one number per candidate, or one number for all of them


def as_matrix(features: Features, count: int) -> Floats:
    """`(candidates, features)`"""
    matrix = np.empty((count, len(features)), dtype=np.float32)
    for column, values in enumerate(features.values()):
        matrix[:, column] = values
    return matrix


@dataclass
class Scorer:
    """A candidate's logit is linear in its features and in one hidden layer.

    The logit of choosing no candidate is fixed at 0.
    """

    names: list[str]
    direct: Floats  # (features,)
    hidden: Floats  # (features, units)
    bias: Floats  # (units,)
    output: Floats  # (units,)

    def probabilities(self, matrix: Floats) -> Floats:
        """One per candidate. One minus their sum is the probability that no candidate is right."""
        units = np.tanh(np.einsum("ij,jk->ik", matrix, self.hidden) + self.bias)
        logits = (matrix * self.direct).sum(axis=1) + (units * self.output).sum(axis=1)
        odds = np.exp(logits - (top := logits.max(initial=0)))
        shares: Floats = odds / (odds.sum() + np.exp(-top))
        return shares

    def to_json(self) -> dict[str, Any]:
        arrays = {k: v for k, v in vars(self).items() if k != "names"}
        return {"names": self.names} | {
            key: array.astype(float).round(4).tolist() for key, array in arrays.items()
        }


@cache
def bundled_scorers() -> dict[str, Scorer]:
    """The "links" and "categories" scorers, as `scripts/fit_linker.py` wrote them."""
    return {
        task: Scorer(saved.pop("names"), **{k: np.array(v, np.float32) for k, v in saved.items()})
        for task, saved in json.loads(WEIGHTS_FILE.read_bytes()).items()
    }
