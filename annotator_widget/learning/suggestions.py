"""Deciding which of the engine's and the copy annotator's guesses the user sees."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

from annotator_widget.corpus.annotations import Annotations, Entity, Relation
from annotator_widget.corpus.cost import PAPER_COSTS
from annotator_widget.corpus.documents import Sentence
from annotator_widget.corpus.schema import Schema
from annotator_widget.engines.protocol import Distribution, EntityGuesses, RelationGuesses
from annotator_widget.learning.copying import COPY, Memory
from annotator_widget.learning.informativeness import Guesses, entropy
from annotator_widget.learning.settings import Settings

NO_GUESSES = Guesses(EntityGuesses(), RelationGuesses())
# The share of wrong suggestions that need only other bounds or another label.
_NEAR_MISSES = 1 / 3
_SAVED = PAPER_COSTS.missing - PAPER_COSTS.correct
_LOST = (1 - _NEAR_MISSES) * PAPER_COSTS.spurious - _NEAR_MISSES * (
    PAPER_COSTS.missing - PAPER_COSTS.partial
)
BREAK_EVEN = _LOST / (_LOST + _SAVED)
# What the odds of a copy are multiplied by when the engine finds it too, and when it does not.
_AGREED, _OVERLOOKED = 2.0, 0.15


def suggest(
    text: str, guesses: Guesses, memory: Memory, settings: Settings, schema: Schema
) -> Annotations:
    """The suggestions for a sentence. Each one's `author` is its model, or "copy"."""
    if settings.suggestions == "off":
        return Annotations()
    if not settings.copying:
        memory = Memory()
    entities = _entities(text, guesses.entities, memory, settings.entity_threshold)
    sentence = Sentence(text, Annotations(entities))
    relations = _relations(sentence, guesses, memory, settings.relation_threshold, schema)
    return Annotations(entities, tuple(relations))


def _entities(
    text: str, found: EntityGuesses, memory: Memory, threshold: float | None
) -> tuple[Entity, ...]:
    by_engine = {(entity.spans, entity.label) for entity in found.entities}
    offered = list(zip(found.entities, found.distributions, strict=True))
    copies, refused = memory.entities(text), set()
    for copy, distribution in zip(copies.entities, copies.distributions, strict=True):
        if _is_refused(distribution):
            refused.add(copy.spans)
        elif (copy.spans, copy.label) in by_engine:
            offered.append(_reweighed(copy, distribution, _AGREED))
        elif found == NO_GUESSES.entities or memory.is_recent(copy.text_in(text)):
            offered.append((copy, distribution))
        else:
            offered.append(_reweighed(copy, distribution, _OVERLOOKED))

    def excludes(longer: Entity, entity: Entity) -> bool:
        """Entities overlap only where the engine finds both, or the user has nested them."""
        if longer.end <= entity.start or entity.end <= longer.start:
            return False
        return longer.spans == entity.spans or not (
            by_engine.issuperset((own.spans, own.label) for own in (longer, entity))
            or memory.is_nested(longer.text_in(text), entity.text_in(text))
        )

    passed = [e for e, own in offered if e.spans not in refused and _passes(e, own, threshold)]
    shown: list[Entity] = []
    for entity in sorted(passed, key=lambda entity: (entity.start - entity.end, -_chance(entity))):
        if not any(excludes(longer, entity) for longer in shown):
            shown.append(entity)
    return tuple(sorted(shown, key=lambda entity: entity.spans))


def _relations(
    sentence: Sentence, guesses: Guesses, memory: Memory, threshold: float | None, schema: Schema
) -> Iterator[Relation]:
    shown = {entity.id: entity for entity in sentence.annotations.entities}
    id_of = {(entity.spans, entity.label): entity.id for entity in shown.values()}
    moved = {e.id: id_of.get((e.spans, e.label)) for e in guesses.entities.entities}
    moved |= {id_: id_ for id_ in shown}
    settled: set[frozenset[str]] = set()
    for found in (memory.relations(sentence, schema), guesses.relations):
        for link, distribution in zip(found.relations, found.distributions, strict=True):
            source, target = moved.get(link.source), moved.get(link.target)
            if source is None or target is None or frozenset((source, target)) in settled:
                continue
            # An arc is right only if both its ends are. Terms that recur together vouch for
            # each other.
            ends = _chance(shown[source]) * _chance(shown[target])
            chance = _chance(link) * (math.sqrt(ends) if link.author == COPY else ends)
            joint = replace(link, source=source, target=target, confidence=chance)
            if link.author == COPY and _is_refused(distribution):
                settled.add(frozenset((source, target)))
            elif _passes(joint, distribution, threshold):
                settled.add(frozenset((source, target)))
                yield joint


def _passes(guess: Entity | Relation, distribution: Distribution, threshold: float | None) -> bool:
    if threshold is None:
        return _chance(guess) >= BREAK_EVEN
    # A copy that is surely wrong has a low entropy too.
    return entropy(distribution) <= threshold and not (
        guess.author == COPY and _is_refused(distribution)
    )


def _is_refused(distribution: Distribution) -> bool:
    """What the user leaves unlabelled half the time is not suggested, whoever guesses it."""
    return distribution[None] > 0.5


def _reweighed(copy: Entity, distribution: Distribution, by: float) -> tuple[Entity, Distribution]:
    weights = {label: p if label is None else p * by for label, p in distribution.items()}
    total = sum(weights.values())
    shares = {label: weight / total for label, weight in weights.items()}
    return replace(copy, confidence=shares[copy.label]), shares


def _chance(guess: Entity | Relation) -> float:
    return guess.confidence or 0.0
