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
# Of the raw log-odds of being right, those of anything being there, and 1. They hold until
# trials outweigh them. Fitted on development data, and rounded to the safe side.
_FIRST_WEIGHTS = {
    "entities": ((0.45, -0.05, -0.3), (0.07, 0.1, 0.35)),
    "relations": ((0.47, 0.03, -0.55), (-0.12, 0.56, 0.1)),
}
_FIRMNESS = np.diag([60.0, 60.0, 5.0])
_CAUTION, _EDGE = 6, 1e-4


@dataclass(frozen=True)
class Calibration:
    kind: str
    trials: tuple[Trial, ...] = ()

    def after(self, trials: Iterable[Trial]) -> Calibration:
        return Calibration(self.kind, (*self.trials, *trials)[-_TRIALS_KEPT:])

    def chances(self, raw: Floats, examples: Sequence[int]) -> tuple[Floats, Floats]:
        """For each guess, the chance that it is right, and the chance that it is spurious.

        `raw` has a row a guess, as in a trial. A label with few `examples` can never be sure.
        """
        odds = self._weights @ _inputs(raw).T
        is_there = expit(odds.max(0) - _CAUTION / (2 + np.array(examples)))
        return np.minimum(expit(odds[0]), is_there), 1 - is_there

    @cached_property
    def precision(self) -> float:
        """The share of the model's firm guesses that have lately been right."""
        firm = [is_right for right, _, is_right, _ in self.trials[-_HALF_LIFE:] if right > 0.5]
        return (sum(firm) + 10) / (len(firm) + 20)

    @cached_property
    def _weights(self) -> Floats:
        table = np.array(self.trials, dtype=np.float64).reshape(-1, 4)
        inputs = _inputs(table[:, :2])
        recency = 0.5 ** (np.arange(len(table))[::-1] / _HALF_LIFE)
        outcomes = zip(_FIRST_WEIGHTS[self.kind], table[:, 2:].T, strict=True)
        return np.array([_fitted(first, inputs, truth, recency) for first, truth in outcomes])


def _inputs(raw: Floats) -> Floats:
    odds = logit(np.clip(raw, _EDGE, 1 - _EDGE))
    return np.column_stack([odds, np.ones(len(odds))])


def _fitted(first: Sequence[float], inputs: Floats, truth: Floats, counts: Floats) -> Floats:
    """Logistic regression with a prior that is centred on `first`."""
    weights = np.array(first)
    for _ in range(25):
        chance = expit(inputs @ weights)
        slope = inputs.T @ (counts * (chance - truth)) + _FIRMNESS @ (weights - first)
        # The bound on the curvature, in place of the curvature, makes every step a safe one.
        weights = weights - np.linalg.solve(inputs.T * counts / 4 @ inputs + _FIRMNESS, slope)
    return weights
