"""Tables as the browser takes them."""

from __future__ import annotations

import pandas as pd

from annotator_widget.widgets.shapes import Json


def records(frame: pd.DataFrame) -> list[Json]:
    """JSON has no NaN."""
    rows = frame.astype(object).where(frame.notna(), None).to_dict("records")
    return [{str(name): value for name, value in row.items()} for row in rows]
