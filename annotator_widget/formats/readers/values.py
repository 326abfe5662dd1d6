"""Values from tables and records, as metadata can hold them."""

from __future__ import annotations

import datetime
import math
from collections.abc import Mapping
from typing import Any


def plain(value: Any) -> Any:
    """The value as JSON can hold it. What is missing is None."""
    if value is None or type(value) in (str, int, bool):
        return value
    if isinstance(value, float):
        return (
            (int(value) if value.is_integer() else float(value)) if math.isfinite(value) else None
        )
    if isinstance(value, bytes):
        # Spark and Impala can store a text as bytes.
        return value.decode(errors="surrogateescape")
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | set):
        return list(map(plain, value))
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(value, datetime.datetime):
        return value.isoformat().removesuffix("T00:00:00")
    return plain(value.tolist()) if hasattr(value, "tolist") else str(value)
