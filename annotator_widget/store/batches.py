"""Each annotator's batches, so that a project reopens where it was left."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy import Connection, bindparam, func, select

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.documents import NO_ANNOTATIONS
from annotator_widget.store.bulk import insert_rows
from annotator_widget.store.tables import batch_items, batches, sentences

_BATCHES = select(*batches.c["id", "number", "position"]).order_by(batches.c.number.desc())
_LAST = _BATCHES.filter_by(annotator=bindparam("annotator"), lane=bindparam("lane"))
_LAST = _LAST.limit(bindparam("count"))
_ITEMS = select(batch_items).filter_by(batch_id=bindparam("batch")).order_by(batch_items.c.rank)
_NOTHING = NO_ANNOTATIONS.to_json()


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
    # It was done when it was queued, so being done does not finish it.
    reopened: bool = False

    @property
    def unaided(self) -> bool:
        """No suggestion or advice may show: a blind reading, or a check on the models."""
        return self.blind or self.reason.strategy == "check"


@dataclass(frozen=True)
class Batch:
    id: int
    number: int
    position: int | None
    items: tuple[Item, ...]

    @property
    def unfinished(self) -> list[int]:
        return [item.sentence_id for item in self.items if not item.finished]


def read_batches(connection: Connection, annotator: str, count: int, lane: str = "") -> list[Batch]:
    """The annotator's last `count` batches of a route, newest first. "" is the ranked queue."""
    rows = connection.execute(_LAST, {"annotator": annotator, "lane": lane, "count": count})
    return [_with_items(connection, row) for row in rows.all()]


def last_with(
    connection: Connection, annotator: str, sentence_id: int
) -> tuple[Batch, Item] | None:
    """The annotator's last batch that had the sentence."""
    having = select(batch_items.c.batch_id).filter_by(sentence_id=sentence_id)
    query = _BATCHES.filter_by(annotator=annotator).where(batches.c.id.in_(having))
    if (row := connection.execute(query.limit(1)).first()) is None:
        return None
    batch = _with_items(connection, row)
    return batch, next(item for item in batch.items if item.sentence_id == sentence_id)


def served(connection: Connection, annotator: str, lane: str) -> set[int]:
    own = select(batches.c.id).filter_by(annotator=annotator, lane=lane)
    query = select(batch_items.c.sentence_id).where(batch_items.c.batch_id.in_(own))
    return set(connection.scalars(query))


def close_lane(connection: Connection, annotator: str, lane: str) -> None:
    """Set the route's batches aside, so that it can be gone through again."""
    own = batches.update().filter_by(annotator=annotator, lane=lane)
    connection.execute(own.values(lane=f"{lane} (past)"))


def insert_batch(
    connection: Connection, annotator: str, items: Sequence[Item], lane: str = ""
) -> None:
    last = connection.scalar(select(func.max(batches.c.number)).filter_by(annotator=annotator))
    values = {"annotator": annotator, "lane": lane, "number": (last or 0) + 1}
    inserting = batches.insert().values(position=items[0].sentence_id).returning(batches.c.id)
    _insert_items(connection, connection.execute(inserting, values).scalar_one(), items)


def replace_item(connection: Connection, batch: Batch, sentence_id: int, new: list[Item]) -> None:
    """Put `new` where that sentence is, or else at the position, and go to the first of them."""
    ids = [item.sentence_id for item in batch.items]
    at = next((ids.index(id_) for id_ in (sentence_id, batch.position) if id_ in ids), len(ids))
    staying = {*connection.scalars(select(sentences.c.id).where(sentences.c.id.in_(ids)))}
    staying -= {item.sentence_id for item in new}
    before, after = (
        [item for item in part if item.sentence_id in staying]
        for part in (batch.items[:at], batch.items[at:])
    )
    delete_items(connection, batch, {*ids, *(item.sentence_id for item in new)})
    _insert_items(connection, batch.id, [*before, *new, *after])
    write_position(connection, batch, new[0].sentence_id)


def delete_items(connection: Connection, batch: Batch, ids: Collection[int]) -> None:
    own = batch_items.delete().filter_by(batch_id=batch.id)
    connection.execute(own.where(batch_items.c.sentence_id.in_(ids)))


def withdraw_offers(connection: Connection, ids: Collection[int]) -> None:
    """For sentences whose text has changed, in anyone's batch."""
    rows = batch_items.update().where(batch_items.c.sentence_id.in_(ids))
    connection.execute(rows.values(offer=_NOTHING, undecided=_NOTHING, pinned=False))


def write_item(connection: Connection, batch: Batch, item: Item) -> None:
    key = {"batch_id": batch.id, "sentence_id": item.sentence_id}
    connection.execute(batch_items.update().filter_by(**key), _row(item))


def mark_finished(connection: Connection, batch: Batch, ids: Collection[int]) -> None:
    own = [id_ for id_ in batch.unfinished if id_ in ids]
    which = (batch_items.c.batch_id == batch.id) & batch_items.c.sentence_id.in_(own)
    finished = {"finished": True, "offer": _NOTHING, "undecided": _NOTHING}
    connection.execute(batch_items.update().where(which).values(finished))


def write_position(connection: Connection, batch: Batch, sentence_id: int) -> None:
    connection.execute(batches.update().filter_by(id=batch.id).values(position=sentence_id))


def _with_items(connection: Connection, row: Any) -> Batch:
    items = tuple(
        Item(
            item.sentence_id,
            Reason(**item.reason),
            Annotations.from_json(item.offer),
            Annotations.from_json(item.undecided),
            *(item.pinned, item.finished, item.seconds, item.blind, item.reopened),
        )
        for item in connection.execute(_ITEMS, {"batch": row.id})
    )
    return Batch(row.id, row.number, row.position, items)


def _insert_items(connection: Connection, batch_id: int, items: Sequence[Item]) -> None:
    rows = ({"batch_id": batch_id, "rank": rank, **_row(item)} for rank, item in enumerate(items))
    insert_rows(connection, batch_items, rows)


def _row(item: Item) -> dict[str, Any]:
    return vars(item) | {
        "reason": asdict(item.reason),
        "offer": item.offer.to_json(),
        "undecided": item.undecided.to_json(),
    }
