"""Tables of spans: finding the long ones that are worth scoring, and looking rows up."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator_widget.engines.neural.batches import SHORT_SPAN, Batch
from annotator_widget.engines.neural.encoded import Ints

# Logits.
LIKELY_FRAGMENT, _LIKELY_BOUNDARY = -1.0, -2.5
# A start is tried with this many ends, so that the work grows with the length and no faster.
_ENDS_A_START = 12


def long_spans(batch: Batch, starts: NDArray[Any], ends: NDArray[Any]) -> Ints:
    """The spans of any greater length whose first and last words are likely for one label."""
    starts, ends = starts > _LIKELY_BOUNDARY, ends > _LIKELY_BOUNDARY
    firsts, lasts = np.flatnonzero(starts.any(1)), np.flatnonzero(ends.any(1))
    low = lasts.searchsorted(firsts + SHORT_SPAN)
    high = lasts.searchsorted(firsts + (batch.length - batch.position)[firsts])
    # The last end of the sentence is always tried: a whole clause can be an entity.
    tried = np.column_stack([low[:, None] + np.arange(_ENDS_A_START), high - 1])
    is_inside = (tried >= low[:, None]) & (tried < high[:, None])
    spans = np.stack([firsts[np.nonzero(is_inside)[0]], lasts[tried[is_inside]]], 1)
    return np.unique(spans[(starts[spans[:, 0]] & ends[spans[:, 1]]).any(1)], axis=0)


def rows_of(rows: Ints | Iterable[Sequence[int]], width: int) -> Ints:
    return np.array(list(rows), dtype=np.int64).reshape(-1, width)


class Rows:
    """Finds rows of a table by their first two columns."""

    def __init__(self, table: Ints) -> None:
        keys = _keys(table)
        self._order = keys.argsort()
        self._keys = keys[self._order]

    def of(self, wanted: Ints) -> Ints:
        """The index of each wanted row, or -1."""
        keys = _keys(wanted)
        places = self._keys.searchsorted(keys).clip(max=len(self._keys) - 1)
        return np.where(self._keys[places] == keys, self._order[places], -1)


def _keys(table: Ints) -> Ints:
    return table[:, 0] << 32 | table[:, 1]
