"""I(s) = (entity uncertainty + relation uncertainty) × density^β."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.words import word_spans
from annotator_widget.engines.protocol import (
    Distribution,
    EntityGuesses,
    RelationGuesses,
    Vectors,
)
from annotator_widget.learning.lexicon import Lexicon, Wording

Floats = NDArray[np.float64]
_ROWS_AT_ONCE = 1_000


@dataclass(frozen=True, slots=True)
class Guesses:
    """All that an engine says about one sentence."""

    entities: EntityGuesses
    relations: RelationGuesses

    @property
    def labels(self) -> tuple[str, ...]:
        found = Annotations(self.entities.entities, self.relations.relations)
        return tuple(one.label for one in found)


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
    strategy: str,
    texts: Sequence[str],
    guesses: Sequence[Guesses],
    density: Floats,
    beta: float,
    lexicon: Lexicon,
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
        parts = list(map(_entropy_for_work, texts, guesses))
        # Being unlike all that is done lowers a sentence's worth, but never to nothing.
        density = (1 + density) / 2 * Wording(texts, lexicon).reach()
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


def work_in(text: str, annotations: float) -> float:
    """The time that a sentence takes, in annotations: to turn to it, read it and mark it."""
    return 2 + 0.3 * len(word_spans(text)) + annotations


def _mean_entropy(guesses: EntityGuesses | RelationGuesses) -> float:
    return sum(map(entropy, guesses.distributions)) / max(len(guesses.distributions), 1)


def _entropy_for_work(text: str, guess: Guesses) -> tuple[float, float]:
    """Counts what the model left unlabelled too, so finding nothing does not mean certainty."""
    work = work_in(text, len(guess.labels))
    entities, relations = (
        (sum(map(entropy, part.distributions)) + part.doubt) / work
        for part in (guess.entities, guess.relations)
    )
    # A relation counts for half: it is right only if both its entities are.
    return entities, relations / 2


def _unit_rows(vectors: Vectors) -> Vectors:
    lengths = np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    return np.asarray(vectors / lengths, dtype=np.float32)
