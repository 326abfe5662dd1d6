"""Entity and relation rows. Offsets are into the document."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from sqlalchemy import (
    Column,
    ColumnElement,
    Connection,
    Executable,
    Table,
    and_,
    exists,
    func,
    or_,
    select,
    union,
)

from annotator_widget.corpus.annotations import Annotations, Entity, Relation, Span
from annotator_widget.store.bulk import insert_rows
from annotator_widget.store.tables import entities, relations, sentences

# Spelled out, so that the index of statuses finds the few sentences that can have annotations.
IS_BEGUN = sentences.c.status.in_(("draft", "done", "skipped"))


def read_annotations(
    connection: Connection, which: ColumnElement[bool], annotator: str | None = None, **values: Any
) -> dict[int, Annotations]:
    """By id of each sentence that `which` selects, the version that counts, or the annotator's.

    A relation that leaves a sentence goes with the first of the two, and may have lost an end.
    `values` are for the parameters in `which`.
    """
    found: dict[int, tuple[list[Entity], list[Relation]]] = defaultdict(lambda: ([], []))

    def rows(table: Table, *names: str) -> Iterable[Any]:
        return connection.execute(_query(table, names, which, annotator), values).all()

    for sentence, id_, label, origin, author, sure, note, start, end, spans, attributes in rows(
        entities, "start", "end", "spans", "attributes"
    ):
        spans = tuple(map(tuple, spans)) if spans else ((start, end),)
        attributes = tuple(map(tuple, attributes)) if attributes else ()
        entity = Entity(id_, label, spans, attributes, origin, author, sure, note or "")
        found[sentence][0].append(entity)
    for sentence, id_, label, origin, author, sure, note, source, target in rows(
        relations, "source", "target"
    ):
        link = Relation(id_, label, source, target, origin, author, sure, note or "")
        found[sentence][1].append(link)
    return {id_: Annotations(tuple(e), tuple(r)) for id_, (e, r) in found.items()}


@lru_cache(maxsize=8)
def _query(
    table: Table, names: tuple[str, ...], which: ColumnElement[bool], annotator: str | None
) -> Executable:
    shared = ("id", "label", "origin", "author", "confidence", "note")
    own = _starts_in(table) & (table.c.annotator == annotator)
    query = select(sentences.c.id, *table.c[(*shared, *names)])
    query = query.join(table, counts_for(table) if annotator is None else own)
    return query.where(which).order_by(sentences.c.id, table.c.start, table.c.end, table.c.id)


def count_annotations(connection: Connection) -> dict[str, int]:
    def count(table: Table, *conditions: ColumnElement[bool]) -> int:
        query = select(func.count()).select_from(sentences.join(table, counts_for(table)))
        query = query.where(IS_BEGUN)
        return connection.scalar(query.where(*conditions)) or 0

    def is_there(end: Column[str]) -> ColumnElement[bool]:
        same = (entities.c[name] == relations.c[name] for name in ("document_id", "annotator"))
        return exists().where(*same, entities.c.id == end)

    ends = map(is_there, relations.c["source", "target"])
    return {"entities": count(entities), "relations": count(relations, *ends)}


def labels_in_use(connection: Connection) -> set[str]:
    """The names of entity labels, relation labels and attributes, in any annotator's version."""
    names = set(connection.scalars(union(select(entities.c.label), select(relations.c.label))))
    attributes = select(entities.c.attributes).where(entities.c.attributes.is_not(None))
    return names | {name for pairs in connection.scalars(attributes) for name, _ in pairs}


@cache
def counts_for(table: Table) -> ColumnElement[bool]:
    """Joins a sentence to the annotations that start in it, in the version that counts."""
    leaves = (table.c.end > sentences.c.end) & ~table.c.shelved
    return _starts_in(table) & or_(table.c.annotator == sentences.c.annotator, leaves)


@cache
def _starts_in(table: Table) -> ColumnElement[bool]:
    return and_(
        table.c.document_id == sentences.c.document_id,
        table.c.start >= sentences.c.start,
        table.c.start < sentences.c.end,
    )


def annotation_rows(
    annotator: str, document_id: int, annotations: Annotations
) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """The rows of the entities, and those of the relations."""

    def row(item: Entity | Relation, start: int, end: int, **own: Any) -> dict[str, Any]:
        return {
            "document_id": document_id,
            "annotator": annotator,
            "id": item.id,
            "start": start,
            "end": end,
            "label": item.label,
            "origin": item.origin,
            "author": item.author or annotator,
            "confidence": item.confidence,
            "note": item.note or None,
            "shelved": False,
            **own,
        }

    def entity_row(entity: Entity) -> dict[str, Any]:
        spans = entity.spans if len(entity.spans) > 1 else None
        attributes = entity.attributes or None
        return row(entity, entity.start, entity.end, spans=spans, attributes=attributes)

    def relation_row(link: Relation) -> dict[str, Any]:
        source, target = by_id[link.source], by_id[link.target]
        start, end = min(source.start, target.start), max(source.end, target.end)
        return row(link, start, end, source=link.source, target=link.target)

    by_id = {entity.id: entity for entity in annotations.entities}
    return [*map(entity_row, annotations.entities)], [*map(relation_row, annotations.relations)]


def insert_annotations(
    connection: Connection, annotator: str, by_document: Iterable[tuple[int, Annotations]]
) -> None:
    rows = [annotation_rows(annotator, id_, own) for id_, own in by_document if own]
    insert_rows(connection, entities, (row for own, _ in rows for row in own))
    insert_rows(connection, relations, (row for _, own in rows for row in own))


def replace_annotations(
    connection: Connection, annotator: str, document_id: int, within: Span, annotations: Annotations
) -> None:
    """Relations that leave the range stay, so that undoing a deletion brings them back."""
    start, end = within
    for table in (entities, relations):
        connection.execute(
            table.delete().where(
                table.c.document_id == document_id,
                table.c.annotator == annotator,
                table.c.start.between(start, end),
                table.c.end <= end,
            )
        )
    insert_annotations(connection, annotator, [(document_id, annotations)])
