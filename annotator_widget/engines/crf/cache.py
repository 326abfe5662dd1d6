"""Remembering what was computed from texts, in bounded memory."""

from __future__ import annotations

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Sequence, Sized
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V", bound=Sized)
# What an entry costs beside its items, so that empty values cannot pile up.
_ENTRY_SIZE = 4


class BatchCache(Generic[K, V]):
    """Keeps the most recently used values, up to a total length. Misses are computed together."""

    def __init__(self, capacity: int) -> None:
        self._capacity = self._room = capacity
        self._values: OrderedDict[K, V] = OrderedDict()
        # The editor asks for relations while another thread learns.
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[object, ...]:
        """A copy starts empty."""
        return BatchCache, (self._capacity,)

    def get(self, keys: Sequence[K], compute: Callable[[list[K]], Iterable[V]]) -> list[V]:
        with self._lock:
            missing = [key for key in dict.fromkeys(keys) if key not in self._values]
            if missing:
                for key, value in zip(missing, compute(missing), strict=True):
                    self._values[key] = value
                    self._room -= len(value) + _ENTRY_SIZE
            for key in keys:
                self._values.move_to_end(key)
            found = [self._values[key] for key in keys]
            while self._room < 0:
                self._room += len(self._values.popitem(last=False)[1]) + _ENTRY_SIZE
            return found
