"""All that the widget shows, read in one transaction."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.documents import Status
from annotator_widget.corpus.relabelling import up_to_date
from annotator_widget.corpus.schema import Schema
from annotator_widget.learning.serving import Serving
from annotator_widget.store.batches import Item
from annotator_widget.store.properties import read_successors
from annotator_widget.store.remarks import Remark, read_remarks
from annotator_widget.store.sentences import StoredSentence
from annotator_widget.store.surroundings import read_neighbours
from annotator_widget.store.tables import sentences as sentence_table
from annotator_widget.store.versions import read_for
from annotator_widget.workflow.outside import Event, Outside, OutsideLink

_DISPUTED = "Annotators disagree here, so you see your own version. project.review() settles it."


@dataclass(frozen=True)
class Card:
    """A sentence as it is put before the user."""

    sentence: StoredSentence
    item: Item
    # Its own annotations with the undecided suggestions; and all that was suggested.
    shown: Annotations
    offer: Annotations
    before: str
    after: str
    note: str
    flagged: bool
    # By annotation id, the imported lines that go if it is deleted.
    dependents: dict[str, list[str]]
    outside: tuple[OutsideLink, ...]
    events: tuple[Event, ...]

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
    # The search or list that is being followed, and how much of it is unfinished.
    route: str | None
    left: int | None
    # The least chance that a shown suggestion has; None for the default.
    least: float | None
    serving: Serving
    # What `undo` would take back.
    undoable: str | None
    # By late label, how many done sentences probably need it.
    late: dict[str, int]
    # Goes up whenever sentences are rewritten other than by an edit.
    epoch: int


def read_cards(
    connection: Connection, annotator: str, items: Sequence[Item], schema: Schema, suggesting: bool
) -> list[Card]:
    ids = [item.sentence_id for item in items]
    sentences = read_for(connection, annotator, ids, {i.sentence_id for i in items if i.blind})
    neighbours = read_neighbours(connection, ids)
    remarks = read_remarks(connection, sentence_table.c.id.in_(ids))
    outside = Outside(connection, list(sentences.values()))
    successors = read_successors(connection)

    def card(item: Item) -> Card:
        sentence, remark = sentences[item.sentence_id], remarks.get(item.sentence_id, Remark())
        shown, offer = sentence.annotations, Annotations()
        if suggesting and not sentence.apart and not (sentence.status == "done" and item.finished):
            shown, offer = _with_suggestions(sentence.annotations, item)
            shown, offer = (up_to_date(one, schema, successors) for one in (shown, offer))
        if sentence.disputed and not item.blind:
            item = replace(item, reason=replace(item.reason, note=_DISPUTED))
        return Card(
            sentence,
            item,
            Annotations.linked(shown.entities, shown.relations),
            offer,
            *neighbours[sentence.id],
            remark.note,
            remark.flagged,
            outside.dependents(sentence),
            tuple(outside.links(sentence)),
            tuple(outside.events(sentence)),
        )

    return [card(item) for item in items]


def _with_suggestions(own: Annotations, item: Item) -> tuple[Annotations, Annotations]:
    """Suggestions for what has been labelled from elsewhere since are withdrawn."""
    taken, at = {one.id for one in own}, {entity.spans: entity.id for entity in own.entities}
    undecided = item.undecided.where(lambda one: one.id not in taken)
    heir = {e.id: at[e.spans] for e in undecided.entities if e.spans in at}

    def relinked(annotations: Annotations) -> Annotations:
        return Annotations(
            tuple(entity for entity in annotations.entities if entity.id not in heir),
            tuple(
                replace(r, source=heir.get(r.source, r.source), target=heir.get(r.target, r.target))
                for r in annotations.relations
            ),
        )

    undecided, offer = (
        (relinked(undecided), relinked(item.offer)) if heir else (undecided, item.offer)
    )
    linked = {frozenset((link.source, link.target)) for link in own.relations}
    doubled = {r.id for r in undecided.relations if {r.source, r.target} in linked}
    undecided, offer = (one.where(lambda a: a.id not in doubled) for one in (undecided, offer))
    return Annotations.joined([own, undecided]), offer
