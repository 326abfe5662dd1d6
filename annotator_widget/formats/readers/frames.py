"""Parquet files, and tables in memory: pandas, Arrow, Polars and Hugging Face datasets."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.formats.loaded import Loaded
from annotator_widget.formats.readers.grids import Row, unique_names
from annotator_widget.formats.readers.rows import read_rows
from annotator_widget.formats.readers.values import plain
from annotator_widget.formats.reading import Reading
from annotator_widget.formats.text import require_size

_ROWS_AT_ONCE = 5_000


def is_table(source: object) -> bool:
    return hasattr(type(source), "columns") or hasattr(type(source), "column_names")


def read_table(table: Any, reading: Reading) -> Iterator[Loaded]:
    if hasattr(table, "itertuples"):
        rows = _pandas_rows(table)
    else:
        # A dataset's own order and selection lie apart from its Arrow table.
        arrow = table.with_format("arrow")[:] if hasattr(table, "with_format") else table
        arrow = arrow.to_arrow() if hasattr(arrow, "to_arrow") else arrow
        if not hasattr(arrow, "to_batches"):
            raise AnnotatorError(f"Cannot read a {type(table).__name__}. Give a single table.")
        rows = _arrow_rows(arrow.to_batches(_ROWS_AT_ONCE), arrow.schema, "The table")
    return read_rows(rows, "The table", reading)


def read_parquet(path: Path, reading: Reading) -> Iterator[Loaded]:
    import pyarrow
    import pyarrow.parquet

    require_size(path, path.stat().st_size)
    try:
        with pyarrow.parquet.ParquetFile(path) as file:
            rows = _arrow_rows(file.iter_batches(_ROWS_AT_ONCE), file.schema_arrow, str(path))
            yield from read_rows(rows, str(path), reading)
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        raise AnnotatorError(f"{path} cannot be read as Parquet ({error}).") from error


def _pandas_rows(frame: Any) -> Iterator[Row]:
    index = frame.index
    if any(index.names):
        frame = frame.reset_index(allow_duplicates=True)
    elif index.inferred_type == "string" and "id" not in frame.columns:
        frame = frame.reset_index(names="id")
    names = unique_names(frame.columns)
    for number, cells in enumerate(frame.itertuples(index=False, name=None), 1):
        yield f"The table, row {number}", dict(zip(names, map(plain, cells), strict=True))


def _arrow_rows(batches: Iterable[Any], schema: Any, place: str) -> Iterator[Row]:
    classes = _class_names(schema.metadata or {})
    rows = (row for batch in batches for row in batch.to_pylist())
    for number, row in enumerate(rows, 1):
        row.pop("__index_level_0__", None)
        for name, names in classes.items():
            if isinstance(row.get(name), list):
                row[name] = [names.get(tag, tag) for tag in row[name]]
        yield f"{place}, row {number}", plain(row)


def _class_names(metadata: dict[bytes, bytes]) -> dict[str, dict[int, str]]:
    """Hugging Face stores tags as numbers, and their names in the schema."""
    features = json.loads(metadata.get(b"huggingface", "{}")).get("info", {}).get("features", {})
    return {
        name: dict(enumerate(feature["feature"]["names"]))
        for name, feature in features.items()
        if isinstance(feature, dict) and "names" in feature.get("feature", {})
    }
