"""F1 with an interval, from a few held-out sentences, and where the curve is heading."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv, ndtri, stdtrit

from annotator_widget.corpus.scoring import Score
from annotator_widget.learning.informativeness import Floats

LEVEL = 0.9
AHEAD = 100
# The curve is flat once `AHEAD` more sentences are unlikely to bring this much.
FLAT_GAIN = 0.01
FEWEST_CHECKS, FEWEST_ANNOTATIONS, FEWEST_TO_LEARN = 10, 20, 10
_TAIL = (1 - LEVEL) / 2
_POINTS, _POINTS_FITTED, _FEWEST_POINTS = 7, 5, 4
_RESAMPLES = 1_000
# Chosen on development data, where curves fitted with higher powers flattened too early.
_POWER, _POWERS = -0.15, (-0.01, -0.6)
# Resampling fewer checks understates how little they tell.
_FEWEST_TO_STOP = 30


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


def curve_sizes(sentences: int) -> list[int]:
    """The numbers of sentences to train on. They cost about three times the last alone."""
    sizes = (round(sentences * (2 / 3) ** step) for step in reversed(range(_POINTS)))
    return [size for size in sizes if size >= FEWEST_TO_LEARN]


def tallies(scores: Sequence[Score], groups: Sequence[Hashable]) -> Floats:
    """A row for each group of sentences that were drawn together: F1's numerator and divisor."""
    row_of = {group: row for row, group in enumerate(dict.fromkeys(groups))}
    table = np.zeros((len(row_of), 2))
    for own, group in zip(scores, groups, strict=True):
        table[row_of[group]] += (2 * own.correct, own.gold + own.predicted)
    return table


def f1_interval(table: Floats) -> Estimate:
    """Korn and Graubard's interval for a share whose cases come in clusters.

    A sentence's annotations tend to be right or wrong together, so they count as fewer cases.
    """
    (right, total), groups = table.sum(axis=0), len(table)
    if not total or groups < 2:
        return Estimate(np.nan, np.nan, np.nan)
    f1 = right / total
    variance = ((table[:, 0] - f1 * table[:, 1]) ** 2).sum() * groups / (groups - 1) / total**2
    cases = min(f1 * (1 - f1) / variance, total / 2) if variance > 1e-12 else total / 2
    cases *= (ndtri(_TAIL) / stdtrit(groups - 1, _TAIL)) ** 2
    hits, misses = f1 * cases, (1 - f1) * cases
    low = betaincinv(hits, misses + 1, _TAIL) if hits else 0.0
    high = betaincinv(hits + 1, misses, 1 - _TAIL) if misses else 1.0
    return Estimate(float(f1), float(low), float(high))


@dataclass(frozen=True)
class Curve:
    """For each number of training sentences, the `tallies` of the same checks."""

    sizes: Sequence[int]
    tables: Sequence[Floats]

    @property
    def estimate(self) -> Estimate:
        return f1_interval(self.tables[-1])

    def gain(self, done: int, more: int) -> Estimate | None:
        """What `more` sentences would add to the F1 of `done`; None if the curve is too short.

        It fits F1 = limit − a × sentences^_POWER to the last points, and again to resampled checks.
        """
        if len(self.sizes) < _FEWEST_POINTS:
            return None
        tables = np.array(self.tables[-_POINTS_FITTED:])
        groups = tables.shape[1]
        draws = np.random.default_rng(0).multinomial(groups, [1 / groups] * groups, _RESAMPLES)
        sums = np.vstack([np.ones(groups), draws]) @ tables
        f1 = sums[..., 0] / np.maximum(sums[..., 1], 1)
        # Nor is the shape of the curve known, so each resample is fitted with another power.
        powers = np.r_[_POWER, np.linspace(*_POWERS, _RESAMPLES)]
        x = np.array(self.sizes[-_POINTS_FITTED:])[:, None] ** powers
        x -= x.mean(axis=0)
        slopes = (x * f1).sum(axis=0) / (x * x).sum(axis=0)
        # However steep a few checks make it look, errors fall no faster than the data grows.
        most = (1 - f1[-1]) * more / (done + more)
        gains = (slopes * ((done + more) ** powers - done**powers)).clip(0, most)
        low, high = np.quantile(gains, [_TAIL, 1 - _TAIL])
        return Estimate(float(gains[0]), float(low), float(high))

    def has_flattened(self, done: int) -> bool:
        """A model that has yet to learn anything has not."""
        gain = self.gain(done, AHEAD)
        if gain is None or len(self.tables[-1]) < _FEWEST_TO_STOP:
            return False
        return gain.high < FLAT_GAIN and self.estimate.low > 0.1
