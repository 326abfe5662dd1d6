"""Taking documents out of the store, with all that refers to them."""

from __future__ import annotations

from collections.abc import Collection
from typing import Any

from sqlalchemy import Connection, Table, select

from annotator_widget.store.documents import next_sentence_id
from annotator_widget.store.properties import next_epoch, read_property, write_property
from annotator_widget.store.tables import documents, metadata, sentences


def delete_sentences_of(connection: Connection, document_ids: Collection[int]) -> None:
    write_property(connection, "next_sentence", next_sentence_id(connection))
    next_epoch(connection)
    own = sentences.c.document_id.in_(document_ids)
    _delete_referring(connection, sentences, select(sentences.c.id).where(own))
    connection.execute(sentences.delete().where(own))


def delete_documents(connection: Connection, ids: Collection[int]) -> None:
    delete_sentences_of(connection, ids)
    _delete_referring(connection, documents, ids)
    connection.execute(documents.delete().where(documents.c.id.in_(ids)))


def worked_on_sentences(connection: Connection, document_ids: Collection[int]) -> list[str]:
    """The document's name, for each of their sentences that someone has edited or saved."""
    query = select(documents.c.name).join(sentences).where(sentences.c.revision > 0)
    return list(connection.scalars(query.where(documents.c.id.in_(document_ids))))


def removed_names(connection: Connection) -> list[str]:
    """An export removes its earlier files of these documents."""
    return list(read_property(connection, "removed", []))


def note_removed(connection: Connection, names: Collection[str]) -> None:
    write_property(connection, "removed", sorted({*removed_names(connection), *names}))


def _delete_referring(connection: Connection, target: Table, ids: Any) -> None:
    for table in reversed(metadata.sorted_tables):
        for key in table.foreign_keys:
            # With `ondelete`, the database sees to it.
            if key.column is target.c.id and key.ondelete is None:
                connection.execute(table.delete().where(key.parent.in_(ids)))
