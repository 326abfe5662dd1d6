"""Deciding which of the engine's and the copy annotator's guesses the user sees."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import repeat
from typing import Generic, NamedTuple, TypeVar

from annotator_widget.corpus.annotations import Annotations, Entity, Relation
from annotator_widget.corpus.cost import PAPER_COSTS
from annotator_widget.corpus.documents import Sentence
from annotator_widget.corpus.schema import Schema
from annotator_widget.engines.protocol import Distribution, EntityGuesses, RelationGuesses
from annotator_widget.learning.copying import COPY, Memory
from annotator_widget.learning.informativeness import Guesses, entropy
from annotator_widget.learning.settings import Settings

A = TypeVar("A", Entity, Relation)
NO_GUESSES = Guesses(EntityGuesses(), RelationGuesses())
# The share of wrong suggestions that need only other bounds or another label.
_NEAR_MISSES = 1 / 3
_SAVED = PAPER_COSTS.missing - PAPER_COSTS.correct
_MENDED = PAPER_COSTS.missing - PAPER_COSTS.partial
_LOST = (1 - _NEAR_MISSES) * PAPER_COSTS.spurious - _NEAR_MISSES * _MENDED
BREAK_EVEN = _LOST / (_LOST + _SAVED)
# What the odds of a copy are multiplied by when the engine finds it too, and when it does not.
_AGREED, _OVERLOOKED = 2.0, 0.15
# The same when a calibrated engine misses a term that was labelled just now.
_MISSED = 0.5


def suggest(
    text: str,
    guesses: Guesses,
    memory: Memory,
    settings: Settings,
    schema: Schema,
    least: float | None = None,
    *,
    at_once: bool = False,
) -> Annotations:
    """The suggestions for a sentence. Each one's `author` is its model, or "copy".

    Arcs are judged as if their ends were right, since they follow the entities as those are
    corrected. `at_once` is the first paper's way, in which they do not.
    """
    if settings.suggestions == "off":
        return Annotations()
    if not settings.copying:
        memory = Memory()
    entities = _entities(text, guesses.entities, memory, _Bar(settings.entity_threshold, least))
    id_of = {(entity.spans, entity.label): entity.id for entity in entities}
    moved = {e.id: id_of.get((e.spans, e.label)) for e in guesses.entities.entities}
    sentence, bar = Sentence(text, Annotations(entities)), _Bar(settings.relation_threshold, least)
    links = _relations(sentence, guesses.relations, memory, bar, schema, moved, at_once)
    return Annotations(entities, tuple(links))


def suggest_links(
    sentence: Sentence,
    found: RelationGuesses,
    memory: Memory,
    settings: Settings,
    schema: Schema,
    least: float | None = None,
) -> tuple[Relation, ...]:
    """The suggested arcs between the sentence's entities, for which `found` were guessed."""
    if settings.suggestions == "off":
        return ()
    bar, memory = _Bar(settings.relation_threshold, least), memory if settings.copying else Memory()
    return tuple(_relations(sentence, found, memory, bar, schema, {}, at_once=False))


class _Candidate(NamedTuple, Generic[A]):
    guess: A
    distribution: Distribution
    spurious: float | None = None

    @property
    def worth(self) -> float:
        """The confidence at which a usual suggestion would save as much work as this one."""
        chance = _chance(self.guess)
        if self.spurious is None:
            return chance
        saving = chance * _SAVED + (1 - chance - self.spurious) * _MENDED
        return BREAK_EVEN + (saving - self.spurious * PAPER_COSTS.spurious) / (_LOST + _SAVED)


class _Bar(NamedTuple):
    """What a suggestion must clear: the user's least chance, an entropy, or breaking even."""

    entropy: float | None
    least: float | None

    def passes(self, candidate: _Candidate[A]) -> bool:
        if self.least is not None or self.entropy is None:
            return max(candidate.worth, 0) >= (BREAK_EVEN if self.least is None else self.least)
        # A copy that is surely wrong has a low entropy too.
        return entropy(candidate.distribution) <= self.entropy and not (
            candidate.guess.author == COPY and _is_refused(candidate.distribution)
        )


def _candidates(
    guesses: Sequence[A], found: EntityGuesses | RelationGuesses
) -> list[_Candidate[A]]:
    spurious = found.spurious or repeat(None)
    return [_Candidate(*parts) for parts in zip(guesses, found.distributions, spurious)]  # noqa: B905


def _entities(text: str, found: EntityGuesses, memory: Memory, bar: _Bar) -> tuple[Entity, ...]:
    by_engine = {(entity.spans, entity.label): entity for entity in found.entities}
    offered = _candidates(found.entities, found)
    copies, refused = _beside(found, memory).entities(text), set()
    for copy, distribution in zip(copies.entities, copies.distributions, strict=True):
        if _is_refused(distribution):
            refused.add(copy.spans)
        elif twin := by_engine.get((copy.spans, copy.label)):
            agreed = _reweighed(replace(copy, attributes=twin.attributes), distribution, _AGREED)
            # A calibrated engine has had its say on the context, which a copy cannot see.
            halfway = replace(agreed.guess, confidence=(_chance(agreed.guess) + _chance(twin)) / 2)
            offered.append(agreed if found.spurious is None else agreed._replace(guess=halfway))
        elif found.spurious is not None:
            offered.append(_reweighed(copy, distribution, _MISSED))
        elif found == NO_GUESSES.entities or memory.is_recent(copy.text_in(text)):
            offered.append(_Candidate(copy, distribution))
        else:
            offered.append(_reweighed(copy, distribution, _OVERLOOKED))

    def excludes(longer: Entity, entity: Entity) -> bool:
        """Entities overlap only where the engine finds both, or the user has nested them."""
        if longer.end <= entity.start or entity.end <= longer.start:
            return False
        return longer.spans == entity.spans or not (
            all((own.spans, own.label) in by_engine for own in (longer, entity))
            or memory.is_nested(longer.text_in(text), entity.text_in(text))
        )

    passed = [one.guess for one in offered if one.guess.spans not in refused and bar.passes(one)]
    shown: list[Entity] = []
    for entity in sorted(passed, key=lambda entity: (entity.start - entity.end, -_chance(entity))):
        if not any(excludes(longer, entity) for longer in shown):
            shown.append(entity)
    return tuple(sorted(shown, key=lambda entity: entity.spans))


def _relations(
    sentence: Sentence,
    guessed: RelationGuesses,
    memory: Memory,
    bar: _Bar,
    schema: Schema,
    moved: Mapping[str, str | None],
    at_once: bool,
) -> Iterator[Relation]:
    """`moved` gives, for an entity of the engine's, the one that is shown in its place."""
    shown = {entity.id: entity for entity in sentence.annotations.entities}
    moved = {**moved, **{id_: id_ for id_ in shown}}
    settled: set[frozenset[str]] = set()
    for found in (_beside(guessed, memory).relations(sentence, schema), guessed):
        for link, distribution, spurious in _candidates(found.relations, found):
            source, target = moved.get(link.source), moved.get(link.target)
            if source is None or target is None or frozenset((source, target)) in settled:
                continue
            ends = _chance(shown[source]) * _chance(shown[target]) if at_once else 1.0
            # Terms that recur together vouch for each other.
            chance = _chance(link) * (math.sqrt(ends) if link.author == COPY else ends)
            placed = replace(link, source=source, target=target, confidence=chance)
            wasted = None if spurious is None else 1 - (1 - spurious) * ends
            if link.author == COPY and _is_refused(distribution):
                settled.add(frozenset((source, target)))
            elif bar.passes(_Candidate(placed, distribution, wasted)):
                settled.add(frozenset((source, target)))
                yield placed


def _beside(found: EntityGuesses | RelationGuesses, memory: Memory) -> Memory:
    """A calibrated engine knows the older terms better than their tallies do."""
    return memory if found.spurious is None else memory.lately


def _is_refused(distribution: Distribution) -> bool:
    """What the user leaves unlabelled half the time is not suggested, whoever guesses it."""
    return distribution[None] > 0.5


def _reweighed(copy: Entity, distribution: Distribution, by: float) -> _Candidate[Entity]:
    weights = {label: p if label is None else p * by for label, p in distribution.items()}
    total = sum(weights.values())
    shares = {label: weight / total for label, weight in weights.items()}
    return _Candidate(replace(copy, confidence=shares[copy.label]), shares)


def _chance(guess: Entity | Relation) -> float:
    return guess.confidence or 0.0
