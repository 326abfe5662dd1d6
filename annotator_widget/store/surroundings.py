"""What lies around a sentence: its neighbours, and the annotations that reach into it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import Connection, select

from annotator_widget.corpus.annotations import Entity
from annotator_widget.store.sentences import AMONG_IDS, StoredSentence, read_sentences
from annotator_widget.store.tables import dependents, entities, relations, sentences


def read_neighbours(connection: Connection, ids: Collection[int]) -> dict[int, tuple[str, str]]:
    """The text of the sentence before and of the one after; empty at a document's edge."""
    rows = connection.execute(_NEIGHBOURS, {"ids": [*ids]})
    return {id_: (previous or "", following or "") for id_, previous, following in rows}


_other = sentences.alias()
_near = select(_other.c.text).where(_other.c.document_id == sentences.c.document_id).limit(1)
_NEIGHBOURS = select(
    sentences.c.id,
    _near.where(_other.c.start < sentences.c.start).order_by(_other.c.start.desc()).label("before"),
    _near.where(_other.c.start > sentences.c.start).order_by(_other.c.start).label("after"),
).where(AMONG_IDS)


def read_dependents(
    connection: Connection, among: Sequence[StoredSentence]
) -> dict[tuple[int, str], list[str]]:
    """By (document id, annotation id), the imported lines that would go with an annotation."""
    targets = {a.id for s in among for a in s.annotations}
    query = select(dependents).where(
        dependents.c.document_id.in_({sentence.document_id for sentence in among}),
        dependents.c.target.in_(targets),
    )
    lines: dict[tuple[int, str], list[str]] = defaultdict(list)
    for document_id, target, line in connection.execute(query):
        lines[document_id, target].append(line)
    return dict(lines)


def read_leaving(connection: Connection, among: Sequence[StoredSentence]) -> dict[int, list[Any]]:
    """By sentence id, the rows of the relations that have one end in it."""
    home = {(s.document_id, e.id): s for s in among for e in s.annotations.entities}
    ids = {id_ for _, id_ in home}
    query = select(*relations.c["document_id", "id", "label", "source", "target", "start", "end"])
    query = query.where(
        relations.c.document_id.in_({document_id for document_id, _ in home}),
        relations.c.source.in_(ids) | relations.c.target.in_(ids),
        ~relations.c.shelved,
    )
    found = defaultdict(list)
    for row in connection.execute(query.order_by(relations.c.start)) if home else ():
        for end in (row.source, row.target):
            sentence = home.get((row.document_id, end))
            if sentence and not sentence.start <= row.start <= row.end <= sentence.end:
                found[sentence.id].append(row)
    return dict(found)


def find_entities(
    connection: Connection, wanted: Collection[tuple[int, str]]
) -> dict[tuple[int, str], tuple[Entity, StoredSentence]]:
    """By (document id, entity id), each entity that counts, with its sentence."""
    if not wanted:
        return {}
    holder = select(sentences.c.id).where(
        sentences.c.document_id == entities.c.document_id, sentences.c.start <= entities.c.start
    )
    query = select(holder.order_by(sentences.c.start.desc()).limit(1).scalar_subquery()).where(
        entities.c.document_id.in_({document_id for document_id, _ in wanted}),
        entities.c.id.in_({id_ for _, id_ in wanted}),
    )
    holders = read_sentences(connection, set(connection.scalars(query))).values()
    return {(s.document_id, e.id): (e, s) for s in holders for e in s.annotations.entities}
