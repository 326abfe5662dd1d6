"""From a model's own probability to the chance of being right.

The constants were fitted on the development data of five corpora at 10 to 1,000 training
sentences, and rounded to the safe side.
"""

from __future__ import annotations

# The CRF's log-odds are too large by about the same factor at every size.
ENTITY_SLOPE = 0.65


def entity_confidence(chance: float, examples: int) -> float:
    chance = min(chance, 1.0)
    right, wrong = chance**ENTITY_SLOPE, (1 - chance) ** ENTITY_SLOPE
    return float(right / (right + wrong)) * examples / (examples + 4)


def relation_confidence(chance: float, examples: int) -> float:
    """The regressions are calibrated as they are, but a few examples can never make one sure."""
    return chance * examples / (examples + 2)
