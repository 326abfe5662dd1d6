"""The map's points as two bytes each. `frontend/views/explore/paint.js` reads them."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from annotator_widget.evaluation.exploring import Browser, Query

Bytes = NDArray[np.uint8]
# A shade is a step of the colour scale or the index of a label; this one is neither.
_NO_SHADE = 255
_MATCHES, _DONE, _STALE = 1, 2, 4


def map_shades(
    browser: Browser, query: Query, labels: list[str]
) -> tuple[Bytes, Bytes, list[float]]:
    """Each point's shade and flags, and the values at the two ends of the scale."""
    scale = [0.0, 0.0]
    if query.colour == "labels":
        steps = browser.main_labels(labels[:_NO_SHADE])
    else:
        steps = browser.values(query, query.colour)
        if len(known := steps[~np.isnan(steps)]):
            # A few odd sentences must not leave all the others one colour.
            scale = np.quantile(known, [0.02, 0.98]).tolist()
        steps = ((steps - scale[0]) / max(scale[1] - scale[0], 1e-9)).clip(0, 1) * (_NO_SHADE - 1)
    is_stale = (browser.table["score"] == "stale").to_numpy()
    flags = (
        _MATCHES * browser.matching(query) + _DONE * browser.having(["done"]) + _STALE * is_stale
    )
    return np.nan_to_num(steps, nan=_NO_SHADE).astype(np.uint8), flags.astype(np.uint8), scale
