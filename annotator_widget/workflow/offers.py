"""The suggestions for the sentences of a batch."""

from __future__ import annotations

import zlib
from dataclasses import replace
from typing import TypeVar

from sqlalchemy import Connection

from annotator_widget.corpus.annotations import Annotations, Entity, Relation
from annotator_widget.corpus.documents import Sentence
from annotator_widget.corpus.schema import Schema
from annotator_widget.learning.copying import COPY, Memory
from annotator_widget.learning.settings import Settings
from annotator_widget.learning.suggestions import NO_GUESSES, suggest
from annotator_widget.store.batches import Item
from annotator_widget.store.pool import done_twin
from annotator_widget.store.sentences import StoredSentence, read_sentences
from annotator_widget.workflow.retraining import Update

A = TypeVar("A", Entity, Relation)
_MOST_RECENT_SAVES = 200


class Offers:
    """Adds the saves that the models have not seen yet to what the models say."""

    def __init__(self) -> None:
        self._recent: dict[int, tuple[int, Sentence]] = {}

    def note_save(self, sentence_id: int, content: Sentence, history_entry: int) -> None:
        self._recent.pop(sentence_id, None)
        self._recent[sentence_id] = (history_entry, content)
        if len(self._recent) > _MOST_RECENT_SAVES:
            del self._recent[next(iter(self._recent))]

    def renewed(
        self,
        connection: Connection,
        items: list[Item],
        update: Update | None,
        settings: Settings,
        schema: Schema,
    ) -> list[Item]:
        """The items, with the best offer that there is now."""
        seen = update.history_entry if update else 0
        unseen = [content for entry, content in self._recent.values() if entry > seen]
        memory = (update.ranking.memory if update else Memory()).with_done(unseen, schema)
        sentences = read_sentences(connection, [item.sentence_id for item in items])
        renewed = []
        for item in items:
            sentence = sentences[item.sentence_id]
            guesses = update.ranking.guesses.get(sentence.id) if update else None
            if sentence.status == "done":
                found = Annotations()
            elif (twin := done_twin(connection, sentence)) is not None:
                given = read_sentences(connection, [twin])[twin].annotations
                found = given.credited(origin="suggested", author=COPY, confidence=None)
            elif guesses is None and (not unseen or any(one.author != COPY for one in item.offer)):
                # Just reopened: the stored offer serves until a model is there again.
                found = item.offer
            else:
                found = suggest(sentence.text, guesses or NO_GUESSES, memory, settings, schema)
            offer = _beside(sentence, found, update.ranking.model if update else "")
            renewed.append(replace(item, offer=offer, undecided=offer))
        return renewed


def _beside(sentence: StoredSentence, found: Annotations, model: str) -> Annotations:
    """What adds to the sentence's own annotations, under ids that follow from the content."""
    own = sentence.annotations
    taken = {one.id for one in own}
    id_of: dict[str, str] = {}
    same = {(entity.spans, entity.label): entity.id for entity in own.entities}

    def named(one: A) -> A:
        id_ = f"s{sentence.id}-{zlib.crc32(repr(one.claim).encode()):x}"
        return replace(one, id=id_, origin="suggested", author=one.author or model)

    entities = []
    for entity in found.entities:
        new = named(entity)
        overlaps = any(e.start < new.end and new.start < e.end for e in own.entities)
        if (new.spans, new.label) in same:
            id_of[entity.id] = same[new.spans, new.label]
        elif not overlaps and new.id not in taken:
            id_of[entity.id] = new.id
            entities.append(new)
    linked = {frozenset((link.source, link.target)) for link in own.relations}
    relations = [
        named(replace(link, source=id_of[link.source], target=id_of[link.target]))
        for link in found.relations
        if link.source in id_of and link.target in id_of
    ]
    fresh = (r for r in relations if {r.source, r.target} not in linked and r.id not in taken)
    # Imported sentences can say the same thing twice.
    return Annotations(
        tuple({e.id: e for e in entities}.values()), tuple({r.id: r for r in fresh}.values())
    )
