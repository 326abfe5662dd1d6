"""Settling, one sentence after another, the points on which annotators differ."""

from __future__ import annotations

import uuid
from collections.abc import Collection
from dataclasses import dataclass, field, replace

from sqlalchemy import Connection

from annotator_widget.corpus.claims import with_ids_of
from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.store import search
from annotator_widget.store.history import log_version
from annotator_widget.store.properties import next_epoch, read_schema
from annotator_widget.store.remarks import Remark, read_remark
from annotator_widget.store.sentences import StoredSentence, read_sentences
from annotator_widget.store.surroundings import read_neighbours
from annotator_widget.store.versions import SETTLED, read_standings, read_version, write_version
from annotator_widget.workflow.comparing import Comparison
from annotator_widget.workflow.editing import store_remark
from annotator_widget.workflow.team import checked_name
from annotator_widget.workflow.workspace import Workspace


@dataclass
class Dispute:
    sentence: StoredSentence
    comparison: Comparison
    before: str
    after: str
    remark: Remark
    # Each version's revision, which tells whether one has changed since.
    revisions: dict[str, int]
    choices: dict[int, Collection[str]] = field(default_factory=dict)
    # The point in view.
    point: int = 0

    @property
    def open_points(self) -> list[int]:
        return self.comparison.open_points(self.choices)


class Review:
    """Choices are stored when a sentence is saved. The annotators' own versions stay."""

    def __init__(self, workspace: Workspace, reviewer: str | None = None) -> None:
        self._workspace = workspace
        self.reviewer = checked_name(workspace.annotator if reviewer is None else reviewer)
        self.dispute: Dispute | None = None
        self.left = 0
        # The sentences that have been left, saved or not, with the choices made on them.
        self._behind: list[Dispute] = []
        self._go_on()

    @property
    def can_go_back(self) -> bool:
        return bool(self._behind)

    def choose(self, names: Collection[str], point: int | None = None) -> None:
        """Take these annotators' side on the point, and go to the next that is open."""
        dispute = self._in_view()
        index = dispute.point if point is None else point
        if 0 <= index < len(dispute.comparison.points):
            dispute.choices[index] = tuple(names)
            waiting = dispute.open_points
            dispute.point = next(iter([i for i in waiting if i > index] or waiting), index)

    def choose_all(self, names: Collection[str]) -> None:
        dispute = self._in_view()
        dispute.choices = dict.fromkeys(range(len(dispute.comparison.points)), tuple(names))

    def move(self, by: int) -> None:
        dispute = self._in_view()
        dispute.point = (dispute.point + by) % (len(dispute.comparison.points) or 1)

    def toggle_flag(self) -> None:
        dispute = self._in_view()
        flagged = not dispute.remark.flagged
        with self._workspace.database.writing() as connection:
            store_remark(connection, dispute.sentence.id, None, flagged)
        dispute.remark = replace(dispute.remark, flagged=flagged)

    def save(self) -> None:
        dispute = self._in_view()
        if waiting := dispute.open_points:
            dispute.point = waiting[0]
            raise AnnotatorError("Decide this point first.")
        with self._workspace.database.writing() as connection:
            now = _read(connection, dispute.sentence.id)
            if is_current := now is not None and now.revisions == dispute.revisions:
                self._settle(connection, dispute)
        if not is_current:
            self.dispute = now if now and now.sentence.disputed else None
            self.refresh()
            raise AnnotatorError("Someone changed or settled that sentence, so it was not saved.")
        self.skip()
        self._workspace.changed()

    def skip(self) -> None:
        self._behind.append(self._in_view())
        self._go_on()

    def back(self) -> None:
        """To the sentence before, with the choices made there, which can be saved anew."""
        while self._behind:
            earlier = self._behind.pop()
            with self._workspace.database.reading() as connection:
                now = _read(connection, earlier.sentence.id)
            if now:
                self.dispute = earlier if now.revisions == earlier.revisions else now
                self._waiting()
                return

    def refresh(self) -> None:
        """Take in new disagreements. The sentence in view stays."""
        if self.dispute is None:
            self._go_on()
        else:
            self._waiting()

    def _in_view(self) -> Dispute:
        if self.dispute is None:
            raise AnnotatorError("There is no disagreement in view.")
        return self.dispute

    def _waiting(self) -> list[int]:
        with self._workspace.database.reading() as connection:
            ids = search.find_sentences(connection, [search.has_status(["disputed"])])
        self.left = len(ids)
        return ids

    def _go_on(self) -> None:
        """To the next disputed sentence; those that were skipped come last, in turn."""
        turn = {dispute.sentence.id: index for index, dispute in enumerate(self._behind)}
        id_ = min(self._waiting(), key=lambda id_: turn.get(id_, -1), default=None)
        with self._workspace.database.reading() as connection:
            self.dispute = None if id_ is None else _read(connection, id_)

    def _settle(self, connection: Connection, dispute: Dispute) -> None:
        sentence = read_sentences(connection, [dispute.sentence.id])[dispute.sentence.id]
        chosen = dispute.comparison.standing(dispute.choices)
        settled = with_ids_of(chosen, sentence.annotations, f"r{uuid.uuid4().hex[:8]}-")
        log_version(connection, sentence, self.reviewer, "settle", settled)
        write_version(connection, sentence, SETTLED, settled, status="done", action="settle")
        next_epoch(connection)
        dispute.revisions = _revisions(connection, sentence.id)


def _revisions(connection: Connection, sentence_id: int) -> dict[str, int]:
    return {name: own.revision for name, own in read_standings(connection, sentence_id).items()}


def _read(connection: Connection, sentence_id: int) -> Dispute | None:
    sentence = read_sentences(connection, [sentence_id]).get(sentence_id)
    if sentence is None:
        return None
    names = [
        name
        for name, own in read_standings(connection, sentence_id).items()
        if name == sentence.annotator or (own.role == "second" and own.status != "skipped")
    ]
    versions = {name: read_version(connection, sentence, name) for name in sorted(names)}
    return Dispute(
        sentence,
        Comparison(versions, read_schema(connection)),
        *read_neighbours(connection, [sentence_id])[sentence_id],
        read_remark(connection, sentence_id),
        _revisions(connection, sentence_id),
    )
