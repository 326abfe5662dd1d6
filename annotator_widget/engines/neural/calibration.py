"""From the heads' scores to chances, learned from guesses made before the answer was seen."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

Floats = NDArray[np.floating[Any]]
# A guess: the raw chance that it is right, that anything is there, and whether each proved so.
Trial = tuple[float, float, bool, bool]
# The model moves on, so a trial counts half as much once this many have followed it.
_HALF_LIFE, _TRIALS_KEPT = 500, 2_000
# Weights of the raw log-odds of being right, those of anything being there, and 1. They hold until
# trials outweigh them, and move from the first set to the second as examples come in. Fitted on
# the development parts of five corpora.
_NOVICE = {
    "entities": ((0.15, -0.03, -0.36), (-0.01, 0.01, 0.68)),
    "relations": ((0.37, -0.13, -0.46), (-0.75, 0.98, 0.22)),
}
_PRACTISED = {
    "entities": ((0.66, -0.05, -0.03), (0.56, -0.01, 0.64)),
    "relations": ((0.57, 0.1, -0.42), (-0.57, 1.23, -0.34)),
}
_EXAMPLES_AT_HALFWAY = 60
_FIRMNESS = np.diag([200.0, 400.0, 25.0])
_CAUTION, _EDGE = 3, 1e-4


@dataclass(frozen=True)
class Calibration:
    kind: str
    trials: tuple[Trial, ...] = ()

    def after(self, trials: Iterable[Trial]) -> Calibration:
        return Calibration(self.kind, (*self.trials, *trials)[-_TRIALS_KEPT:])

    @cached_property
    def precision(self) -> float:
        """The share of the model's firm guesses that have lately been right."""
        firm = [is_right for right, _, is_right, _ in self.trials[-_HALF_LIFE:] if right > 0.5]
        return (sum(firm) + 10) / (len(firm) + 20)

    def weights(self, examples: int) -> Floats:
        """For a model that has learned from so many annotations of this kind."""
        practice = examples / (examples + _EXAMPLES_AT_HALFWAY)
        first = np.average([_NOVICE[self.kind], _PRACTISED[self.kind]], 0, (1 - practice, practice))
        table = np.array(self.trials, dtype=np.float64).reshape(-1, 4)
        inputs = _inputs(table[:, :2])
        recency = 0.5 ** (np.arange(len(table))[::-1] / _HALF_LIFE)
        outcomes = zip(first, table[:, 2:].T, strict=True)
        return np.array([_fitted(own, inputs, truth, recency) for own, truth in outcomes])


def chances(weights: Floats, raw: Floats, examples: Sequence[int]) -> tuple[Floats, Floats]:
    """For each guess, the chance that it is right, and the chance that it is spurious.

    `raw` has a row a guess, as in a trial. A label with few `examples` can never be sure.
    """
    odds = weights @ _inputs(raw).T
    is_there = expit(odds.max(0) - _CAUTION / (2 + np.array(examples)))
    return np.minimum(expit(odds[0]), is_there), 1 - is_there


def _inputs(raw: Floats) -> Floats:
    odds = logit(np.clip(raw, _EDGE, 1 - _EDGE))
    return np.column_stack([odds, np.ones(len(odds))])


def _fitted(first: Floats, inputs: Floats, truth: Floats, counts: Floats) -> Floats:
    """Logistic regression with a prior that is centred on `first`."""
    weights = first
    for _ in range(25):
        chance = expit(inputs @ weights)
        slope = inputs.T @ (counts * (chance - truth)) + _FIRMNESS @ (weights - first)
        # The bound on the curvature, in place of the curvature, makes every step a safe one.
        weights = weights - np.linalg.solve(inputs.T * counts / 4 @ inputs + _FIRMNESS, slope)
    return weights
