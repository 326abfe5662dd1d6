"""The latest scores of each text in the pool, whichever model gave them."""

from __future__ import annotations

import threading
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator_widget.learning.informativeness import Informativeness
from annotator_widget.store.documents import fingerprint

PARTS = ("entity_uncertainty", "relation_uncertainty", "density")
Rows = NDArray[Any]
# By the text's fingerprint, so identical sentences share a row and a split one has none.
# `stamp` tells one model, and one way of scoring, from any other.
ROW = np.dtype(
    [
        ("fingerprint", np.int64),
        *((part, np.float64) for part in PARTS),
        ("stamp", np.int64),
        ("labels", object),
        ("model", object),
    ]
)
_UNSCORED = (0, np.nan, np.nan, np.nan, -1, "", None)


@dataclass(frozen=True)
class Edition:
    """A model as it stood after one step."""

    model: str
    stamp: int


def score_rows(
    texts: Sequence[str], scores: Informativeness, labels: Iterable[Sequence[str]], by: Edition
) -> Rows:
    """`scores` may go on beyond the texts."""
    rows = np.empty(len(texts), ROW)
    rows["fingerprint"] = [fingerprint(text) for text in texts]
    for part in PARTS:
        rows[part] = getattr(scores, part)[: len(texts)]
    rows["labels"] = [_listed(own) for own in labels]
    rows["stamp"], rows["model"] = by.stamp, by.model
    return rows


def _listed(labels: Sequence[str]) -> str:
    counts = Counter(labels).items()
    return ", ".join(label if count == 1 else f"{label} ×{count}" for label, count in counts)


class ScoreBook:
    """Any thread may use it. Entering is quick: rows are sorted in only now and then."""

    def __init__(self) -> None:
        # Goes up with every entry.
        self.version = 0
        self._sorted = np.empty(0, ROW)
        self._loose: list[Rows] = []
        self._last: Rows | None = None
        self._lock = threading.Lock()

    def enter(self, rows: Rows | None) -> None:
        with self._lock:
            if rows is None or rows is self._last:
                return
            self._last = rows
            self._loose.append(rows)
            self.version += 1
            if sum(map(len, self._loose)) > max(len(self._sorted), 50_000):
                self._sort_in()

    def look_up(self, fingerprints: NDArray[np.int64]) -> Rows:
        """A row for each. Those never scored have NaN for their parts, and no model."""
        with self._lock:
            self._sort_in()
            known = self._sorted
        found = np.full(len(fingerprints), np.array(_UNSCORED, ROW))
        if len(known):
            keys = np.ascontiguousarray(known["fingerprint"])
            places = keys.searchsorted(fingerprints).clip(max=len(keys) - 1)
            hits = keys[places] == fingerprints
            found[hits] = known[places[hits]]
        return found

    def _sort_in(self) -> None:
        if self._loose:
            newest_first = np.concatenate([*reversed(self._loose), self._sorted])
            _, firsts = np.unique(newest_first["fingerprint"], return_index=True)
            self._sorted, self._loose = newest_first[firsts], []
