"""Taking in another annotator's version of a document that the project has."""

from __future__ import annotations

import uuid
from bisect import bisect_left, bisect_right
from dataclasses import dataclass

from sqlalchemy import Connection

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.claims import claims, with_ids_of
from annotator_widget.corpus.documents import Document
from annotator_widget.store import readings
from annotator_widget.store.boundaries import join_sentences
from annotator_widget.store.bulk import chunks
from annotator_widget.store.history import log_version
from annotator_widget.store.properties import next_epoch, read_schema
from annotator_widget.store.search import find_sentences
from annotator_widget.store.sentences import StoredSentence, read_sentences
from annotator_widget.store.versions import read_for, write_version
from annotator_widget.workflow.team import checked_name


@dataclass(frozen=True)
class AddedVersion:
    # Those that were taken in, and those left alone because the annotator has edited them here.
    sentences: int
    edited: int
    # Relations across sentences, which only a document's first version can have.
    left_out: int


def add_version(
    connection: Connection, document_id: int, document: Document, annotator: str
) -> AddedVersion | None:
    """Store the done sentences as the annotator's, beside the others' versions.

    None, and nothing is stored, unless someone else has finished a sentence of the document.
    """
    annotator = checked_name(annotator)
    finishers = readings.finishers(connection, document_id)
    if "done" not in document.statuses or not finishers - {annotator}:
        return None
    sentences = _holding_whole(connection, document_id, document, annotator)
    parts = document.annotations.by_range([(s.start, s.end) for s in sentences])
    known, schema = (
        readings.sentences_of(connection, document_id, annotator),
        read_schema(connection),
    )
    prefix = f"v{uuid.uuid4().hex[:8]}-"
    fresh: list[tuple[StoredSentence, Annotations, bool]] = []
    count = edited = 0
    for sentence, part in zip(sentences, parts, strict=True):
        if not _is_done(document, sentence):
            continue
        part = part.credited(author=annotator)
        if sentence.id not in known and sentence.status == "done":
            differs = claims(part, schema).keys() != claims(sentence.annotations, schema).keys()
            fresh.append((sentence, part.with_id_prefix(prefix), differs))
            continue
        own = read_for(connection, annotator, [sentence.id], [sentence.id])[sentence.id]
        if (
            own.status == "done"
            and claims(part, schema).keys() == claims(own.annotations, schema).keys()
        ):
            continue
        if own.action not in (None, "import", "skip", "join", "split"):
            edited += 1
            continue
        part = with_ids_of(part, own.annotations, prefix)
        log_version(connection, own, annotator, "import", part)
        write_version(connection, own, annotator, part, status="done", action="import")
        count += 1
    readings.insert_second_readings(connection, annotator, fresh)
    next_epoch(connection)
    return AddedVersion(
        count + len(fresh), edited, len(document.annotations) - sum(map(len, parts))
    )


def _holding_whole(
    connection: Connection, document_id: int, document: Document, annotator: str
) -> list[StoredSentence]:
    """The document's sentences, joined where a boundary would cut one of these entities."""
    ids = find_sentences(connection, [], [document_id])
    found = (s for some in chunks(ids, 500) for s in read_sentences(connection, some).values())
    sentences = sorted(found, key=lambda sentence: sentence.start)
    for entity in document.annotations.entities:
        at = bisect_right(sentences, entity.start, key=lambda sentence: sentence.start) - 1
        while 0 <= at < len(sentences) - 1 and sentences[at + 1].start < entity.end:
            first, second = sentences[at], sentences.pop(at + 1)
            join_sentences(
                connection, first, second, first.annotator or second.annotator or annotator
            )
            sentences[at] = read_sentences(connection, [first.id])[first.id]
    return sentences


def _is_done(document: Document, sentence: StoredSentence) -> bool:
    """Whether all that the arriving document has of the sentence is done, and fits its text."""
    first = bisect_right(document.ranges, sentence.start, key=lambda span: span[1])
    last = bisect_left(document.ranges, sentence.end, key=lambda span: span[0])
    return first < last and all(
        document.statuses[index] == "done" and index not in document.incomplete
        for index in range(first, last)
    )
