"""One linear-chain CRF: training it, and reading its tags and marginals."""

from __future__ import annotations

import ctypes
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pycrfsuite import Tagger
from sklearn_crfsuite import CRF

from annotator_widget.engines.crf.token_features import Features

TRAINERS: dict[str, dict[str, Any]] = {
    "lbfgs": {"algorithm": "lbfgs", "c1": 0.0, "c2": 0.3, "max_iterations": 50},
    "passive-aggressive": {"algorithm": "pa", "max_iterations": 10},
}


class Chain:
    def __init__(self, model: bytes) -> None:
        # The tagger reads these bytes in place, so they must live as long as it does.
        self.model = model
        self._tagger = Tagger()
        self._tagger.open_inmemory(model)
        self.tags: list[str] = self._tagger.labels()

    @classmethod
    def fit(
        cls,
        features: Iterable[Sequence[Features]],
        tags: Iterable[Sequence[str]],
        trainer: str,
        seed: int,
    ) -> Chain:
        # crfsuite shuffles with the C library's generator, and has no seed of its own.
        ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).srand(seed + 1)
        with TemporaryDirectory() as folder:
            path = Path(folder, "model.crfsuite")
            crf = CRF(model_filename=str(path), all_possible_transitions=True, **TRAINERS[trainer])
            crf.fit(features, tags)
            return cls(path.read_bytes())

    def read(self, features: Sequence[Features]) -> tuple[list[str], NDArray[np.float64]]:
        """The best tags, and for each token the probability of each of `self.tags`."""
        best = self._tagger.tag(features)
        marginal = self._tagger.marginal
        places = range(len(features))
        return best, np.array([[marginal(tag, place) for tag in self.tags] for place in places])
