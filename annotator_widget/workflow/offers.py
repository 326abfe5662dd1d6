"""The suggestions for the sentences of a batch."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.documents import Sentence
from annotator_widget.corpus.relabelling import up_to_date
from annotator_widget.corpus.schema import Schema
from annotator_widget.learning.copying import COPY, Memory
from annotator_widget.learning.suggestions import BREAK_EVEN, NO_GUESSES, suggest
from annotator_widget.store.batches import Item
from annotator_widget.store.pool import done_twin
from annotator_widget.store.properties import read_property, read_schema, read_successors
from annotator_widget.store.sentences import StoredSentence, read_sentences
from annotator_widget.workflow.blending import beside, blended, likely
from annotator_widget.workflow.own_suggestions import is_own, own_suggestions
from annotator_widget.workflow.retraining import Update
from annotator_widget.workflow.workspace import Workspace

_MOST_RECENT_SAVES = 200


def read_least(connection: Connection, annotator: str) -> float | None:
    """The least chance that a suggestion needs to be shown, if the annotator has set one."""
    least: float | None = read_property(connection, f"least:{annotator}")
    return least


class Offers:
    """Adds to what the models say the saves that they have not seen, and the user's own sources."""

    def __init__(self, workspace: Workspace, annotator: str) -> None:
        self._workspace, self._annotator = workspace, annotator
        self._recent: dict[int, tuple[int, Sentence]] = {}
        self.own = own_suggestions(workspace)
        # The result of learning that offers come from.
        self.update: Update | None = workspace.background.result
        self.memory = Memory()
        # The update that the memory grew from, and the saves that it has taken in since.
        self._remembered: tuple[Update | None, list[int]] = (None, [])

    @property
    def model(self) -> str:
        return self.update.ranking.model if self.update else ""

    def note_save(self, sentence_id: int, content: Sentence, history_entry: int) -> None:
        self._recent.pop(sentence_id, None)
        self._recent[sentence_id] = (history_entry, content)
        if len(self._recent) > _MOST_RECENT_SAVES:
            # Half at a time, since the memory is built anew whenever one goes.
            self._recent = dict([*self._recent.items()][_MOST_RECENT_SAVES // 2 :])

    def renewed(self, connection: Connection, items: Sequence[Item]) -> list[Item]:
        """The items, with the best offer that there is now."""
        sentences = read_sentences(connection, [item.sentence_id for item in items])
        renewed = []
        for item, found in zip(items, self.found(connection, items, sentences), strict=True):
            sentence = sentences[item.sentence_id]
            offer = beside(sentence.id, sentence.annotations, found, self.model)
            renewed.append(replace(item, offer=offer, undecided=offer))
        return renewed

    def found(
        self, connection: Connection, items: Sequence[Item], sentences: dict[int, StoredSentence]
    ) -> list[Annotations]:
        """For each item, all that would be suggested if its sentence had no annotation."""
        update, settings = self.update, self._workspace.settings
        schema, successors = read_schema(connection), read_successors(connection)
        least = read_least(connection, self._annotator)
        floor = BREAK_EVEN if least is None else least
        unseen = self._remember(schema)

        def of(item: Item) -> Annotations:
            sentence = sentences[item.sentence_id]
            guesses = update.ranking.guesses.get(sentence.id) if update else None
            if sentence.status == "done" or sentence.disputed or item.unaided:
                return Annotations()
            if (twin := done_twin(connection, sentence)) is not None:
                given = read_sentences(connection, [twin])[twin].annotations
                return given.credited(origin="suggested", author=COPY, confidence=None, note="")
            stored = item.offer.where(lambda one: not is_own(one.author))
            if guesses is None and (not unseen or any(one.author != COPY for one in stored)):
                # Just reopened: the stored offer serves until a model is there again.
                found = stored if least is None else likely(stored, least)
            else:
                arguments = (sentence.text, guesses or NO_GUESSES, self.memory, settings, schema)
                found = suggest(*arguments, least=least)
            own = [likely(one, floor) for one in self.own.find(connection, sentence)]
            return blended([up_to_date(one, schema, successors) for one in (found, *own)], schema)

        return [of(item) for item in items]

    def _remember(self, schema: Schema) -> bool:
        """Bring the memory up to date, and say whether it has saves that the models lack."""
        update, (base, entries) = self.update, self._remembered
        seen = update.history_entry if update else 0
        unseen = {entry: content for entry, content in self._recent.values() if entry > seen}
        if update is not base or not unseen.keys() >= {*entries}:
            self.memory, entries = update.ranking.memory if update else Memory(), []
        if new := [unseen[entry] for entry in unseen if entry not in entries]:
            self.memory = self.memory.with_done(new, schema)
        self._remembered = (update, [*unseen])
        return bool(unseen)
