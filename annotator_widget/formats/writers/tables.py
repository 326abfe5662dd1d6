"""Tables of sentences, entities and relations, as CSV, Excel or Parquet."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import Any

from annotator_widget.corpus.annotations import Entity, Relation
from annotator_widget.formats.brat.alignment import format_spans
from annotator_widget.formats.manifest import to_json
from annotator_widget.formats.writers.job import UNSPLIT, Job, Selection
from annotator_widget.formats.writers.table_files import WRITERS, Table

_PLACE = ("document", "sentence", "status")
_CREDIT = ("origin", "author", "confidence", "note")
_END = ("", "_label", "_text")
_COLUMNS = {
    "sentences": (*_PLACE, "start", "end", "text", "note", "flagged"),
    "entities": (*_PLACE, "id", "label", "text", "start", "end", "spans", "attributes", *_CREDIT),
    "relations": (
        *(*_PLACE, "id", "label"),
        *(end + part for end in ("source", "target") for part in _END),
        *_CREDIT,
    ),
}


def write(job: Job, part: str, selections: Iterable[Selection]) -> None:
    rows: dict[str, list[tuple[Any, ...]]] = {name: [] for name in _COLUMNS}
    keys: dict[str, None] = {}
    for selection in selections:
        metadata = {_cell(key): _cell(value) for key, value in selection.document.metadata.items()}
        keys |= dict.fromkeys(metadata)
        # Rows from before a key was first seen are shorter; the writers pad them.
        extra = tuple(map(metadata.get, keys))
        for name, row in _rows(job, selection):
            rows[name].append(row + extra)
        job.lose_brat_lines(selection.document)
    own = {name for columns in _COLUMNS.values() for name in columns}
    named = [_apart(key, {*own, *keys}) if key in own else key for key in keys]
    tables = [Table(name, (*columns, *named), rows[name]) for name, columns in _COLUMNS.items()]
    WRITERS[job.format](job, part, "" if part == UNSPLIT else f"{part}.", tables)


def _apart(name: str, taken: set[str]) -> str:
    return _apart(f"metadata_{name}", taken) if name in taken else name


def _rows(job: Job, selection: Selection) -> Iterator[tuple[str, tuple[Any, ...]]]:
    """Offsets are into the whole document, and sentences are numbered within it from 1."""
    document, text = selection.document, selection.document.text
    places = {i: (document.name, i + 1, document.statuses[i]) for i in selection.indexes}
    remarks = {index: (note or None, flagged) for index, note, flagged in document.remarks}
    for index, place in places.items():
        start, end = document.ranges[index]
        yield "sentences", (*place, start, end, text[start:end], *remarks.get(index, (None, False)))
    starts = [start for start, _ in document.ranges]
    written: dict[str, tuple[tuple[Any, ...], tuple[str, ...]]] = {}
    for entity in document.annotations.entities:
        if found := places.get(bisect_right(starts, entity.start) - 1):
            named = (entity.id, entity.label, entity.text_in(text))
            written[entity.id] = found, named
            spans = format_spans(entity.spans) if len(entity.spans) > 1 else None
            details = (entity.start, entity.end, spans, _cell(dict(entity.attributes) or None))
            yield "entities", (*found, *named, *details, *_credit(entity))
    for link in document.annotations.relations:
        if link.source in written and link.target in written:
            (at, source), (_, target) = written[link.source], written[link.target]
            yield "relations", (*at, link.id, link.label, *source, *target, *_credit(link))
        elif link.source in written or link.target in written:
            job.lost["relation to an unfinished sentence"] += 1


def _credit(one: Entity | Relation) -> tuple[Any, ...]:
    return one.origin, one.author, one.confidence, one.note or None


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        # JSON can hold half of a character, which no table can.
        return value.encode(errors="backslashreplace").decode()
    return to_json(value).decode() if isinstance(value, list | dict) else value
