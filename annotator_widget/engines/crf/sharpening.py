"""Making probabilities of a passive-aggressive model, whose weights have no natural scale."""

from __future__ import annotations

import struct
from bisect import bisect_left
from collections.abc import Sequence

import numpy as np
from pycrfsuite import Tagger

from annotator_widget.engines.crf.tags import OUTSIDE
from annotator_widget.engines.crf.token_features import Features

# Just under how sure a CRF trained for likelihood is of an entity's tag in its own training data.
TYPICAL_MARGINAL = 0.85
_FACTORS = np.geomspace(1, 64, 32).tolist()
# In crfsuite's model file: where the header gives the feature table's offset, and its layout.
_TABLE_OFFSET_AT = 28
_TABLE_HEADER = struct.Struct("<4sII")
_FEATURE = np.dtype([("type", "<u4"), ("source", "<u4"), ("target", "<u4"), ("weight", "<f8")])


def sharpened(model: bytes, sample: Sequence[Sequence[Features]]) -> bytes:
    """The model with its weights scaled, which changes its marginals and not its best tags."""
    reached = bisect_left(
        _FACTORS[:-1], TYPICAL_MARGINAL, key=lambda by: _median_marginal(_scaled(model, by), sample)
    )
    return _scaled(model, _FACTORS[reached])


def _median_marginal(model: bytes, sample: Sequence[Sequence[Features]]) -> float:
    tagger = Tagger()
    tagger.open_inmemory(model)
    marginals = [
        tagger.marginal(tag, place)
        for features in sample
        for place, tag in enumerate(tagger.tag(features))
        if tag != OUTSIDE
    ]
    return float(np.median(marginals or [1]))


def _scaled(model: bytes, factor: float) -> bytes:
    data = bytearray(model)
    (table,) = struct.unpack_from("<I", data, _TABLE_OFFSET_AT)
    _name, _size, rows = _TABLE_HEADER.unpack_from(data, table)
    np.frombuffer(data, _FEATURE, rows, table + _TABLE_HEADER.size)["weight"] *= factor
    return bytes(data)
