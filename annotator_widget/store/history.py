"""The log of saves: what could not be recovered later."""

from __future__ import annotations

from typing import Any

from sqlalchemy import Connection, exists, func, select

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.documents import Status
from annotator_widget.store.sentences import StoredSentence
from annotator_widget.store.tables import history


def log_version(
    connection: Connection,
    sentence: StoredSentence,
    annotator: str,
    action: str,
    after: Annotations,
    **circumstances: Any,
) -> int:
    """Record that `sentence`, as it stood, was given the annotations `after`."""
    row = {
        "sentence_id": sentence.id,
        "start": sentence.start,
        "end": sentence.end,
        "annotator": annotator,
        "action": action,
        "status_before": sentence.status,
        "before": sentence.annotations.shifted(sentence.start).to_json(),
        "after": after.shifted(sentence.start).to_json(),
    }
    inserted = connection.execute(history.insert().returning(history.c.id), row | circumstances)
    return int(inserted.scalar_one())


def version_before_drafts(
    connection: Connection, sentence: StoredSentence
) -> tuple[Annotations, Status]:
    """The sentence as it was when the present run of unsaved edits began."""
    if sentence.action != "draft":
        return sentence.annotations, sentence.status
    query = select(*history.c["before", "status_before"])
    query = query.filter_by(sentence_id=sentence.id, action="draft")
    before, status = connection.execute(query.order_by(history.c.id.desc()).limit(1)).one()
    return Annotations.from_json(before).shifted(-sentence.start), status


def was_received(connection: Connection, sentence: StoredSentence, client: str, seq: int) -> bool:
    """Whether this edit, or a later one from the same browser view, has been dealt with."""
    if sentence.client == client and seq <= (sentence.seq or 0):
        return True
    logged = exists().where(
        history.c.sentence_id == sentence.id, history.c.client == client, history.c.seq >= seq
    )
    return bool(connection.scalar(select(logged)))


def last_entry(connection: Connection) -> int:
    return connection.scalar(select(func.max(history.c.id))) or 0
