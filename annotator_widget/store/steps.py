"""The record of changes that can be undone as one."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, select

from annotator_widget.store.bulk import chunks
from annotator_widget.store.tables import documents, steps


@dataclass(frozen=True, repr=False)
class Step:
    """A change to many sentences. `Project.undo` takes it back."""

    id: int
    summary: str

    def __repr__(self) -> str:
        return self.summary


def insert_step(connection: Connection, annotator: str, summary: str, changes: Any) -> Step:
    row = {"annotator": annotator, "summary": summary, "undone": False, "changes": changes}
    return Step(connection.execute(steps.insert().returning(steps.c.id), row).scalar_one(), summary)


def find_step(connection: Connection, annotator: str, id_: int | None = None) -> Step | None:
    """That step, or else the annotator's last, unless it has been undone."""
    query = select(*steps.c["id", "summary"]).filter_by(undone=False)
    query = query.filter_by(annotator=annotator) if id_ is None else query.filter_by(id=id_)
    row = connection.execute(query.order_by(steps.c.id.desc()).limit(1)).first()
    return Step(*row) if row else None


def take_changes(connection: Connection, step: Step) -> Any:
    """What the step changed. It counts as undone from now on."""
    changes = connection.scalar(select(steps.c.changes).filter_by(id=step.id))
    connection.execute(steps.update().filter_by(id=step.id).values(undone=True, changes={}))
    return changes


def read_checksums(connection: Connection, document_ids: Iterable[int]) -> dict[int, str]:
    query = select(*documents.c["id", "checksum"])
    parts = (query.where(documents.c.id.in_(some)) for some in chunks(document_ids, 5_000))
    return {id_: checksum for part in parts for id_, checksum in connection.execute(part)}
