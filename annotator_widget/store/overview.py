"""What the views read about the whole project, in transactions short enough not to delay a save."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from sqlalchemy import Connection, func, select

from annotator_widget.store.database import Database
from annotator_widget.store.properties import read_property, write_property
from annotator_widget.store.tables import documents, history, properties, sentences

POOL_COLUMNS = ["sentence", "document", "start", "end", "text", "status", "fingerprint"]
_SENTENCES_A_READ, _SAVES_A_READ = 10_000, 500
_DISMISSED = "dismissed:"


def pool_pages(database: Database) -> Iterator[Sequence[Any]]:
    """Every sentence in the order of the ids, as `POOL_COLUMNS`."""
    own = sentences.c["start", "end", "text", "status", "fingerprint"]
    query = select(sentences.c.id, documents.c.name, *own).join_from(sentences, documents)
    return _pages(database, query, sentences.c.id, _SENTENCES_A_READ)


def pool_outline(connection: Connection) -> tuple[int, int]:
    """Changes whenever sentences are added, removed, split or joined."""
    count = connection.scalar(select(func.count()).select_from(sentences))
    return count or 0, connection.scalar(select(func.max(sentences.c.id))) or 0


def begun_statuses(connection: Connection) -> dict[int, str]:
    query = select(*sentences.c["id", "status"])
    return dict(connection.execute(query.where(_is_begun())).all())


def done_places(
    connection: Connection, document_ids: Collection[int] | None = None
) -> Sequence[Any]:
    """The id, document_id and start of each done sentence that is not in dispute."""
    query = select(*sentences.c["id", "document_id", "start"])
    rows = connection.execute(query.filter_by(status="done", disputed=False)).all()
    return [row for row in rows if document_ids is None or row.document_id in document_ids]


def first_saves(database: Database) -> dict[int, Any]:
    """By sentence, the save that first finished it, in their order. Imported ones have none."""
    columns = history.c["id", "sentence_id", "status_before", "reason", "suggestions", "seconds"]
    query = select(*columns, *history.c["action", "after"])
    query = query.where(history.c.action.in_(("save", "draft")))
    saves: dict[int, Any] = {}
    imported: set[int] = set()
    for page in _pages(database, query, history.c.id, _SAVES_A_READ):
        for row in page:
            if row.status_before == "done":
                imported.add(row.sentence_id)
            elif row.action == "save" and row.sentence_id not in imported:
                saves.setdefault(row.sentence_id, row)
    return saves


def read_dismissals(connection: Connection) -> dict[int, set[str]]:
    """By sentence, the keys of the audit's findings that were turned down."""
    query = select(properties).where(properties.c.name.startswith(_DISMISSED))
    rows = connection.execute(query)
    return {int(name.removeprefix(_DISMISSED)): set(keys) for name, keys in rows}


def write_dismissal(connection: Connection, sentence_id: int, key: str, dismissed: bool) -> None:
    name = f"{_DISMISSED}{sentence_id}"
    others = set(read_property(connection, name, [])) - {key}
    write_property(connection, name, sorted(others | {key} if dismissed else others))


def _is_begun() -> Any:
    return sentences.c.status.in_(("draft", "done", "skipped"))


def _pages(database: Database, query: Any, key: Any, size: int) -> Iterator[Sequence[Any]]:
    """`key` is the query's first column."""
    last = 0
    while True:
        with database.reading() as connection:
            rows = connection.execute(query.where(key > last).order_by(key).limit(size)).all()
        if not rows:
            return
        yield rows
        last = rows[-1][0]
