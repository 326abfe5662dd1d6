"""Keeping each finished run, so that a long benchmark can be stopped and resumed."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

import pandas as pd

# Delete it after changing the code.
RESULTS = Path(__file__).parent / "results"


def kept(path: Path, compute: Callable[[], pd.DataFrame]) -> pd.DataFrame:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_suffix(".part")
        compute().to_csv(unfinished)
        unfinished.replace(path)
    return pd.read_csv(path, index_col=0)
