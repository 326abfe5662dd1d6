"""Whole documents in and out."""

from __future__ import annotations

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, Table, exists, func, literal, select

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.documents import Document
from annotator_widget.store import tables
from annotator_widget.store.annotations import insert_annotations, read_annotations
from annotator_widget.store.bulk import insert_rows
from annotator_widget.store.properties import read_property
from annotator_widget.store.tables import documents, sentences


@dataclass(frozen=True)
class Identity:
    """What tells whether a document has been added before."""

    name: str
    source_name: str
    path: str
    checksum: str


@dataclass(frozen=True)
class Arrival:
    identity: Identity
    document: Document
    dependents: Sequence[tuple[str, str]]


def read_identities(connection: Connection) -> dict[int, Identity]:
    columns = documents.c["id", "name", "source_name", "path", "checksum"]
    query = select(*columns).order_by(documents.c.id)
    return {id_: Identity(*rest) for id_, *rest in connection.execute(query)}


def insert_documents(connection: Connection, arrivals: Sequence[Arrival], annotator: str) -> None:
    numbered = list(enumerate(arrivals, start=_next_id(connection, documents)))
    rows = (
        {"id": id_, **vars(a.identity), "text": a.document.text, "standoff": a.document.standoff}
        for id_, a in numbered
    )
    insert_rows(connection, documents, rows)
    _insert_contents(connection, numbered, annotator)


def read_standoff(connection: Connection, document_id: int) -> str:
    return str(connection.scalar(select(documents.c.standoff).filter_by(id=document_id)))


def was_worked_on(connection: Connection, document_id: int) -> bool:
    edited = exists().where(sentences.c.document_id == document_id, sentences.c.revision > 0)
    return bool(connection.scalar(select(edited)))


def renew_document(connection: Connection, id_: int, arrival: Arrival, annotator: str) -> None:
    """Replace the sentences and annotations of a document that has not been worked on."""
    own = select(sentences.c.id).where(sentences.c.document_id == id_)
    connection.execute(tables.statuses.delete().where(tables.statuses.c.sentence_id.in_(own)))
    for table in (tables.entities, tables.relations, tables.dependents):
        connection.execute(table.delete().filter_by(document_id=id_))
    batches, items = tables.batches, tables.batch_items
    connection.execute(batches.update().where(batches.c.position.in_(own)).values(position=None))
    connection.execute(items.delete().where(items.c.sentence_id.in_(own)))
    connection.execute(
        documents.update().where(documents.c.id == id_).values(standoff=arrival.document.standoff)
    )
    old = connection.scalar(select(func.max(sentences.c.id)))
    _insert_contents(connection, [(id_, arrival)], annotator)
    # Deleted last, so that no id which a widget may still hold is used again.
    connection.execute(
        sentences.delete().where(sentences.c.document_id == id_, sentences.c.id <= (old or 0))
    )


def read_documents(connection: Connection, ids: Sequence[int]) -> list[Document]:
    """Documents with the annotations and statuses that count."""
    which = sentences.c.document_id.in_(ids)
    annotations = read_annotations(connection, which)
    parts: dict[int, list[Row[Any]]] = defaultdict(list)
    query = select(*sentences.c["id", "document_id", "start", "end", "status", "incomplete"]).where(
        which
    )
    for row in connection.execute(query.order_by(sentences.c.document_id, sentences.c.start)):
        parts[row.document_id].append(row)
    found = []
    query = select(*documents.c["id", "name", "text", "standoff"]).where(documents.c.id.in_(ids))
    for id_, name, text, standoff in connection.execute(query.order_by(documents.c.id)):
        whole = Annotations.joined(annotations[s.id] for s in parts[id_] if s.id in annotations)
        found.append(
            Document(
                name,
                text,
                Annotations.linked(whole.entities, whole.relations),
                tuple((sentence.start, sentence.end) for sentence in parts[id_]),
                tuple(sentence.status for sentence in parts[id_]),
                standoff,
                frozenset(i for i, sentence in enumerate(parts[id_]) if sentence.incomplete),
            )
        )
    return found


def next_sentence_id(connection: Connection) -> int:
    """No id is used twice: a widget or a model may still hold that of a removed sentence."""
    return max(_next_id(connection, sentences), int(read_property(connection, "next_sentence", 0)))


def _next_id(connection: Connection, table: Table) -> int:
    return int(connection.scalar(select(func.max(table.c.id))) or 0) + 1


def _insert_contents(
    connection: Connection, numbered: Sequence[tuple[int, Arrival]], annotator: str
) -> None:
    first_id = next_sentence_id(connection)
    rows = (row for id_, arrival in numbered for row in _sentence_rows(id_, arrival, annotator))
    rows = (row | {"id": id_} for id_, row in enumerate(rows, start=first_id))
    insert_rows(connection, sentences, rows)
    imported = select(*sentences.c["id", "annotator", "status"], literal("import")).where(
        sentences.c.id >= first_id, sentences.c.status != "open"
    )
    names = ["sentence_id", "annotator", "status", "action"]
    connection.execute(tables.statuses.insert().from_select(names, imported))
    insert_annotations(connection, annotator, ((i, a.document.annotations) for i, a in numbered))
    lines = (
        {"document_id": id_, "target": target, "line": line}
        for id_, arrival in numbered
        for target, line in arrival.dependents
    )
    insert_rows(connection, tables.dependents, lines)


def _sentence_rows(id_: int, arrival: Arrival, annotator: str) -> Iterator[dict[str, Any]]:
    document = arrival.document
    for index, (start, end) in enumerate(document.ranges):
        text, status = document.text[start:end], document.statuses[index]
        yield {
            "document_id": id_,
            "start": start,
            "end": end,
            "annotator": None if status == "open" else annotator,
            "status": status,
            "revision": 0,
            "incomplete": index in document.incomplete,
            "fingerprint": fingerprint(text),
            "text": text,
        }


def fingerprint(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest()) >> 1
