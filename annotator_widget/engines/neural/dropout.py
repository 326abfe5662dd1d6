"""The noise that keeps the heads from learning a few sentences by heart."""

from __future__ import annotations

from functools import cache

import numpy as np
from torch import Tensor

from annotator_widget.engines.neural.encoded import Ints
from annotator_widget.engines.neural.hardware import tensor

_DROPOUT = 0.2
# The share of words that lose their vector, and of linked entities that get another's label.
_HIDDEN_WORDS, _SWAPPED_LABELS = 0.08, 0.15
_NOISE = 1 << 21


class Dropout:
    """Cuts its masks from noise that is drawn once: drawing it was a third of a training step."""

    def __init__(self, random: np.random.Generator | None = None) -> None:
        self._random = random

    def __call__(self, values: Tensor, rate: float = _DROPOUT) -> Tensor:
        if self._random is None:
            return values
        noise, count = _noise(rate), values.numel()
        if count > _NOISE:
            noise = noise.repeat(count // _NOISE + 1)
        start = int(self._random.integers(_NOISE))
        return values * noise[start : start + count].view(values.shape)

    def words(self, vectors: Tensor) -> Tensor:
        if self._random is None:
            return vectors
        return vectors * tensor(self._random.random((len(vectors), 1)) > _HIDDEN_WORDS)

    def labels(self, labels: Ints) -> Ints:
        """Predicted entities are sometimes mislabelled, so training must not lean on labels."""
        if self._random is None:
            return labels
        is_swapped = self._random.random(len(labels)) < _SWAPPED_LABELS
        return np.where(is_swapped, self._random.permutation(labels), labels)


NO_DROPOUT = Dropout()


@cache
def _noise(rate: float) -> Tensor:
    return (tensor(np.random.default_rng(0).random(2 * _NOISE) > rate) / (1 - rate)).float()
