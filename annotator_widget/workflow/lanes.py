"""The batches of one route, or of the ranked queue, and moving from one to the next."""

from __future__ import annotations

from dataclasses import replace
from itertools import islice

from sqlalchemy import Connection

from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.store import batches, holds
from annotator_widget.store.batches import Batch, Item, Reason
from annotator_widget.store.sentences import read_statuses, read_texts
from annotator_widget.workflow.offers import Offers
from annotator_widget.workflow.queue import next_items
from annotator_widget.workflow.routes import Route
from annotator_widget.workflow.workspace import Workspace

# A list up to this long is one batch, whatever the batch size.
_MOST_PICKED_AT_ONCE = 50
_RENEWED_ON_SAVING = 3
_BLIND = "Read blind: other annotators' versions and suggestions are hidden."


class Lane:
    """It keeps nothing that the store has, so two views of one route stay in step."""

    def __init__(self, workspace: Workspace, annotator: str, offers: Offers) -> None:
        self._workspace, self._annotator, self._offers = workspace, annotator, offers
        self.route: Route | None = None
        # After a list has run out: its key, and the first batch of the queue after it.
        self._came_from: tuple[str, int] | None = None

    @property
    def key(self) -> str:
        return self.route.key if self.route else ""

    def start(self, connection: Connection, route: Route | None) -> None:
        """Go on with the route's unfinished batch, or else begin it anew."""
        if route:
            for batch in batches.read_batches(connection, self._annotator, 1, route.key):
                stale = [i for i in batch.items if not (i.pinned or i.finished)]
                gone = {item.sentence_id for item in stale} - route.sentences.keys()
                batches.delete_items(connection, batch, gone)
            last = batches.read_batches(connection, self._annotator, 1, route.key)
            if not (last and last[0].unfinished):
                if not route.sentences:
                    raise AnnotatorError(f"No sentence matches: {route.title}.")
                batches.close_lane(connection, self._annotator, route.key)
        self.route, self._came_from = route, None
        self.move_on(connection, active=True)

    def current(self, connection: Connection) -> Batch | None:
        return next(iter(batches.read_batches(connection, self._annotator, 1, self.key)), None)

    def recent(self, connection: Connection) -> list[Batch]:
        """The batch in hand, and the one before it, to which the user may go back."""
        found = batches.read_batches(connection, self._annotator, 2, self.key)
        if self._came_from and (found[0].id if found else 0) == self._came_from[1]:
            ended = batches.read_batches(connection, self._annotator, 1, self._came_from[0])
            return [batch for batch in found[:1] if batch.unfinished] + ended
        return found

    def find(self, connection: Connection, sentence_id: int) -> tuple[Batch | None, Item]:
        if batch := self.current(connection):
            for item in batch.items:
                if item.sentence_id == sentence_id:
                    return batch, item
        # The user has gone back, or the browser kept the edit from before a restart.
        found = batches.last_with(connection, self._annotator, sentence_id)
        return found or (None, Item(sentence_id, Reason("unknown")))

    def left(self, connection: Connection, recent: list[Batch]) -> int | None:
        if self.route is None:
            return None
        served = batches.served(connection, self._annotator, self.key)
        waiting = len(self.route.sentences) - sum(id_ in self.route.sentences for id_ in served)
        return waiting + len(recent[0].unfinished) if recent else waiting

    def coming_texts(self, connection: Connection) -> list[str]:
        """What is left of the batch in hand, and what the ranking has next."""
        current, update = self.current(connection), self._offers.update
        ids = [*(current.unfinished if current else ()), *(update.ranking.queue if update else ())]
        return list(read_texts(connection, ids).values())

    def move_on(
        self, connection: Connection, active: bool = False, after: int | None = None
    ) -> bool:
        """Open a batch if none is unfinished, and say so; else renew the offers not yet seen.

        `active` says that the user is at work, which keeps the batch from going back to the pool.
        `after` is a sentence that was just left: then only the next few offers are renewed.
        """
        self._offers.update = self._workspace.background.result
        current = self.current(connection)
        if current and (waiting := self._still_waiting(connection, current)):
            unseen = [item for item in waiting if not item.pinned]
            if after is not None:
                rank = {item.sentence_id: index for index, item in enumerate(current.items)}
                unseen.sort(key=lambda item: rank[item.sentence_id] < rank.get(after, 0))
                del unseen[_RENEWED_ON_SAVING:]
            for old, new in zip(unseen, self._offers.renewed(connection, unseen), strict=True):
                if new != old:
                    batches.write_item(connection, current, new)
            if active:
                holds.hold(connection, self._annotator, [item.sentence_id for item in waiting])
            return False
        if self.route:
            items = self._next_on_route(connection, self.route)
        else:
            turn = current.number + 1 if current else 1
            settings, update = self._workspace.settings, self._offers.update
            items = next_items(connection, self._annotator, settings, update, turn)
        if items:
            fresh = iter(self._offers.renewed(connection, [i for i in items if not i.pinned]))
            items = [item if item.pinned else next(fresh) for item in items]
            batches.insert_batch(connection, self._annotator, items, self.key)
            holds.hold(connection, self._annotator, [item.sentence_id for item in items])
        elif self.route and self.route.is_picked and not self.route.blind:
            key, self.route = self.route.key, None
            self.move_on(connection, active)
            following = self.current(connection)
            self._came_from = (key, following.id if following else 0)
            return True
        return bool(items)

    def _still_waiting(self, connection: Connection, batch: Batch) -> list[Item]:
        """The unfinished items, less what has been done elsewhere or has gone to a colleague."""
        items = {item.sentence_id: item for item in batch.items if not item.finished}
        if not items:
            return []
        statuses = read_statuses(connection, items)
        held = holds.held_by_others(connection, self._annotator)
        ordinary = {i for i, item in items.items() if not (item.blind or item.reopened)}
        done = {id_ for id_ in ordinary if statuses[id_] == "done"}
        queued = {i for i, item in items.items() if item.reason.strategy != "picked"}
        if self.route and self.route.blind:
            queued.clear()
        taken = queued & held.keys() - done
        if done:
            batches.mark_finished(connection, batch, done)
            holds.release(connection, self._annotator, done)
        if taken:
            batches.delete_items(connection, batch, taken)
        return [item for id_, item in items.items() if id_ not in done | taken]

    def _next_on_route(self, connection: Connection, route: Route) -> list[Item]:
        size = self._workspace.settings.batch_size
        if route.is_picked and len(route.sentences) <= _MOST_PICKED_AT_ONCE:
            size = _MOST_PICKED_AT_ONCE
        passed = batches.served(connection, self._annotator, route.key)
        is_insistent = route.is_picked or route.blind
        if not is_insistent:
            passed |= holds.held_by_others(connection, self._annotator).keys()
        note = "You picked this sentence." if route.is_picked else f"Your search: {route.title}."
        reason = Reason("picked" if route.is_picked else "search", _BLIND if route.blind else note)
        items: list[Item] = []
        while ids := list(
            islice((i for i in route.sentences if i not in passed), size - len(items))
        ):
            statuses = read_statuses(connection, ids)
            passed.update(ids)
            for id_ in ids:
                is_done = statuses.get(id_) == "done"
                if id_ not in statuses or (is_done and not is_insistent and id_ not in route.done):
                    del route.sentences[id_]
                    continue
                item = Item(id_, reason, blind=route.blind, reopened=is_done)
                if offer := route.sentences[id_]:
                    item = replace(item, offer=offer, undecided=offer, pinned=True)
                items.append(item)
        return items
