"""What the heads find in one sentence, faint guesses included."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

import numpy as np
from scipy.special import entr

from annotator_widget.corpus.annotations import Entity, Relation
from annotator_widget.engines.neural.calibration import Floats
from annotator_widget.engines.protocol import Distribution

A = TypeVar("A", Entity, Relation)
# The raw chance below which a guess is not even calibrated.
FAINT = 0.15
_RUNNER_UP = 0.005


class Findings(Generic[A]):
    def __init__(self, doubt: float = 0.0) -> None:
        # Entropy in bits, over every span or pair that was scored.
        self.doubt = doubt
        self.guesses: list[A] = []
        self.distributions: list[Distribution] = []
        self.spurious: list[float] = []
        # The raw chances that each guess is right, and that anything is there.
        self.raw: list[Sequence[float]] = []

    def add(self, guess: A, shares: Distribution, spurious: float, raw: Sequence[float]) -> None:
        self.guesses.append(guess)
        self.distributions.append(shares)
        self.spurious.append(spurious)
        self.raw.append(raw)

    def only(
        self, wanted: Iterable[bool]
    ) -> tuple[tuple[A, ...], tuple[Distribution, ...], float, tuple[float, ...]]:
        """The fields of the protocol's guesses. Their doubt is of what is not among them."""
        kept = [index for index, is_wanted in enumerate(wanted) if is_wanted]
        return (
            tuple(self.guesses[index] for index in kept),
            tuple(self.distributions[index] for index in kept),
            max(0.0, self.doubt - sum(_entropy(self.raw[index][0]) for index in kept)),
            tuple(self.spurious[index] for index in kept),
        )


def _entropy(chance: float) -> float:
    return -sum(p * math.log2(p) for p in (chance, 1 - chance) if 0 < p < 1)


def bits(chances: Floats) -> Floats:
    """The entropy of each row."""
    return np.asarray(entr(chances).sum(1) / np.log(2))


def distribution(
    names: Sequence[str], chances: Sequence[float], best: int, confidence: float
) -> Distribution:
    """The best label at its calibrated chance; the others and nothing share the rest."""
    scale = (1 - confidence) / max(1 - chances[best], 1e-4)
    shares: dict[str | None, float] = {names[best]: confidence}
    for index, chance in enumerate(chances):
        if chance * scale > _RUNNER_UP and index != best:
            shares[names[index]] = min(chance * scale, confidence)
    shares[None] = max(0.0, 1 - sum(shares.values()))
    return shares
