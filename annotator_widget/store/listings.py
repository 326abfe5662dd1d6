"""Queries over the whole project, for counts and tables."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, RowMapping, func, select

from annotator_widget.corpus.documents import STATUSES
from annotator_widget.store.annotations import count_annotations
from annotator_widget.store.tables import documents, history, sentences


def count_project(connection: Connection) -> dict[str, int]:
    query = select(sentences.c.status, func.count()).group_by(sentences.c.status)
    by_status: dict[str, int] = dict(connection.execute(query).all())
    return {
        "documents": connection.scalar(select(func.count()).select_from(documents)) or 0,
        "sentences": sum(by_status.values()),
        **{status: by_status.get(status, 0) for status in STATUSES},
        **count_annotations(connection),
    }


def list_document_ids(connection: Connection) -> Sequence[int]:
    return connection.scalars(select(documents.c.id).order_by(documents.c.id)).all()


def list_sentences(connection: Connection, statuses: Sequence[str] = STATUSES) -> Sequence[Any]:
    """(id, document, start, end, text, status, annotator), in the order of the documents."""
    columns = sentences.c["start", "end", "text", "status", "annotator"]
    query = select(sentences.c.id, documents.c.name, *columns).join(documents)
    order = (sentences.c.document_id, sentences.c.start)
    return connection.execute(query.where(sentences.c.status.in_(statuses)).order_by(*order)).all()


def list_history(connection: Connection) -> Sequence[RowMapping]:
    query = select(history, documents.c.name.label("document"))
    query = query.select_from(history.join(sentences).join(documents)).order_by(history.c.id)
    return connection.execute(query).mappings().all()
