"""Documents from rows with named values, whether a table or a JSON file held them."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any

from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.formats.loaded import Loaded
from annotator_widget.formats.readers import tools
from annotator_widget.formats.readers.building import Record, build
from annotator_widget.formats.readers.columns import Columns, choose_columns
from annotator_widget.formats.readers.grids import Row
from annotator_widget.formats.readers.own import is_own_record, own_document
from annotator_widget.formats.readers.token_rows import is_token_row, read_token_rows
from annotator_widget.formats.readers.values import plain
from annotator_widget.formats.reading import Reading

_SAMPLE = 200
# What a value of the wrong kind, or a missing one, raises on the way.
MALFORMED = (KeyError, IndexError, TypeError, ValueError, AttributeError, OverflowError)


def read_rows(
    rows: Iterable[Row], source: str, reading: Reading, cells_are_text: bool = False
) -> Iterator[Loaded]:
    """With `cells_are_text`, a cell may hold annotations as JSON, as in Label Studio's CSV."""
    place = source

    def followed() -> Iterator[Row]:
        nonlocal place
        for row in chain(sample, rest):
            place = row[0]
            yield row

    rest = iter(rows)
    sample = list(islice(rest, _SAMPLE))
    try:
        if sample and is_token_row(sample[0][1]):
            yield from read_token_rows(followed(), reading)
        elif sample and is_own_record(sample[0][1]):
            yield from (own_document(at, row, reading) for at, row in followed())
        elif sample:
            fields = [tools.fields_of(row) for _, row in sample]
            columns = choose_columns(fields, source, reading.options)
            for at, row in followed():
                if cells_are_text:
                    _read_lists(row, columns)
                if record := _record(at, row, columns, reading):
                    yield build(record, reading)
    except MALFORMED as error:
        why = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise AnnotatorError(f"{place}: this record cannot be read: {why}.") from error


def is_pair(value: object) -> bool:
    return isinstance(value, list) and list(map(type, value)) == [str, dict]


def as_row(value: Any, place: str) -> dict[str, Any]:
    """A record, a bare text, or a (text, annotations) pair as in spaCy's training examples."""
    if isinstance(value, dict):
        return value
    if isinstance(value, str):
        return {"text": value}
    if is_pair(value):
        return {**value[1], "text": value[0]}
    raise AnnotatorError(f"{place}: expected a record with a text, not {value!r:.40}.")


def _read_lists(row: dict[str, Any], columns: Columns) -> None:
    for name, cell in row.items():
        if isinstance(cell, str) and cell.startswith(("[{", "[[")) and name not in columns.text:
            with suppress(ValueError, RecursionError):
                row[name] = json.loads(cell)


def _record(place: str, row: dict[str, Any], columns: Columns, reading: Reading) -> Record | None:
    fields = tools.fields_of(row)
    parts = []
    for name in columns.text:
        cell = fields.pop(name, None)
        if isinstance(cell, list | dict):
            raise ValueError(f"{name!r} should be a text, not {cell!r:.40}")
        if cell is not None and cell == cell and str(cell).strip():
            parts.append(str(cell))
    if not parts:
        reading.tally(place, f"left out, as it has no {columns.text[0]!r}")
        return None
    id_ = plain(fields.get(columns.id or ""))
    record = Record(place, "\n".join(parts), None if id_ is None else str(id_).strip() or None)
    tools.take_annotations(record, row, fields, reading)
    tools.note_unread(place, fields, reading)
    record.metadata = {
        name: value.strip() if type(value) is str else plain(value)
        for name, value in fields.items()
        if value is not None and value != ""
    }
    return record
