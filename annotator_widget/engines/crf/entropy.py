"""Entropy, as the engine's two models report it."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from scipy.special import entr


def bits(distributions: NDArray[np.float64]) -> NDArray[np.float64]:
    """The entropy of each row."""
    nats: NDArray[np.float64] = entr(distributions.clip(0, 1)).sum(axis=1)
    return nats / float(np.log(2))
