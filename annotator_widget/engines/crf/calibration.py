"""From a model's own probability to the chance of being right."""

from __future__ import annotations


def entity_confidence(chance: float, examples: int, trainer: str) -> float:
    return min(chance, 1.0)


def relation_confidence(chance: float, examples: int) -> float:
    return min(chance, 1.0)
