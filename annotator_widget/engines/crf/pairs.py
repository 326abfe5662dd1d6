"""The pairs of entities in a sentence that could be related, with their features."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from annotator_widget.corpus.annotations import Entity, Spans
from annotator_widget.corpus.documents import Sentence
from annotator_widget.engines.crf.cache import BatchCache
from annotator_widget.engines.crf.pair_features import PairDescriber
from annotator_widget.engines.crf.tokens import Reader, Tokens

COLUMNS = 2**22
CACHED_FEATURES = 20_000_000
# In a crowded sentence, each entity is paired only with its nearest followers.
PAIRS_A_SENTENCE = 600
FEWEST_FOLLOWERS = 4

_Key = tuple[str, tuple[tuple[Spans, str], ...]]


@dataclass(frozen=True)
class _Rows:
    """The hashed features of one sentence's pairs, end to end."""

    columns: NDArray[np.int32]
    lengths: NDArray[np.int32]

    def __len__(self) -> int:
        return len(self.columns)


@dataclass(frozen=True)
class Pairs:
    """Pairs in reading order, each with the index of its sentence and a row of features."""

    ends: list[tuple[int, Entity, Entity]]
    features: csr_array


class PairReader:
    """Finds and describes pairs, once for each text and set of entities."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._cache: BatchCache[_Key, _Rows] = BatchCache(CACHED_FEATURES)

    def read(self, sentences: Sequence[Sentence]) -> Pairs:
        ends, keys = [], []
        for index, sentence in enumerate(sentences):
            entities = sorted(sentence.annotations.entities, key=lambda e: (e.spans, e.label))
            if len(entities) > 1:
                ends += [(index, entities[i], entities[j]) for i, j in _near_pairs(len(entities))]
                keys.append((sentence.text, tuple((e.spans, e.label) for e in entities)))
        rows = self._cache.get(keys, self._describe)
        nothing = np.zeros(1, np.int32)
        columns = np.concatenate([nothing[:0], *(part.columns for part in rows)])
        starts = np.concatenate([nothing, *(part.lengths for part in rows)]).cumsum(dtype=np.int32)
        values = np.ones(len(columns), np.float32)
        return Pairs(ends, csr_array((values, columns, starts), shape=(len(ends), COLUMNS)))

    def _describe(self, keys: list[_Key]) -> list[_Rows]:
        tokenised = self._reader.read([text for text, _ in keys])
        return [_rows(tokens, key[1]) for tokens, key in zip(tokenised, keys, strict=True)]


def _near_pairs(count: int) -> list[tuple[int, int]]:
    followers = max(FEWEST_FOLLOWERS, PAIRS_A_SENTENCE // count)
    return [(i, j) for i in range(count) for j in range(i + 1, min(count, i + 1 + followers))]


def _rows(tokens: Tokens, entities: Sequence[tuple[Spans, str]]) -> _Rows:
    describer = PairDescriber(tokens, entities)
    rows = [describer.features(*pair) for pair in _near_pairs(len(entities))]
    hashes = np.array([crc32(name.encode()) for row in rows for name in row], np.uint32)
    return _Rows((hashes % COLUMNS).astype(np.int32), np.array([len(r) for r in rows], np.int32))
