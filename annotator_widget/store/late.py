"""Labels that were added after some sentences were done."""

from __future__ import annotations

from sqlalchemy import ColumnElement, Connection, exists, func, select, union_all

from annotator_widget.corpus.schema import Schema
from annotator_widget.store.annotations import counts_for
from annotator_widget.store.history import last_entry
from annotator_widget.store.properties import (
    read_property,
    read_schema,
    write_property,
    write_schema,
)
from annotator_widget.store.tables import entities, history, relations, sentences

_IS_DONE = (sentences.c.status == "done") & ~sentences.c.disputed


def extend_schema(connection: Connection, schema: Schema) -> None:
    """Store the schema, and note which labels come too late for the done sentences."""
    old = read_schema(connection)
    known = {label.name for label in (*old.entities, *old.relations)}
    new = [label.name for label in (*schema.entities, *schema.relations) if label.name not in known]
    write_schema(connection, schema)
    if new and connection.scalar(select(exists().where(_IS_DONE))):
        write_late(connection, read_late(connection) | dict.fromkeys(new, last_entry(connection)))


def read_late(connection: Connection) -> dict[str, int]:
    """For each late label, the last entry in the history before it came."""
    return dict(read_property(connection, "late", {}))


def write_late(connection: Connection, late: dict[str, int]) -> None:
    write_property(connection, "late", late)


def done_before(connection: Connection, entry: int) -> dict[int, str]:
    """The texts of the done sentences that have not been saved since that entry."""
    since = select(history.c.sentence_id).where(history.c.id > entry, history.c.action == "save")
    query = select(*sentences.c["id", "text"]).where(_IS_DONE, sentences.c.id.not_in(since))
    return dict(sorted(connection.execute(query).all()))


def done_with_label(
    connection: Connection, label: str, limit: int, *which: ColumnElement[bool]
) -> list[int]:
    """Done sentences that have an entity or relation with the label, the last saved first."""
    having = union_all(
        *(
            select(sentences.c.id)
            .join(table, counts_for(table))
            .where(_IS_DONE, table.c.label == label, *which)
            for table in (entities, relations)
        )
    ).subquery()
    saved = select(func.max(history.c.id)).where(history.c.sentence_id == having.c.id)
    order = (func.coalesce(saved.scalar_subquery(), 0).desc(), having.c.id)
    query = select(having.c.id).group_by(having.c.id).order_by(*order).limit(limit)
    return list(connection.scalars(query))
