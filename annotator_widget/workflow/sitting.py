"""One annotator at work: the batch in hand, the edits to it, and the batch after it."""

from __future__ import annotations

import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace

from sqlalchemy import Connection

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.store import batches, holds
from annotator_widget.store.batches import Item
from annotator_widget.store.history import Version, read_versions
from annotator_widget.store.properties import read_property, read_schema
from annotator_widget.store.sentences import count_sentences, read_statuses
from annotator_widget.store.steps import Step, find_step
from annotator_widget.workflow import boundaries, editing, everywhere, steps
from annotator_widget.workflow.assistant import Assistant
from annotator_widget.workflow.editing import Stored
from annotator_widget.workflow.edits import Edit
from annotator_widget.workflow.labels import Labels
from annotator_widget.workflow.lanes import Lane
from annotator_widget.workflow.late_labels import LateLabels
from annotator_widget.workflow.occurrences import Pattern
from annotator_widget.workflow.offers import Offers, read_least
from annotator_widget.workflow.own_suggestions import note_verdicts
from annotator_widget.workflow.queue import next_is_ranked
from annotator_widget.workflow.routes import Picks, Search, resolve
from annotator_widget.workflow.screen import Screen, read_cards
from annotator_widget.workflow.team import checked_name
from annotator_widget.workflow.workspace import Workspace


class Sitting:
    """Each change is one transaction, and none waits for a model. Any thread may make one."""

    def __init__(
        self,
        workspace: Workspace,
        route: Search | Picks | None = None,
        annotator: str | None = None,
    ) -> None:
        self._workspace, self._background = workspace, workspace.background
        self.annotator = checked_name(workspace.annotator if annotator is None else annotator)
        self.lock = threading.RLock()
        self.labels = Labels(workspace, self.annotator)
        self._offers = Offers(workspace, self.annotator)
        self._lane = Lane(workspace, self.annotator, self._offers)
        self._late = LateLabels()
        assistant = Assistant(workspace, self.annotator, self._lane, self._offers, self.lock)
        # These ask the models, so `lock` must not be held when they are called.
        self.relink, self.set_least = assistant.relink, assistant.set_least
        self.entity_labels, self.relation_labels = (
            assistant.entity_labels,
            assistant.relation_labels,
        )
        self.example = assistant.example
        self._prepare()
        self.follow(route)

    @property
    def lane(self) -> str:
        return self._lane.key

    @property
    def learning(self) -> bool:
        return self._background.busy or self._background.result is not self._offers.update

    @property
    def error(self) -> str | None:
        return self._background.error or self._offers.own.error

    def screen(self) -> Screen:
        suggesting = self._workspace.settings.suggestions != "off"
        with self.lock, self._workspace.database.reading() as connection:
            recent, schema = self._lane.recent(connection), read_schema(connection)
            in_hand = recent[0] if recent and recent[0].unfinished else None
            items = {item.sentence_id: item for item in (in_hand.items if in_hand else ())}
            previous = recent[1:2] if in_hand else recent[:1]
            earlier = [i for batch in previous for i in batch.items if i.sentence_id not in items]
            shown = [*earlier, *items.values()]
            cards = read_cards(connection, self.annotator, shown, schema, suggesting)
            route, step = self._lane.route, find_step(connection, self.annotator)
            position = None
            if in_hand:
                is_shown = any(item.sentence_id == in_hand.position for item in shown)
                position = in_hand.position if is_shown else in_hand.unfinished[0]
            return Screen(
                schema=schema,
                number=(recent[0].number if recent else 0) + (in_hand is None),
                earlier=cards[: len(earlier)],
                cards=cards[len(earlier) :],
                position=position,
                done=count_sentences(connection, "done"),
                total=self._total,
                next_is_ranked=not route
                and next_is_ranked(connection, self.annotator, self._offers.update, items),
                route=route.title if route else None,
                left=self._lane.left(connection, recent),
                least=read_least(connection, self.annotator),
                serving=self._workspace.serving,
                undoable=step.summary if step else None,
                late=self._late.counts,
                epoch=read_property(connection, "epoch", 0),
            )

    def refresh(self) -> None:
        """Take in a new model, new settings or new documents."""
        self._prepare()
        if self._background.result is not self._offers.update:
            self._late.update(self._workspace.database)
        with self._writing() as connection:
            self._lane.move_on(connection)
        self._predict_ahead()

    def follow(self, route: Search | Picks | None) -> None:
        """Go through these sentences from now on. None is the ranked queue."""
        found = resolve(self._workspace.database, route) if route else None
        with self._writing() as connection:
            self._lane.start(connection, found)
        if self._offers.own.predict(self._coming_texts()[:1]):
            self.refresh()
        self._predict_ahead()
        self._relearn()

    def visit(self, sentence_id: int, offer: Annotations) -> None:
        """Remember the sentence on screen, and hold on to the suggestions that it shows."""
        with self._writing() as connection:
            batch, item = self._lane.find(connection, sentence_id)
            current = self._lane.current(connection)
            if batch is None or current is None:
                return
            batches.write_position(connection, current, sentence_id)
            holds.hold(connection, self.annotator, current.unfinished)
            if offer and not item.pinned:
                seen = replace(item, offer=offer, undecided=offer, pinned=True)
                batches.write_item(connection, batch, seen)

    def edit(self, edit: Edit) -> Stored:
        with self._writing() as connection:
            batch, item = self._lane.find(connection, edit.sentence_id)
            stored = editing.store_edit(connection, self.annotator, edit, item)
            if batch and stored.item:
                batches.write_item(connection, batch, stored.item)
            if stored.item and stored.item.finished:
                holds.release(connection, self.annotator, [edit.sentence_id])
            if content := stored.content:
                self._offers.note_save(edit.sentence_id, content, stored.history_entry)
                self._late.note_save(edit.sentence_id, content.annotations)
                note_verdicts(connection, content.annotations, edit.offer, content.text)
            opened = edit.action != "draft" and self._lane.move_on(
                connection, True, edit.sentence_id
            )
        if stored.affects_models or opened:
            self._relearn()
        if opened:
            self._predict_ahead()
        return stored

    def finish_identical(self, sentence_id: int) -> int:
        with self._writing() as connection:
            ids = editing.finish_identical(connection, self.annotator, sentence_id)
            self._lane.move_on(connection, active=True)
        self._relearn()
        return len(ids)

    def remark(
        self, sentence_id: int, *, note: str | None = None, flagged: bool | None = None
    ) -> None:
        """Set a sentence's note or flag. None leaves it as it is."""
        with self._writing() as connection:
            editing.store_remark(connection, sentence_id, note, flagged)

    def history(self, sentence_id: int) -> list[Version]:
        """Its versions, oldest first; in a blind reading only the annotator's own."""
        with self.lock, self._workspace.database.reading() as connection:
            _, item = self._lane.find(connection, sentence_id)
            sentence = editing.require_sentence(connection, sentence_id)
            return read_versions(connection, sentence, self.annotator if item.blind else None)

    def join(self, sentence_id: int, side: boundaries.Side) -> int:
        """Join the sentence to the one before or after it, and give the id of the whole."""
        with self._reshaping(sentence_id) as (connection, ids):
            ids.append(boundaries.join(connection, self.annotator, sentence_id, side))
        return ids[0]

    def split(self, sentence_id: int, offset: int) -> int:
        """Split the sentence, and give the id of the second part, which comes next."""
        with self._reshaping(sentence_id) as (connection, ids):
            ids += [sentence_id, boundaries.split(connection, self.annotator, sentence_id, offset)]
        return ids[1]

    def everywhere(self, pattern: Pattern) -> everywhere.Preview:
        return everywhere.preview(self._workspace, self.annotator, pattern)

    def apply_everywhere(self, pattern: Pattern, keys: Collection[str]) -> Step:
        return everywhere.apply(self._workspace, self.annotator, pattern, keys)

    def undo(self, step_id: int | None = None) -> str:
        return steps.undo(self._workspace, self.annotator, step_id)

    def dismiss_late(self, label: str) -> None:
        """Stop offering the done sentences that may need the label."""
        with self._writing() as connection:
            self._late.dismiss(connection, label)

    @contextmanager
    def _writing(self) -> Iterator[Connection]:
        with self.lock, self._workspace.database.writing() as connection:
            yield connection

    @contextmanager
    def _reshaping(self, sentence_id: int) -> Iterator[tuple[Connection, list[int]]]:
        """The block lists the sentences that take the place of this one in the batch in hand."""
        ids: list[int] = []
        with self._writing() as connection:
            (_, old), current = (
                self._lane.find(connection, sentence_id),
                self._lane.current(connection),
            )
            yield connection, ids
            batches.withdraw_offers(connection, ids)
            if current:
                statuses = read_statuses(connection, ids)
                items = [Item(i, old.reason, reopened=statuses[i] == "done") for i in ids]
                batches.replace_item(connection, current, sentence_id, items)
            self._lane.move_on(connection, active=True)
        self._workspace.changed()

    def _relearn(self) -> None:
        self._workspace.acting = self.annotator
        self._background.request()

    def _prepare(self) -> None:
        self._offers.own.prepare(self._workspace)
        with self._workspace.database.reading() as connection:
            self._total = count_sentences(connection)

    def _coming_texts(self) -> list[str]:
        if not self._offers.own.models:
            return []
        with self._workspace.database.reading() as connection:
            return self._lane.coming_texts(connection)

    def _predict_ahead(self) -> None:
        self._offers.own.predict_later(self._coming_texts(), self._workspace.notify)
