"""One linear-chain CRF: training it, and reading its tags and marginals."""

from __future__ import annotations

import ctypes
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from pycrfsuite import Tagger
from sklearn_crfsuite import CRF

from annotator_widget.engines.crf.sharpening import sharpened
from annotator_widget.engines.crf.tags import OUTSIDE
from annotator_widget.engines.crf.token_features import Features

T = TypeVar("T")

TRAINERS: dict[str, dict[str, Any]] = {
    "lbfgs": {"algorithm": "lbfgs", "c2": 0.5, "max_iterations": 40, "num_memories": 20},
    "passive-aggressive": {"algorithm": "pa", "max_iterations": 10},
}
# L-BFGS needs more steps the more data there is. Beyond this size, stochastic gradient descent
# gets nearer to an optimum in a fixed number of passes, which keeps the time linear.
MOST_TOKENS_FOR_LBFGS = 25_000
_DESCENT: dict[str, Any] = {
    "algorithm": "l2sgd",
    "c2": 1.0,
    "max_iterations": 20,
    "calibration_candidates": 1,
    "calibration_max_trials": 1,
    "calibration_samples": 100,
}
# One update from a longer sequence can overflow crfsuite's exponentials.
LONGEST_SEQUENCE = 200
SENTENCES_FOR_SHARPENING = 50


class Chain:
    def __init__(self, model: bytes) -> None:
        # The tagger reads these bytes in place, so they must live as long as it does.
        self.model = model
        # The tagger holds the sentence that it read last, and two threads can ask.
        self._tagger, self._reading = Tagger(), threading.Lock()
        self._tagger.open_inmemory(model)
        self.tags: list[str] = self._tagger.labels()

    @classmethod
    def fit(
        cls,
        features: Callable[[int], Sequence[Features]],
        tags: Sequence[Sequence[str]],
        trainer: str,
        seed: int,
    ) -> Chain:
        """`features` gives those of the sentence at an index: all at once would be too large."""
        settings = _settings(trainer, sum(map(len, tags)))
        # crfsuite shuffles with the C library's generator, and has no seed of its own.
        ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).srand(seed + 1)
        with TemporaryDirectory() as folder:
            path = Path(folder, "model.crfsuite")
            crf = CRF(model_filename=str(path), all_possible_transitions=True, **settings)
            crf.fit(_in_pieces(map(features, range(len(tags)))), _in_pieces(tags))
            model = path.read_bytes()
        if trainer == "passive-aggressive":
            with_entities = [index for index, own in enumerate(tags) if set(own) != {OUTSIDE}]
            step = 1 + len(with_entities) // SENTENCES_FOR_SHARPENING
            model = sharpened(model, [features(index) for index in with_entities[::step]])
        return cls(model)

    def read(self, features: Sequence[Features]) -> tuple[list[str], NDArray[np.float64]]:
        """The best tags, and for each token the probability of each of `self.tags`."""
        marginal, places = self._tagger.marginal, range(len(features))
        with self._reading:
            best = self._tagger.tag(features)
            return best, np.array([[marginal(tag, place) for tag in self.tags] for place in places])


def _settings(trainer: str, tokens: int) -> dict[str, Any]:
    if trainer != "lbfgs" or tokens <= MOST_TOKENS_FOR_LBFGS:
        return TRAINERS[trainer]
    # crfsuite's step hardly decays, so more data needs a smaller one or the weights end up noisy.
    step = 0.01 * min(1, 2 * MOST_TOKENS_FOR_LBFGS / tokens) ** (1 / 3)
    return {**_DESCENT, "calibration_eta": step}


def _in_pieces(sequences: Iterable[Sequence[T]]) -> Iterator[Sequence[T]]:
    for sequence in sequences:
        for start in range(0, len(sequence), LONGEST_SEQUENCE):
            yield sequence[start : start + LONGEST_SEQUENCE]
