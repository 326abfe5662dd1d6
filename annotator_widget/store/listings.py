"""Queries over the whole project, for counts and tables."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Executable, RowMapping, func, select

from annotator_widget.corpus.documents import STATUSES
from annotator_widget.store.annotations import IS_BEGUN, count_annotations
from annotator_widget.store.search import has_status
from annotator_widget.store.tables import documents, history, remarks, sentences


def count_project(connection: Connection) -> dict[str, int]:
    query = select(sentences.c.status, func.count()).group_by(sentences.c.status)
    by_status: dict[str, int] = dict(connection.execute(query).all())
    disputed = select(func.count()).where(has_status(["disputed"]))
    return {
        "documents": connection.scalar(select(func.count()).select_from(documents)) or 0,
        "sentences": sum(by_status.values()),
        **{status: by_status.get(status, 0) for status in STATUSES},
        "disputed": connection.scalar(disputed) or 0,
        **count_annotations(connection),
    }


def list_document_ids(connection: Connection) -> Sequence[int]:
    return connection.scalars(select(documents.c.id).order_by(documents.c.id)).all()


def list_annotated_documents(connection: Connection) -> Sequence[int]:
    query = select(sentences.c.document_id).where(IS_BEGUN).distinct()
    return sorted(connection.scalars(query))


def list_sentences(
    connection: Connection, statuses: Sequence[str] = STATUSES, *which: ColumnElement[bool]
) -> Sequence[Any]:
    return connection.execute(sentence_listing(statuses, *which)).all()


def sentence_listing(statuses: Sequence[str], *which: ColumnElement[bool]) -> Executable:
    """With the document's name, the flag and the note, in the order of the documents."""
    columns = sentences.c["start", "end", "text", "status", "annotator", "disputed"]
    remark = (func.coalesce(remarks.c.flagged, False), func.coalesce(remarks.c.note, ""))
    query = select(sentences.c.id, documents.c.name, *columns, *remark).where(*which)
    query = query.select_from(sentences.join(documents).outerjoin(remarks))
    # As "not in", so that the planner goes by the documents.
    query = query.where(sentences.c.status.not_in(sorted({*STATUSES} - {*statuses})))
    return query.order_by(sentences.c.document_id, sentences.c.start)


def in_documents(ids: Sequence[int]) -> ColumnElement[bool]:
    return sentences.c.document_id.in_(ids)


def list_history(connection: Connection) -> Sequence[RowMapping]:
    query = select(history, documents.c.name.label("document"))
    query = query.select_from(history.join(sentences).join(documents)).order_by(history.c.id)
    return connection.execute(query).mappings().all()
