"""What each annotator has finished, whether or not it is the version that counts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence

from sqlalchemy import Connection, func, select

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.documents import Sentence
from annotator_widget.store.annotations import insert_annotations, read_annotations
from annotator_widget.store.bulk import chunks, insert_rows
from annotator_widget.store.sentences import StoredSentence
from annotator_widget.store.tables import sentences, statuses
from annotator_widget.store.versions import SETTLED

_IS_FINISHED = (statuses.c.status == "done") & (statuses.c.annotator != SETTLED)


def done_by_annotator(connection: Connection) -> dict[str, dict[int, int]]:
    """By annotator, the revision of their version of each sentence that they have finished."""
    query = select(*statuses.c["annotator", "sentence_id", "revision"]).join(sentences)
    query = query.where(_IS_FINISHED, ~sentences.c.incomplete).order_by(statuses.c.sentence_id)
    found: dict[str, dict[int, int]] = defaultdict(dict)
    for annotator, id_, revision in connection.execute(query):
        found[annotator][id_] = revision
    return dict(found)


def read_own(connection: Connection, annotator: str, ids: Collection[int]) -> dict[int, Sentence]:
    which = sentences.c.id.in_(ids)
    found = read_annotations(connection, which, annotator)
    rows = connection.execute(select(*sentences.c["id", "start", "end", "text"]).where(which))
    return {
        id_: Sentence(text, found.get(id_, Annotations()).by_range([(start, end)])[0])
        for id_, start, end, text in rows
    }


def independent_readers(connection: Connection) -> dict[int, list[str]]:
    """For each sentence that several finished without sight of each other's work, who they are."""
    independent = _IS_FINISHED & (statuses.c.role != "correction")
    several = select(statuses.c.sentence_id).where(independent).group_by(statuses.c.sentence_id)
    query = select(*statuses.c["sentence_id", "annotator"]).where(
        independent, statuses.c.sentence_id.in_(several.having(func.count() > 1))
    )
    found: dict[int, list[str]] = defaultdict(list)
    for id_, annotator in connection.execute(query.order_by(*query.selected_columns)):
        found[id_].append(annotator)
    return dict(found)


def finishers(connection: Connection, document_id: int) -> set[str]:
    """Who has finished a sentence of the document."""
    query = select(statuses.c.annotator).join(sentences).where(_IS_FINISHED).distinct()
    return set(connection.scalars(query.where(sentences.c.document_id == document_id)))


def sentences_of(connection: Connection, document_id: int, annotator: str) -> set[int]:
    """The document's sentences of which the annotator has a version."""
    query = select(statuses.c.sentence_id).filter_by(annotator=annotator).join(sentences)
    return set(connection.scalars(query.where(sentences.c.document_id == document_id)))


def insert_second_readings(
    connection: Connection, annotator: str, read: Sequence[tuple[StoredSentence, Annotations, bool]]
) -> None:
    """Each is a done sentence, the annotator's first version of it, and whether the two differ."""
    placed = ((sentence.document_id, own.shifted(sentence.start)) for sentence, own, _ in read)
    insert_annotations(connection, annotator, placed)
    standing = {"annotator": annotator, "status": "done", "action": "import", "role": "second"}
    insert_rows(connection, statuses, (standing | {"sentence_id": s.id} for s, _, _ in read))
    for some in chunks(read, 5_000):
        # With a revision they count as worked on, so no later import replaces the document.
        untouched = [sentence.id for sentence, _, _ in some if not sentence.revision]
        differing = [sentence.id for sentence, _, differs in some if differs]
        for ids, values in ((untouched, {"revision": 1}), (differing, {"disputed": True})):
            connection.execute(sentences.update().where(sentences.c.id.in_(ids)).values(values))
