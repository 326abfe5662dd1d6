"""A sentence as the heads read it. It depends on the text and the encoder alone."""

from __future__ import annotations

import re
import zlib
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from safetensors.numpy import load, save

Ints = NDArray[np.int64]
# Raise this with any change to what is encoded: caches and models made before would be misread.
FORMAT = 1
# Attention is kept between words that are at most this far apart, so that it grows linearly.
REACH = 16
SPELLING_FEATURES = 6
SPELLING_BUCKETS = 8192


@dataclass(frozen=True)
class Encoded:
    # A row a word: its start and end in the text.
    words: Ints
    # A row a word: its vector from the lower layers, then that from the upper ones.
    vectors: NDArray[np.float16]
    # By word, by word of its band and by head: the square root of the attention, in 255ths.
    attention: NDArray[np.uint8]
    spelling: Ints

    def __len__(self) -> int:
        return len(self.words)

    @property
    def size(self) -> int:
        return sum(part.nbytes for part in vars(self).values())

    def mean(self) -> NDArray[np.float32]:
        # Far faster than numpy, which has no float16 arithmetic.
        return torch.from_numpy(self.vectors).float().mean(0).numpy()

    def covering(self, start: int, end: int) -> tuple[int, int]:
        """The first and the last word of a span; the nearest word if it holds none."""
        first = min(int(self.words[:, 1].searchsorted(start, "right")), len(self) - 1)
        return first, max(first, int(self.words[:, 0].searchsorted(end)) - 1)

    def to_bytes(self) -> bytes:
        return save(vars(self))

    @classmethod
    def from_bytes(cls, data: bytes) -> Encoded:
        parts: dict[str, Any] = load(data)
        return cls(**parts)


def band_width(length: Any) -> Any:
    return np.minimum(length, 2 * REACH + 1)


def band_start(position: Ints, length: Any) -> Ints:
    """The first of the words whose attention from the word at `position` is kept."""
    return np.asarray(np.clip(position - REACH, 0, length - band_width(length)))


def spelling_of(text: str, words: list[tuple[int, int]]) -> Ints:
    """Hashes of each word, its affixes, its shape and the spaces around it."""
    rows = [
        _hashes(text[start:end], text[start - 1 : start].isspace(), text[end : end + 1].isspace())
        for start, end in words
    ]
    return np.array(rows, dtype=np.int64).reshape(len(words), SPELLING_FEATURES)


@lru_cache(maxsize=100_000)
def _hashes(word: str, space_before: bool, space_after: bool) -> tuple[int, ...]:
    kinds = (
        "X" if c.isupper() else "x" if c.isalpha() else "d" if c.isdigit() else c for c in word
    )
    shape, lower = re.sub(r"(.)\1{2,}", r"\1\1", "".join(kinds)), word.lower()
    features = (lower, lower[:3], lower[-3:], lower[-2:], shape, (space_before, space_after))
    return tuple(zlib.crc32(ascii(one).encode()) % SPELLING_BUCKETS for one in enumerate(features))
