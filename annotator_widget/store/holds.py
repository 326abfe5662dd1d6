"""Who has which sentence in hand, so that people who work at once get different ones."""

from __future__ import annotations

import time
from collections.abc import Collection

from sqlalchemy import Connection, Select, select

from annotator_widget.store.bulk import insert_rows
from annotator_widget.store.tables import batch_items, batches, holds

# A batch that is left alone for this long goes back to the pool.
HOLD_SECONDS = 3600


def others_holds(annotator: str) -> Select[int]:
    """A query for the ids of the sentences that other annotators have in hand."""
    live = (holds.c.annotator != annotator, holds.c.until > time.time())
    return select(holds.c.sentence_id).where(*live)


def held_by_others(connection: Connection, annotator: str) -> dict[int, str]:
    return dict(connection.execute(others_holds(annotator).add_columns(holds.c.annotator)).all())


def hold(connection: Connection, annotator: str, ids: Collection[int]) -> None:
    """Take or renew those of the sentences that nobody else has in hand."""
    free = {*ids} - held_by_others(connection, annotator).keys()
    connection.execute(holds.delete().where(holds.c.sentence_id.in_(free)))
    until = time.time() + HOLD_SECONDS
    rows = ({"sentence_id": id_, "annotator": annotator, "until": until} for id_ in free)
    insert_rows(connection, holds, rows)


def release(connection: Connection, annotator: str, ids: Collection[int]) -> None:
    own = holds.delete().filter_by(annotator=annotator)
    connection.execute(own.where(holds.c.sentence_id.in_(ids)))


def in_hand(connection: Connection, annotator: str) -> list[int]:
    """The unfinished sentences of the batches that the annotator is working on."""
    own = select(holds.c.sentence_id).filter_by(annotator=annotator)
    live = own.where(holds.c.until > time.time())
    return list(connection.scalars(live.order_by(holds.c.sentence_id)))


def in_hand_blind(connection: Connection, annotator: str) -> set[int]:
    """The sentences of which the annotator has a blind reading to finish."""
    query = select(batch_items.c.sentence_id).join(batches).where(batches.c.annotator == annotator)
    waiting = batch_items.c.blind & ~batch_items.c.finished
    return set(connection.scalars(query.where(waiting)))
