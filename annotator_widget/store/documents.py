"""Reading whole documents."""

from __future__ import annotations

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Table, case, func, select

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.documents import Document
from annotator_widget.store.annotations import read_annotations
from annotator_widget.store.properties import read_property
from annotator_widget.store.tables import documents, remarks, sentences


def read_documents(connection: Connection, ids: Sequence[int]) -> list[Document]:
    """Documents with the annotations and statuses that count. What is disputed is a draft."""
    which = sentences.c.document_id.in_(ids)
    annotations = read_annotations(connection, which)
    parts: dict[int, list[Any]] = defaultdict(list)
    query = select(
        *sentences.c["id", "document_id", "start", "end", "status", "incomplete", "disputed"],
        *remarks.c["note", "flagged"],
    )
    query = query.outerjoin(remarks).where(which)
    for row in connection.execute(query.order_by(sentences.c.document_id, sentences.c.start)):
        parts[row[1]].append(row)
    query = select(*documents.c["id", "name", "text", "standoff", "metadata", "tokens"])
    rows = connection.execute(query.where(documents.c.id.in_(ids)).order_by(documents.c.id))
    return [_document(row, parts[row[0]], annotations) for row in rows]


def _document(row: Any, own: list[Any], annotations: dict[int, Annotations]) -> Document:
    _, name, text, standoff, metadata, edges = row
    ids, _, starts, ends, statuses, incomplete, disputed, notes, flags = (
        zip(*own, strict=True) if own else [()] * 9
    )
    whole = Annotations.joined(annotations[id_] for id_ in ids if id_ in annotations)
    return Document(
        name,
        text,
        Annotations.linked(whole.entities, whole.relations),
        tuple(zip(starts, ends, strict=True)),
        tuple("draft" if open_ else s for s, open_ in zip(statuses, disputed, strict=True)),
        standoff,
        frozenset(index for index, lacks in enumerate(incomplete) if lacks),
        metadata or {},
        tuple(zip(edges[::2], edges[1::2], strict=True)) if edges else (),
        tuple((i, note, flags[i]) for i, note in enumerate(notes) if note is not None),
        frozenset(index for index, open_ in enumerate(disputed) if open_),
    )


def read_progress(connection: Connection) -> Sequence[Any]:
    """For each document: id, name, checksum, and its sentences, done, done and sound, disputed."""

    def number(condition: Any) -> Any:
        return func.count(case((condition, 1)))

    is_done = (sentences.c.status == "done") & ~sentences.c.disputed
    query = select(
        *documents.c["id", "name", "checksum"],
        func.count(sentences.c.id).label("sentences"),
        number(is_done).label("done"),
        number(is_done & ~sentences.c.incomplete).label("sound"),
        number(sentences.c.disputed).label("disputed"),
    )
    query = query.outerjoin(sentences).group_by(documents.c.id).order_by(documents.c.id)
    return connection.execute(query).all()


def next_id(connection: Connection, table: Table) -> int:
    return int(connection.scalar(select(func.max(table.c.id))) or 0) + 1


def next_sentence_id(connection: Connection) -> int:
    """No id is used twice: a widget or a model may still hold that of a removed sentence."""
    return max(next_id(connection, sentences), int(read_property(connection, "next_sentence", 0)))


def fingerprint(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest()) >> 1
