"""Each annotator's batches, so that a project reopens where it was left."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy import Connection, func, select

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.documents import NO_ANNOTATIONS
from annotator_widget.store.bulk import insert_rows
from annotator_widget.store.tables import batch_items, batches


@dataclass(frozen=True)
class Reason:
    """Why a sentence was chosen."""

    strategy: str
    note: str = ""
    model: str | None = None
    informativeness: float | None = None
    entity_uncertainty: float | None = None
    relation_uncertainty: float | None = None
    density: float | None = None
    beta: float | None = None
    # The share of the scored sentences whose I(s) is at least as high.
    top_share: float | None = None


@dataclass(frozen=True)
class Item:
    sentence_id: int
    reason: Reason
    # What was suggested, and what of that the user has neither accepted nor rejected.
    offer: Annotations = NO_ANNOTATIONS
    undecided: Annotations = NO_ANNOTATIONS
    # The user has seen the offer, so no new model may replace it.
    pinned: bool = False
    finished: bool = False
    seconds: float = 0.0
    # A second reading: the annotator sees no other version, and no suggestion.
    blind: bool = False


@dataclass(frozen=True)
class Batch:
    id: int
    number: int
    position: int | None
    items: tuple[Item, ...]

    @property
    def unfinished(self) -> list[int]:
        return [item.sentence_id for item in self.items if not item.finished]


def read_batches(connection: Connection, annotator: str, count: int) -> list[Batch]:
    """The annotator's last `count` batches, newest first."""
    query = select(*batches.c["id", "number", "position"]).filter_by(annotator=annotator)
    found = []
    for row in connection.execute(query.order_by(batches.c.number.desc()).limit(count)).all():
        own = select(batch_items).filter_by(batch_id=row.id).order_by(batch_items.c.rank)
        items = tuple(
            Item(
                item.sentence_id,
                Reason(**item.reason),
                Annotations.from_json(item.offer),
                Annotations.from_json(item.undecided),
                item.pinned,
                item.finished,
                item.seconds,
                item.blind,
            )
            for item in connection.execute(own)
        )
        found.append(Batch(row.id, row.number, row.position, items))
    return found


def insert_batch(connection: Connection, annotator: str, items: Sequence[Item]) -> None:
    last = connection.scalar(select(func.max(batches.c.number)).filter_by(annotator=annotator))
    number = (last or 0) + 1
    values = {"lane": "", "annotator": annotator, "number": number, "position": items[0].sentence_id}
    id_ = connection.scalar(batches.insert().returning(batches.c.id), values)
    rows = ({"batch_id": id_, "rank": rank, **_row(item)} for rank, item in enumerate(items))
    insert_rows(connection, batch_items, rows)


def write_item(connection: Connection, batch: Batch, item: Item) -> None:
    key = {"batch_id": batch.id, "sentence_id": item.sentence_id}
    connection.execute(batch_items.update().filter_by(**key).values(_row(item)))


def mark_finished(connection: Connection, batch: Batch, ids: Collection[int]) -> None:
    own = [id_ for id_ in batch.unfinished if id_ in ids]
    which = (batch_items.c.batch_id == batch.id) & batch_items.c.sentence_id.in_(own)
    nothing = NO_ANNOTATIONS.to_json()
    connection.execute(batch_items.update().where(which).values(finished=True, undecided=nothing))


def write_position(connection: Connection, batch: Batch, sentence_id: int) -> None:
    connection.execute(batches.update().filter_by(id=batch.id).values(position=sentence_id))


def _row(item: Item) -> dict[str, Any]:
    return vars(item) | {
        "reason": asdict(item.reason),
        "offer": item.offer.to_json(),
        "undecided": item.undecided.to_json(),
    }
