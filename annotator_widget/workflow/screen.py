"""All that the widget shows, read in one transaction."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection

from annotator_widget.corpus.documents import Status
from annotator_widget.corpus.schema import Schema
from annotator_widget.store.batches import Batch, Item
from annotator_widget.store.properties import read_schema
from annotator_widget.store.sentences import (
    StoredSentence,
    count_sentences,
    read_dependents,
    read_neighbours,
    read_sentences,
)
from annotator_widget.workflow.queue import ranked_and_waiting
from annotator_widget.workflow.retraining import Update


@dataclass(frozen=True)
class Card:
    """A sentence as it is put before the user."""

    sentence: StoredSentence
    item: Item
    before: str
    after: str
    # By annotation id, the imported lines that go if it is deleted.
    dependents: dict[str, list[str]]

    @property
    def status(self) -> Status:
        """A skipped or done sentence that is queued again is unfinished within its batch."""
        if self.item.finished or self.sentence.status in ("open", "draft"):
            return self.sentence.status
        return "draft" if self.sentence.annotations else "open"


@dataclass(frozen=True)
class Screen:
    schema: Schema
    number: int
    # Those of the batch before, and those of this batch: none when nothing is left to do.
    earlier: list[Card]
    cards: list[Card]
    position: int | None
    done: int
    total: int
    next_is_ranked: bool


def read_screen(
    connection: Connection, recent: Sequence[Batch], total: int, update: Update | None
) -> Screen:
    """`recent` are the last two batches, newest first."""
    last = recent[0] if recent else None
    in_hand = last if last and last.unfinished else None
    previous = recent[1:2] if in_hand else recent[:1]
    items = {item.sentence_id: item for item in (in_hand.items if in_hand else ())}
    earlier = {i.sentence_id: i for b in previous for i in b.items if i.sentence_id not in items}
    sentences = read_sentences(connection, [*earlier, *items])
    neighbours = read_neighbours(connection, sentences.keys())
    dependents = read_dependents(connection, list(sentences.values()))

    def card(item: Item) -> Card:
        sentence = sentences[item.sentence_id]
        keys = ((sentence.document_id, one.id) for one in sentence.annotations)
        lines = {key[1]: dependents[key] for key in keys if key in dependents}
        return Card(sentence, item, *neighbours[sentence.id], lines)

    position = None
    if in_hand:
        position = in_hand.position if in_hand.position in sentences else in_hand.unfinished[0]
    return Screen(
        schema=read_schema(connection),
        number=(last.number if last else 0) + (in_hand is None),
        earlier=[card(item) for item in earlier.values()],
        cards=[card(item) for item in items.values()],
        position=position,
        done=count_sentences(connection, "done"),
        total=total,
        next_is_ranked=update is not None
        and bool(items)
        and (
            not update.ranking.queue or bool({*ranked_and_waiting(connection, update)} - {*items})
        ),
    )
