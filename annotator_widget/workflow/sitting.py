"""One annotator at work: the batch in hand, the edits to it, and the batch after it."""

from __future__ import annotations

import threading
from collections.abc import Iterable
from dataclasses import replace

from sqlalchemy import Connection

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.schema import Schema
from annotator_widget.store import batches
from annotator_widget.store.batches import Batch, Item, Reason
from annotator_widget.store.properties import read_schema, write_schema
from annotator_widget.store.sentences import count_sentences, read_sentences
from annotator_widget.workflow import editing
from annotator_widget.workflow.editing import Stored
from annotator_widget.workflow.edits import Edit
from annotator_widget.workflow.offers import Offers
from annotator_widget.workflow.queue import next_items, picked_items
from annotator_widget.workflow.screen import Screen, read_screen
from annotator_widget.workflow.workspace import Workspace


class Sitting:
    """Each method is one transaction, and none waits for a model. Any thread may call them."""

    def __init__(self, workspace: Workspace, picks: Iterable[int | str] | None = None) -> None:
        self._workspace, self._annotator = workspace, workspace.annotator
        self._background = workspace.background
        self._offers = Offers()
        # The result of learning that the batch was last brought up to date with.
        self._update = self._background.result
        self.lock = threading.RLock()
        if picks is not None:
            with workspace.database.writing() as connection:
                items = picked_items(connection, picks)
                current = self._current(connection)
                # Running the cell again goes on with the same picks.
                if not current or _ids(current.items) != _ids(items):
                    self._open_batch(connection, items)
        self.refresh()
        self._background.request()

    def screen(self) -> Screen:
        with self.lock, self._workspace.database.reading() as connection:
            recent = self._batches(connection)
            return read_screen(connection, recent, self._total, self._update)

    @property
    def learning(self) -> bool:
        return self._background.busy or self._background.result is not self._update

    @property
    def error(self) -> str | None:
        return self._background.error

    def refresh(self) -> None:
        """Take in a new model, new settings or new documents."""
        with self.lock, self._workspace.database.writing() as connection:
            self._total = count_sentences(connection)
            if current := self._current(connection):
                self._drop_done_elsewhere(connection, current)
            self._move_on(connection)

    def visit(self, sentence_id: int, offer: Annotations) -> None:
        """Remember the sentence on screen, and hold on to the suggestions that it shows."""
        with self.lock, self._workspace.database.writing() as connection:
            batch, item = self._find(connection, sentence_id)
            current = self._current(connection)
            if batch is None or current is None:
                return
            batches.write_position(connection, current, sentence_id)
            if offer and not item.pinned:
                seen = replace(item, offer=offer, undecided=offer, pinned=True)
                batches.write_item(connection, batch, seen)

    def edit(self, edit: Edit) -> Stored:
        with self.lock, self._workspace.database.writing() as connection:
            batch, item = self._find(connection, edit.sentence_id)
            stored = editing.store_edit(connection, self._annotator, edit, item)
            if batch and stored.item:
                batches.write_item(connection, batch, stored.item)
            if stored.content:
                self._offers.note_save(edit.sentence_id, stored.content, stored.history_entry)
            opened = edit.action != "draft" and self._move_on(connection)
        if stored.affects_models or opened:
            self._background.request()
        return stored

    def finish_identical(self, sentence_id: int) -> int:
        with self.lock, self._workspace.database.writing() as connection:
            ids = editing.finish_identical(connection, self._annotator, sentence_id)
            for batch in self._batches(connection):
                batches.mark_finished(connection, batch, set(ids))
            self._move_on(connection)
        self._background.request()
        return len(ids)

    def add_labels(self, labels: Schema) -> None:
        with self.lock, self._workspace.database.writing() as connection:
            write_schema(connection, read_schema(connection).merged(labels))

    def _current(self, connection: Connection) -> Batch | None:
        return next(iter(batches.read_batches(connection, self._annotator, 1)), None)

    def _batches(self, connection: Connection) -> list[Batch]:
        """The batch in hand, and the one before it, to which the user may go back."""
        return batches.read_batches(connection, self._annotator, 2)

    def _find(self, connection: Connection, sentence_id: int) -> tuple[Batch | None, Item]:
        for batch in self._batches(connection):
            for item in batch.items:
                if item.sentence_id == sentence_id:
                    return batch, item
        # An edit that the browser kept from before a restart.
        return None, Item(sentence_id, Reason("unknown"))

    def _drop_done_elsewhere(self, connection: Connection, batch: Batch) -> None:
        queued = [i.sentence_id for i in batch.items if i.reason.strategy != "picked"]
        done = {s.id for s in read_sentences(connection, queued).values() if s.status == "done"}
        batches.mark_finished(connection, batch, done)

    def _move_on(self, connection: Connection) -> bool:
        """Open a batch if none is unfinished, and say so; else renew the offers not yet seen."""
        self._update = self._background.result
        current = self._current(connection)
        if current and current.unfinished:
            unseen = [item for item in current.items if not (item.pinned or item.finished)]
            for old, new in zip(unseen, self._with_offers(connection, unseen), strict=True):
                if new != old:
                    batches.write_item(connection, current, new)
            return False
        number = current.number + 1 if current else 1
        settings = self._workspace.settings
        items = next_items(connection, self._annotator, settings, self._update, number)
        if items:
            self._open_batch(connection, items)
        return bool(items)

    def _open_batch(self, connection: Connection, items: list[Item]) -> None:
        batches.insert_batch(connection, self._annotator, self._with_offers(connection, items))

    def _with_offers(self, connection: Connection, items: list[Item]) -> list[Item]:
        settings, schema = self._workspace.settings, read_schema(connection)
        return self._offers.renewed(connection, items, self._update, settings, schema)


def _ids(items: Iterable[Item]) -> list[int]:
    return [item.sentence_id for item in items]
