"""A model at one moment. It never changes, so it can answer while the next one learns."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

import numpy as np
import torch
from cachetools import LRUCache
from numpy.typing import NDArray
from torch import Tensor

from annotator_widget.corpus.schema import Schema
from annotator_widget.engines.neural.batches import Batch, like_lengths
from annotator_widget.engines.neural.calibration import Calibration, Floats, chances
from annotator_widget.engines.neural.encoded import Ints
from annotator_widget.engines.neural.features import Features
from annotator_widget.engines.neural.lessons import Labels
from annotator_widget.engines.neural.network import Network

R = TypeVar("R")
_CHARACTERS_A_BATCH = 8_000
_WORDS_REMEMBERED = 200_000


@dataclass(frozen=True)
class Trained:
    network: Network
    labels: Labels
    # By kind, how many examples each of those labels has.
    examples: Mapping[str, Sequence[int]]
    schema: Schema
    # The (outer label, inner label) of entities that have been seen nested.
    nests: frozenset[tuple[str, str]]
    has_fragments: bool
    calibrations: Mapping[str, Calibration]
    # Relations are asked for just after entities, and from the same states.
    _states: LRUCache[str, Tensor] = field(
        default_factory=lambda: LRUCache(_WORDS_REMEMBERED, len), init=False
    )
    _lock: threading.Lock = field(default_factory=threading.Lock, init=False)

    @property
    def worth_predicting(self) -> float:
        """A guess raises F1 if its chance is above half of that F1, or about precision / 2."""
        return self.calibrations["entities"].precision / 2

    @cached_property
    def symmetric(self) -> NDArray[np.bool_]:
        return np.array([self.schema.relation(name).symmetric for name in self.labels["relations"]])

    def chances(self, kind: str, raw: Floats, labels: Ints) -> tuple[Floats, Floats]:
        return chances(self._weights[kind], raw, [self.examples[kind][i] for i in labels])

    def allowed(self, source: str, target: str) -> list[bool]:
        """For each relation label, whether the schema allows it between these entity labels."""
        return [self.schema.relation(n).allows(source, target) for n in self.labels["relations"]]

    def each(
        self,
        features: Features,
        texts: Sequence[str],
        answer: Callable[[list[int], Batch, Tensor], Sequence[R]],
    ) -> list[R]:
        """Answers for all the texts. `answer` is given the indexes of a batch, and its states."""
        features.prepare(texts)
        answers: dict[int, R] = {}
        with torch.inference_mode():
            for indexes, batch, states in self._read(features, texts):
                answers.update(zip(indexes, answer(indexes, batch, states), strict=True))
        return [answers[index] for index in range(len(texts))]

    @cached_property
    def _weights(self) -> dict[str, Floats]:
        return {k: own.weights(sum(self.examples[k])) for k, own in self.calibrations.items()}

    def _read(
        self, features: Features, texts: Sequence[str]
    ) -> Iterator[tuple[list[int], Batch, Tensor]]:
        for indexes in like_lengths([len(text) + 20 for text in texts], _CHARACTERS_A_BATCH):
            own = [texts[index] for index in indexes]
            batch = Batch(features.of(own))
            with self._lock:
                known = [self._states[text] for text in own if text in self._states]
            if len(known) == len(own):
                yield indexes, batch, torch.cat(known)
                continue
            states = self.network.body(batch)
            if len(states) < _WORDS_REMEMBERED:
                with self._lock:
                    self._states.update(zip(own, states.split(batch.lengths.tolist()), strict=True))
            yield indexes, batch, states
