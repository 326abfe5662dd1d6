"""Getting the neural engine ready a slice at a time, while crf serves in its place."""

from __future__ import annotations

import threading
import time
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from annotator_widget.corpus.errors import AnnotatorError

if TYPE_CHECKING:
    from annotator_widget.engines.neural.features import Features

# The fewest encoded candidates that are worth ranking.
_ENOUGH_CANDIDATES = 300
# A step waits for the slice in progress, so a slice is about a second on two cores.
_CHARACTERS_A_SLICE = 15_000
_SECONDS_BEFORE_RETRYING = 120


@dataclass(frozen=True)
class Serving:
    """Which engine makes the suggestions, and why if it is not the one that was asked for."""

    engine: str
    note: str | None = None
    # From 0 to 1 while the encoder is being downloaded or text is being encoded.
    progress: float | None = None
    # Whether another step would now rank better than the last.
    outdated: bool = False


class Warmup:
    """Knows which texts the next step needs encoded, and which it would like."""

    def __init__(self, features: Features) -> None:
        self.features = features
        self.is_serving = False
        self._was_ready, self._encoded = False, -1
        self._waiting: list[str] = []
        # How many may still be waiting when the engine takes over, and when it ranks again.
        self._optional = self._rank_again_at = self._total = 0
        self._loading: threading.Thread | None = None
        self._downloaded: tuple[int, int] | None = None
        self._failure: tuple[str, float] | None = None

    def plan(self, needed: Iterable[str], candidates: Collection[str]) -> set[str] | None:
        """The candidates that the neural engine can rank now, or None if crf must serve."""
        if self._failure and time.monotonic() - self._failure[1] > _SECONDS_BEFORE_RETRYING:
            self._failure = None
        unread = self.features.missing(candidates)
        encoded = set(candidates).difference(unread)
        top_up = unread[: max(0, _ENOUGH_CANDIDATES - len(encoded))]
        required = self.features.missing([*needed, *top_up])
        # Once it has been ready, it stays so: the little that is new is encoded within the step.
        is_near = self._was_ready or (bool(encoded) and len(required) <= _ENOUGH_CANDIDATES // 3)
        self.is_serving = not required or (
            is_near and not self._failure and self.features.is_at_hand and self._load()
        )
        self._was_ready |= self.is_serving
        self._waiting = list(dict.fromkeys([*(() if self.is_serving else required), *unread]))
        self._total = max(self._total, len(self._waiting)) if self._waiting else 0
        self._optional = len(self._waiting) - (0 if self.is_serving else len(required))
        # If encoding has brought nothing, the cache is too small to hold more.
        is_gaining, self._encoded = len(encoded) > self._encoded, len(encoded)
        self._rank_again_at = 0 if is_gaining and 4 * len(unread) > len(encoded) else -1
        return encoded.union(top_up) if self.is_serving else None

    def advance(self) -> Serving:
        """Do about a second's work towards what `plan` found missing."""
        if self._waiting and not self._failure:
            if self.features.encoder_is_loaded:
                self._encode_a_slice()
            else:
                if not (self._loading and self._loading.is_alive()):
                    self._loading = threading.Thread(target=self._load, daemon=True)
                    self._loading.start()
                self._loading.join(0.5)
        return self.serving

    @property
    def serving(self) -> Serving:
        engine, left = "neural" if self.is_serving else "crf", len(self._waiting)
        if self._failure:
            return Serving(engine, self._failure[0])
        if left <= (self._rank_again_at if self.is_serving else self._optional):
            return Serving(engine, None if self.is_serving else "Starting neural.", outdated=True)
        if not left:
            return Serving(engine)
        until = "" if self.is_serving else " crf serves until then."
        if self.features.encoder_is_loaded:
            done = self._total - left
            note = f"Encoding sentences: {done:,} of {self._total:,}."
            return Serving(engine, note + until, done / self._total)
        if self._downloaded and self._downloaded[0] < self._downloaded[1]:
            have, size = self._downloaded
            note = f"Downloading the encoder: {have / 1e6:,.0f} of {size / 1e6:,.0f} MB."
            return Serving(engine, note + until, have / size)
        return Serving(engine, "Loading the encoder." + until, 0.0)

    def _load(self) -> bool:
        try:
            self.features.encoder(lambda *sizes: setattr(self, "_downloaded", sizes))
        except AnnotatorError as error:
            self._failure = (str(error), time.monotonic())
            return False
        return True

    def _encode_a_slice(self) -> None:
        count = characters = 0
        while count < len(self._waiting) and characters < _CHARACTERS_A_SLICE:
            characters += len(self._waiting[count])
            count += 1
        texts, self._waiting = self._waiting[:count], self._waiting[count:]
        self.features.prepare(texts)
        self._was_ready |= len(self._waiting) <= self._optional
