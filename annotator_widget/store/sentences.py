"""Single sentences: reading them, and writing a new version of one."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, and_, bindparam, func, select

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.documents import Sentence, Status
from annotator_widget.store.annotations import read_annotations
from annotator_widget.store.bulk import chunks
from annotator_widget.store.tables import documents, history, sentences, statuses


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
    # Whose version counts, and whether another annotator's differs from it.
    annotator: str | None = None
    disputed: bool = False
    # Not the version that counts, but the own version of the annotator who is looking.
    apart: bool = False

    @property
    def content(self) -> Sentence:
        return Sentence(self.text, self.annotations)


AMONG_IDS = sentences.c.id.in_(bindparam("ids", expanding=True))
_LAST_WRITE = and_(
    statuses.c.sentence_id == sentences.c.id, statuses.c.annotator == sentences.c.annotator
)
_READ = (
    select(
        *sentences.c["id", "document_id", "start", "end", "text", "status", "revision"],
        *sentences.c["annotator", "disputed"],
        documents.c.name.label("document"),
        *statuses.c["action", "client", "seq"],
    )
    .select_from(sentences.join(documents).outerjoin(statuses, _LAST_WRITE))
    .where(AMONG_IDS)
)
_STATUSES = select(*sentences.c["id", "status"]).where(AMONG_IDS)


def read_sentences(connection: Connection, ids: Collection[int]) -> dict[int, StoredSentence]:
    rows = connection.execute(_READ, {"ids": [*ids]}).all() if ids else []
    begun = [row.id for row in rows if row.annotator is not None]
    annotations = read_annotations(connection, AMONG_IDS, ids=begun) if begun else {}
    return {
        row.id: StoredSentence(
            **row._asdict(),
            annotations=annotations.get(row.id, Annotations()).by_range([(row.start, row.end)])[0],
        )
        for row in rows
    }


def read_statuses(connection: Connection, ids: Collection[int]) -> dict[int, Status]:
    return dict(connection.execute(_STATUSES, {"ids": [*ids]}).all())


def read_texts(connection: Connection, ids: Sequence[int]) -> dict[int, str]:
    """In the order given."""
    query = select(*sentences.c["id", "text"]).where(sentences.c.id.in_(ids))
    found: dict[int, str] = dict(connection.execute(query).all())
    return {id_: found[id_] for id_ in ids if id_ in found}


def existing(connection: Connection, ids: Iterable[int]) -> set[int]:
    return {id_ for some in chunks(ids, 5_000) for id_ in read_statuses(connection, some)}


def count_sentences(connection: Connection, status: Status | None = None) -> int:
    query = select(func.count()).select_from(sentences)
    return connection.scalar(query.filter_by(status=status) if status else query) or 0


def done_revisions(connection: Connection) -> dict[int, int]:
    """The revision of each sentence that models may learn from, in the order of saving."""
    query = select(*sentences.c["id", "revision"])
    query = query.filter_by(status="done", disputed=False, incomplete=False)
    saved = select(func.max(history.c.id)).filter_by(sentence_id=sentences.c.id, action="save")
    order = (func.coalesce(saved.scalar_subquery(), 0), sentences.c.id)
    return dict(connection.execute(query.order_by(*order)).all())
