"""I(s) = (entity uncertainty + relation uncertainty) × density^β."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from annotator_widget.engines.protocol import (
    Distribution,
    EntityGuesses,
    RelationGuesses,
    Vectors,
)

Floats = NDArray[np.float64]
_ROWS_AT_ONCE = 1_000


@dataclass(frozen=True, slots=True)
class Guesses:
    """All that an engine says about one sentence."""

    entities: EntityGuesses
    relations: RelationGuesses


@dataclass(frozen=True)
class Informativeness:
    """I(s) and its parts, an element a sentence."""

    entity_uncertainty: Floats
    relation_uncertainty: Floats
    density: Floats
    beta: float

    @property
    def values(self) -> Floats:
        return (self.entity_uncertainty + self.relation_uncertainty) * self.density**self.beta


def entropy(distribution: Distribution) -> float:
    return -sum(p * math.log2(p) for p in distribution.values() if 0 < p < 1)


def informativeness(
    strategy: str, texts: Sequence[str], guesses: Sequence[Guesses], density: Floats, beta: float
) -> Informativeness:
    if strategy in ("paper", "entities", "relations"):
        parts = [
            (
                _mean_entropy(guess.entities) * (strategy != "relations"),
                _mean_entropy(guess.relations) * (strategy != "entities"),
            )
            for guess in guesses
        ]
    else:
        parts = [_entropy_with_doubt(guess) for guess in guesses]
    table = np.array(parts, dtype=np.float64).reshape(len(texts), 2)
    return Informativeness(table[:, 0], table[:, 1], density, beta)


def densities(candidates: Vectors, done: Vectors, nearest: int) -> Floats:
    """The mean cosine of each candidate to its `nearest` done sentences; 1 if none is done."""
    if not len(done) or not len(candidates):
        return np.ones(len(candidates))
    count, unit_done = min(nearest, len(done)), _unit_rows(done)
    means = []
    for start in range(0, len(candidates), _ROWS_AT_ONCE):
        similarities = _unit_rows(candidates[start : start + _ROWS_AT_ONCE]) @ unit_done.T
        means.append(np.partition(similarities, -count, axis=1)[:, -count:].mean(axis=1))
    # A negative base has no power β.
    return np.clip(np.concatenate(means).astype(np.float64), 0, 1)


def _mean_entropy(guesses: EntityGuesses | RelationGuesses) -> float:
    return sum(map(entropy, guesses.distributions)) / max(len(guesses.distributions), 1)


def _entropy_with_doubt(guess: Guesses) -> tuple[float, float]:
    """Counts what the model left unlabelled too, so finding nothing does not mean certainty."""
    entities, relations = guess.entities, guess.relations
    places = len(entities.entities) + 1
    return (
        (sum(map(entropy, entities.distributions)) + entities.doubt) / places,
        (sum(map(entropy, relations.distributions)) + relations.doubt) / places,
    )


def _unit_rows(vectors: Vectors) -> Vectors:
    lengths = np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    return np.asarray(vectors / lengths, dtype=np.float32)
