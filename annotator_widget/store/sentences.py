"""Single sentences: reading them, and writing a new version of one."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, and_, func, select

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.documents import Sentence, Status
from annotator_widget.store.annotations import read_annotations, replace_annotations
from annotator_widget.store.tables import dependents, documents, history, sentences, statuses


@dataclass(frozen=True)
class StoredSentence:
    """The version that counts. The annotations' offsets are into `text`."""

    id: int
    document_id: int
    document: str
    start: int
    end: int
    text: str
    status: Status
    revision: int
    annotations: Annotations
    # The write that made this version.
    action: str | None
    client: str | None
    seq: int | None

    @property
    def content(self) -> Sentence:
        return Sentence(self.text, self.annotations)


def read_sentences(connection: Connection, ids: Collection[int]) -> dict[int, StoredSentence]:
    which = sentences.c.id.in_(ids)
    annotations = read_annotations(connection, which)
    last_write = and_(
        statuses.c.sentence_id == sentences.c.id, statuses.c.annotator == sentences.c.annotator
    )
    query = select(
        *sentences.c["id", "document_id", "start", "end", "text", "status", "revision"],
        documents.c.name.label("document"),
        *statuses.c["action", "client", "seq"],
    ).select_from(sentences.join(documents).outerjoin(statuses, last_write))
    return {
        row.id: StoredSentence(
            **row._asdict(),
            annotations=annotations.get(row.id, Annotations()).by_range([(row.start, row.end)])[0],
        )
        for row in connection.execute(query.where(which))
    }


def write_version(
    connection: Connection,
    sentence: StoredSentence,
    annotator: str,
    annotations: Annotations,
    *,
    status: Status,
    action: str,
    client: str | None = None,
    seq: int | None = None,
) -> None:
    """Replace the annotator's version of the sentence, and make it the one that counts."""
    within = (sentence.start, sentence.end)
    placed = annotations.shifted(sentence.start)
    replace_annotations(connection, annotator, sentence.document_id, within, placed)
    key = {"sentence_id": sentence.id, "annotator": annotator}
    connection.execute(statuses.delete().filter_by(**key))
    connection.execute(
        statuses.insert(), {**key, "status": status, "action": action, "client": client, "seq": seq}
    )
    connection.execute(
        sentences.update()
        .where(sentences.c.id == sentence.id)
        .values(
            annotator=annotator, status=status, revision=sentence.revision + 1, incomplete=False
        )
    )


def read_neighbours(connection: Connection, ids: Collection[int]) -> dict[int, tuple[str, str]]:
    """The text of the sentence before and of the one after; empty at a document's edge."""
    other = sentences.alias()
    near = select(other.c.text).where(other.c.document_id == sentences.c.document_id).limit(1)
    before = near.where(other.c.start < sentences.c.start).order_by(other.c.start.desc())
    after = near.where(other.c.start > sentences.c.start).order_by(other.c.start)
    query = select(sentences.c.id, before.scalar_subquery(), after.scalar_subquery())
    rows = connection.execute(query.where(sentences.c.id.in_(ids)))
    return {id_: (previous or "", following or "") for id_, previous, following in rows}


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


def count_sentences(connection: Connection, status: Status | None = None) -> int:
    query = select(func.count()).select_from(sentences)
    return connection.scalar(query.filter_by(status=status) if status else query) or 0


def done_revisions(connection: Connection) -> dict[int, int]:
    """The revision of each sentence that models may learn from, in the order of saving."""
    query = select(*sentences.c["id", "revision"]).filter_by(status="done", incomplete=False)
    saved = select(func.max(history.c.id)).where(history.c.sentence_id == sentences.c.id)
    order = (func.coalesce(saved.scalar_subquery(), 0), sentences.c.id)
    return dict(connection.execute(query.order_by(*order)).all())
