"""Joining and splitting sentences. Annotations belong to the document, so they stay put."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, func, select

from annotator_widget.corpus.annotations import Annotations, Span
from annotator_widget.corpus.documents import Status
from annotator_widget.store import tables
from annotator_widget.store.annotations import read_annotations, replace_annotations
from annotator_widget.store.documents import fingerprint, next_sentence_id
from annotator_widget.store.properties import write_property
from annotator_widget.store.remarks import Remark, read_remark, write_remark
from annotator_widget.store.sentences import StoredSentence
from annotator_widget.store.tables import documents, sentences, statuses
from annotator_widget.store.versions import (
    SETTLED,
    Standing,
    check_agreement,
    read_standings,
    write_standing,
)


def neighbour(connection: Connection, sentence: StoredSentence, before: bool) -> int | None:
    start = sentences.c.start
    query = select(sentences.c.id).filter_by(document_id=sentence.document_id).limit(1)
    near = (
        (start < sentence.start, start.desc()) if before else (start > sentence.start, start.asc())
    )
    found: int | None = connection.scalar(query.where(near[0]).order_by(near[1]))
    return found


def join_sentences(
    connection: Connection, first: StoredSentence, second: StoredSentence, annotator: str
) -> None:
    """`first` takes in `second`. A version of the two is done only if it was for both."""
    both = sentences.c.id.in_([first.id, second.id])
    found = Annotations.joined(read_annotations(connection, both).values())
    annotations = Annotations.linked(found.entities, found.relations)
    status: Status = "done" if first.status == second.status == "done" else "draft"
    if not annotations and not {first.status, second.status} & {"done", "draft"}:
        status = "open"
    revision = max(first.revision, second.revision) + 1
    name, standings = _joined_standings(connection, first, second, annotator, status)
    connection.execute(statuses.delete().where(statuses.c.sentence_id.in_([first.id, second.id])))
    for own, standing in standings.items():
        write_standing(connection, first.id, own, replace(standing, revision=revision))
    if name:
        within = (first.start, second.end)
        replace_annotations(connection, name, first.document_id, within, annotations)

    remarks = [read_remark(connection, sentence.id) for sentence in (first, second)]
    note = "\n".join(remark.note for remark in remarks if remark.note)
    write_remark(connection, first.id, Remark(note, any(remark.flagged for remark in remarks)))
    history = tables.history.update().filter_by(sentence_id=second.id)
    connection.execute(history.values(sentence_id=first.id))
    incomplete = any(connection.scalars(select(sentences.c.incomplete).where(both)).all())
    between = func.substr(documents.c.text, first.end + 1, second.start - first.end)
    gap = connection.scalar(select(between).where(documents.c.id == first.document_id)) or ""
    write_property(connection, "next_sentence", next_sentence_id(connection))
    connection.execute(sentences.delete().filter_by(id=second.id))
    connection.execute(
        sentences.update().filter_by(id=first.id),
        _place(first.start, first.text + gap + second.text)
        | {"annotator": name, "status": status, "revision": revision, "incomplete": incomplete},
    )
    check_agreement(connection, [first.id])


def _joined_standings(
    connection: Connection,
    first: StoredSentence,
    second: StoredSentence,
    annotator: str,
    status: Status,
) -> tuple[str | None, dict[str, Standing]]:
    """Whose version counts, and where each annotator stands."""
    if status == "open":
        return None, {}
    left, right = read_standings(connection, first.id), read_standings(connection, second.id)
    standings = {}
    for name in left.keys() | right.keys():
        parts = (left.get(name, Standing()), right.get(name, Standing()))
        roles = {part.role for part in parts}
        standings[name] = Standing(
            "done" if all(part.status == "done" for part in parts) else "draft",
            "join",
            role=roles.pop()
            if len(roles) == 1
            else "correction"
            if "correction" in roles
            else "own",
        )
    names = {first.annotator, second.annotator}
    if len(names) == 1:
        return first.annotator, standings
    name = SETTLED if SETTLED in names else annotator
    standings[name] = Standing(status, "join", role="correction" if status == "done" else "own")
    return name, standings


def split_sentence(connection: Connection, sentence: StoredSentence, gap: Span) -> int:
    """Part the sentence at `gap`, a stretch of its text, and give the second part's id."""
    own_row = sentences.c.id == sentence.id
    row = dict(connection.execute(select(sentences).where(own_row)).mappings().one())
    row["revision"] += 1
    id_ = next_sentence_id(connection)
    second = _place(sentence.start + gap[1], sentence.text[gap[1] :])
    connection.execute(sentences.insert(), row | second | {"id": id_})
    first = _place(sentence.start, sentence.text[: gap[0]])
    connection.execute(sentences.update().where(own_row), first | {"revision": row["revision"]})
    for name, old in read_standings(connection, sentence.id).items():
        standing = Standing(old.status, "split", revision=row["revision"], role=old.role)
        for part in (sentence.id, id_):
            write_standing(connection, part, name, standing)
    for table in (tables.entities, tables.relations):
        crossing = table.update().where(
            table.c.document_id == sentence.document_id,
            table.c.start.between(sentence.start, second["start"] - 1),
            table.c.end.between(first["end"] + 1, sentence.end),
        )
        connection.execute(crossing.values(shelved=table.c.annotator != (sentence.annotator or "")))
    return id_


def _place(start: int, text: str) -> dict[str, Any]:
    end = start + len(text)
    return {"start": start, "end": end, "text": text, "fingerprint": fingerprint(text)}
