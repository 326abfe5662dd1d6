"""Putting whole documents into the store."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, datetime
from itertools import chain
from typing import Any, NamedTuple

from sqlalchemy import Connection, Table, exists, literal, select

from annotator_widget.corpus.documents import Document
from annotator_widget.store import tables
from annotator_widget.store.annotations import insert_annotations
from annotator_widget.store.bulk import chunks, insert_rows
from annotator_widget.store.documents import fingerprint, next_id, next_sentence_id
from annotator_widget.store.removal import delete_sentences_of
from annotator_widget.store.tables import documents, sentences

_SENTENCE_COLUMNS = (
    "id document_id start end annotator status revision incomplete fingerprint text".split()
)


class Identity(NamedTuple):
    """What tells whether a document has been added before."""

    name: str
    source_name: str
    path: str
    checksum: str


class Known(NamedTuple):
    id: int
    identity: Identity
    metadata: Mapping[str, Any] | None


class Arrival(NamedTuple):
    identity: Identity
    document: Document
    dependents: Sequence[tuple[str, str]]


def prepare_for_many(connection: Connection) -> None:
    if connection.dialect.name == "sqlite":
        # Rows enter the indexes in no order, so keep those in memory: up to 400 MB.
        connection.exec_driver_sql("PRAGMA cache_size = -400000")


def find_known(connection: Connection, column: str, values: Collection[str]) -> list[Known]:
    """The documents whose `name`, `source_name` or `path` is among `values`."""
    query = select(*documents.c["id", "name", "source_name", "path", "checksum", "metadata"])
    rows = connection.execute(query.where(documents.c[column].in_(values))) if values else ()
    return [Known(id_, Identity(*identity), metadata) for id_, *identity, metadata in rows]


def insert_documents(connection: Connection, arrivals: Sequence[Arrival], annotator: str) -> None:
    numbered, now = list(enumerate(arrivals, next_id(connection, documents))), datetime.now(UTC)
    names = ("id", *Identity._fields, "added_at", "text", "standoff", "metadata", "tokens")
    rows = [
        (id_, *identity, now, one.text, one.standoff, one.metadata or None, _edges(one))
        for id_, (identity, one, _) in numbered
    ]
    _insert_quickly(connection, documents, names, rows)
    _insert_contents(connection, numbered, annotator)


def read_standoff(connection: Connection, document_id: int) -> str:
    return str(connection.scalar(select(documents.c.standoff).filter_by(id=document_id)))


def write_metadata(connection: Connection, document_id: int, metadata: Mapping[str, Any]) -> None:
    connection.execute(documents.update().filter_by(id=document_id).values(metadata=metadata))


def was_worked_on(connection: Connection, document_id: int) -> bool:
    edited = exists().where(sentences.c.document_id == document_id, sentences.c.revision > 0)
    return bool(connection.scalar(select(edited)))


def renew_document(connection: Connection, id_: int, arrival: Arrival, annotator: str) -> None:
    """Replace the sentences and annotations of a document that has not been worked on."""
    delete_sentences_of(connection, [id_])
    for table in (tables.entities, tables.relations, tables.dependents):
        connection.execute(table.delete().filter_by(document_id=id_))
    values: dict[str, Any] = {"standoff": arrival.document.standoff}
    values |= {"path": arrival.identity.path} if arrival.identity.path else {}
    values |= {"tokens": _edges(arrival.document)} if arrival.document.tokens else {}
    connection.execute(documents.update().filter_by(id=id_).values(values))
    _insert_contents(connection, [(id_, arrival)], annotator)


def _edges(document: Document) -> list[int] | None:
    return list(chain.from_iterable(document.tokens)) if document.tokens else None


def _insert_contents(
    connection: Connection, numbered: Sequence[tuple[int, Arrival]], annotator: str
) -> None:
    first_id = next_sentence_id(connection)
    rows: list[tuple[Any, ...]] = []
    remarks: list[dict[str, Any]] = []
    for id_, (_, document, _) in numbered:
        first = first_id + len(rows)
        for index, (start, end) in enumerate(document.ranges):
            text, status = document.text[start:end], document.statuses[index]
            who, lacks = None if status == "open" else annotator, index in document.incomplete
            rows.append(
                (first + index, id_, start, end, who, status, 0, lacks, fingerprint(text), text)
            )
        for index, note, flagged in document.remarks:
            remarks.append({"sentence_id": first + index, "note": note, "flagged": flagged})
    _insert_quickly(connection, sentences, _SENTENCE_COLUMNS, rows)
    insert_rows(connection, tables.remarks, remarks)
    imported = select(*sentences.c["id", "annotator", "status"], literal("import")).where(
        sentences.c.id >= first_id, sentences.c.status != "open"
    )
    names = ["sentence_id", "annotator", "status", "action"]
    connection.execute(tables.statuses.insert().from_select(names, imported))
    annotated = (
        (i, a.document.annotations) for i, a in numbered if a.document.annotations.entities
    )
    insert_annotations(connection, annotator, annotated)
    lines = (
        {"document_id": id_, "target": target, "line": line}
        for id_, arrival in numbered
        for target, line in arrival.dependents
    )
    insert_rows(connection, tables.dependents, lines)


def _insert_quickly(
    connection: Connection, table: Table, names: Sequence[str], rows: Sequence[tuple[Any, ...]]
) -> None:
    """Values are converted a column at a time: row by row, that takes longer than storing them."""
    dialect = connection.dialect
    statement = table.insert().compile(dialect=dialect, column_keys=list(names))
    if list(getattr(statement, "positiontup", None) or ()) != list(names):
        insert_rows(connection, table, (dict(zip(names, row, strict=True)) for row in rows))
        return
    converters = [
        table.c[name].type.dialect_impl(dialect).bind_processor(dialect) for name in names
    ]
    for some in chunks(rows, 10_000):
        columns = zip(converters, zip(*some, strict=True), strict=True)
        converted = (map(convert, cells) if convert else cells for convert, cells in columns)
        connection.exec_driver_sql(str(statement), list(zip(*converted, strict=True)))
