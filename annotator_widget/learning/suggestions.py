"""Deciding which of the engine's and the copy annotator's guesses the user sees."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar

from annotator_widget.corpus.annotations import Annotations, Entity, Relation
from annotator_widget.corpus.documents import Sentence
from annotator_widget.corpus.schema import Schema
from annotator_widget.engines.protocol import Distribution, EntityGuesses, RelationGuesses
from annotator_widget.learning.copying import Memory
from annotator_widget.learning.informativeness import Guesses, entropy
from annotator_widget.learning.settings import Settings

# In the first paper's units a right suggestion saves 0.75 and a wrong one costs 2.
BREAK_EVEN = 2 / 2.75
NO_GUESSES = Guesses(EntityGuesses(), RelationGuesses())
A = TypeVar("A", Entity, Relation)


def suggest(
    text: str, guesses: Guesses, memory: Memory, settings: Settings, schema: Schema
) -> Annotations:
    """The suggestions for a sentence. Each one's `author` is its model, or "copy"."""
    if settings.suggestions == "off":
        return Annotations()
    threshold = settings.entity_threshold
    found, copies = guesses.entities, memory.entities(text)
    # What the user keeps leaving unlabelled is not suggested again, whoever guesses it.
    refused = {
        copy.spans
        for copy, distribution in zip(copies.entities, copies.distributions, strict=True)
        if distribution[None] > 0.5
    }
    offered = [
        *_passing(copies.entities, copies.distributions, threshold),
        *_passing(found.entities, found.distributions, threshold),
    ]
    shown: list[Entity] = []
    for entity in sorted(offered, key=lambda entity: entity.start - entity.end):
        if entity.spans not in refused and not any(_excludes(other, entity) for other in shown):
            shown.append(entity)
    shown.sort(key=lambda entity: entity.spans)
    relations = _relations(
        Sentence(text, Annotations(tuple(shown))), guesses, memory, settings, schema
    )
    return Annotations(tuple(shown), tuple(relations))


def _relations(
    sentence: Sentence, guesses: Guesses, memory: Memory, settings: Settings, schema: Schema
) -> Iterator[Relation]:
    shown = {entity.id: entity for entity in sentence.annotations.entities}
    id_of = {(entity.spans, entity.label): entity.id for entity in shown.values()}
    moved = {e.id: id_of.get((e.spans, e.label)) for e in guesses.entities.entities}
    moved |= {id_: id_ for id_ in shown}
    linked: set[frozenset[str]] = set()
    for found in (memory.relations(sentence, schema), guesses.relations):
        for link, distribution in zip(found.relations, found.distributions, strict=True):
            source, target = moved.get(link.source), moved.get(link.target)
            if source is None or target is None or frozenset((source, target)) in linked:
                continue
            # An arc is right only if both its ends are.
            chance = _chance(link) * _chance(shown[source]) * _chance(shown[target])
            joint = replace(link, source=source, target=target, confidence=chance)
            for passed in _passing([joint], [distribution], settings.relation_threshold):
                linked.add(frozenset((source, target)))
                yield passed


def _passing(
    guesses: Sequence[A], distributions: Sequence[Distribution], threshold: float | None
) -> Iterator[A]:
    for guess, distribution in zip(guesses, distributions, strict=True):
        if threshold is None:
            passes = _chance(guess) >= BREAK_EVEN
        else:
            is_likeliest = distribution.get(guess.label, 0) > distribution.get(None, 0)
            passes = entropy(distribution) <= threshold and (is_likeliest or guess.author != "copy")
        if passes:
            yield guess


def _chance(guess: Entity | Relation) -> float:
    return guess.confidence or 0.0


def _excludes(shown: Entity, entity: Entity) -> bool:
    """Only the engine knows when entities overlap: a copy never crosses or nests in another."""
    overlaps = shown.start < entity.end and entity.start < shown.end
    return shown.spans == entity.spans or (overlaps and entity.author == "copy")
