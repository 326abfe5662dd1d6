"""The log of saves: what could not be recovered later."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, exists, func, select

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.documents import Status
from annotator_widget.store.sentences import StoredSentence
from annotator_widget.store.tables import history, sentences
from annotator_widget.store.versions import SETTLED


@dataclass(frozen=True)
class Version:
    """A sentence's annotations after one action. Offsets are into the sentence as it is now."""

    at: datetime | None
    annotator: str
    action: str
    annotations: Annotations


def history_row(
    sentence: StoredSentence, annotator: str, action: str, after: Annotations
) -> dict[str, Any]:
    """The record that `sentence`, as it stood, was given the annotations `after`."""
    return {
        "sentence_id": sentence.id,
        "start": sentence.start,
        "end": sentence.end,
        "annotator": annotator,
        "action": action,
        "status_before": sentence.status,
        "before": sentence.annotations.shifted(sentence.start).to_json(),
        "after": after.shifted(sentence.start).to_json(),
    }


def log_version(
    connection: Connection,
    sentence: StoredSentence,
    annotator: str,
    action: str,
    after: Annotations,
    **circumstances: Any,
) -> int:
    row = history_row(sentence, annotator, action, after) | circumstances
    return int(connection.execute(history.insert().returning(history.c.id), row).scalar_one())


def read_versions(
    connection: Connection, sentence: StoredSentence, only_by: str | None = None
) -> list[Version]:
    """Oldest first, from the import on, also from before a split. Of drafts, only the last."""
    query = select(history).join(sentences).where(sentences.c.document_id == sentence.document_id)
    query = query.where(history.c.start < sentence.end, history.c.end > sentence.start)
    rows = connection.execute(query.order_by(history.c.id)).all()

    def own(data: Any) -> Annotations:
        return Annotations.from_json(data).by_range([(sentence.start, sentence.end)])[0]

    versions = [
        Version(r.at, r.annotator, r.action, own(r.after))
        for r in rows
        if r.action != "draft" and only_by in (None, r.annotator)
    ]
    if only_by is None:
        if imported := own(rows[0].before) if rows else sentence.annotations:
            versions.insert(0, Version(None, next(iter(imported)).author, "import", imported))
        if sentence.action == "draft":
            versions.append(Version(None, sentence.annotator or "", "draft", sentence.annotations))
    return versions


def drafter(sentence: StoredSentence, annotator: str) -> str | None:
    """Whose drafts the sentence shows to the annotator; None if they may be anyone's."""
    return (
        annotator
        if sentence.apart
        else None
        if sentence.annotator == SETTLED
        else sentence.annotator
    )


def version_before_drafts(
    connection: Connection, sentence: StoredSentence, annotator: str
) -> tuple[Annotations, Status]:
    """The sentence as it was when the present run of unsaved edits began."""
    if sentence.action != "draft":
        return sentence.annotations, sentence.status
    query = select(*history.c["before", "status_before"])
    query = query.filter_by(sentence_id=sentence.id, action="draft")
    if name := drafter(sentence, annotator):
        query = query.filter_by(annotator=name)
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
