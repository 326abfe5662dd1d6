"""The changes to rows that rename, merge or delete a label, in every annotator's version."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

from sqlalchemy import Connection, select

from annotator_widget.corpus.relabelling import Kind, renamed_attributes
from annotator_widget.store.rewriting import Change, Row, key_of, read_rows
from annotator_widget.store.tables import dependents, entities, relations


def relabelled_rows(connection: Connection, kind: Kind, old: str, new: str | None) -> list[Change]:
    """`new` is None to delete. What a merge would make the same twice is kept once."""
    if kind == "attribute":
        return _attribute_changes(connection, old, new)
    table = entities if kind == "entity" else relations
    rows = read_rows(connection, table.name, table.c.label.in_([old, new or old]))
    kept = {_place(row): row for row in rows if row["label"] == new}
    changes = []
    # For each entity that goes, the one that takes over its relations.
    heirs: dict[tuple[Any, ...], str | None] = {}
    for row in (row for row in rows if row["label"] == old):
        twin = kept.get(_place(row))
        if new is None or (twin and _says_no_more(row, twin)):
            heirs[key_of(row)] = twin["id"] if twin else None
            changes.append(Change(table.name, row, None))
        else:
            changes.append(Change(table.name, row, row | {"label": new}))
    return changes + (_link_changes(connection, old, heirs) if kind == "entity" and heirs else [])


def _place(row: Row) -> Hashable:
    ends = ("source", "target") if "source" in row else ("start", "end", "spans")
    return row["document_id"], row["annotator"], *(str(row[end]) for end in ends)


def _says_no_more(row: Row, twin: Row) -> bool:
    return all(row.get(part) in (None, twin.get(part)) for part in ("attributes", "note"))


def _link_changes(
    connection: Connection, label: str, heirs: dict[tuple[Any, ...], str | None]
) -> list[Change]:
    documents = select(entities.c.document_id).filter_by(label=label)
    changes = []
    for row in read_rows(connection, "relations", relations.c.document_id.in_(documents)):
        version = (row["document_id"], row["annotator"])
        ends = {end: heirs.get((*version, row[end]), row[end]) for end in ("source", "target")}
        if row | ends != row:
            changes.append(Change("relations", row, row | ends if all(ends.values()) else None))
    return changes


def _attribute_changes(connection: Connection, old: str, new: str | None) -> list[Change]:
    def name_now(name: str) -> str | None:
        return new if name == old else name

    return [
        Change("entities", row, row | {"attributes": [*map(list, now)] or None})
        for row in read_rows(connection, "entities", entities.c.attributes.is_not(None))
        if old in dict(row["attributes"])
        for now in [renamed_attributes(row["attributes"], name_now)]
    ]


def count_dependents(connection: Connection, rows: list[Row]) -> int:
    """How many imported lines refer to these annotations."""
    gone = {(row["document_id"], row["id"]) for row in rows}
    # A relation across sentences is listed there too, and is counted as a relation.
    lines = connection.execute(select(dependents).where(~dependents.c.line.endswith("sentences)")))
    return len({(document, line) for document, target, line in lines if (document, target) in gone})
