"""What an engine must do, and what it answers with."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, Self, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from annotator_widget.corpus.annotations import Entity, Relation, Span, Spans
from annotator_widget.corpus.documents import Sentence
from annotator_widget.corpus.schema import Schema

# The probability of each label. The key None is "nothing here"; the values sum to one.
Distribution = Mapping[str | None, float]
Vectors = NDArray[np.float32]


@dataclass(frozen=True, slots=True)
class EntityGuesses:
    """The entities that a model finds in one sentence, and a distribution for each.

    An entity's `confidence` is the chance that both its spans and its label are right. An engine
    that gives `spurious` is taken to be calibrated: only the latest terms are copied beside it.
    """

    entities: tuple[Entity, ...] = ()
    distributions: tuple[Distribution, ...] = ()
    # Entropy in bits, summed over the places where the model finds no entity.
    doubt: float = 0.0
    # Optional: for each entity, the chance that other bounds or another label would not mend it.
    spurious: tuple[float, ...] | None = None


@dataclass(frozen=True, slots=True)
class RelationGuesses:
    """The relations that a model finds between given entities, and a distribution for each.

    A relation's `confidence` is the chance that it is right, given that its entities are.
    """

    relations: tuple[Relation, ...] = ()
    distributions: tuple[Distribution, ...] = ()
    # Entropy in bits, summed over the pairs between which the model finds no relation.
    doubt: float = 0.0
    # Optional: for each relation, the chance that nothing links its entities in either direction.
    spurious: tuple[float, ...] | None = None


@runtime_checkable
class Engine(Protocol):
    """A learner. Before `learn`, and after one that saw no label, it finds nothing."""

    def learn(self, done: Sequence[Sentence], pool: Sequence[str], schema: Schema) -> None:
        """Fit to all the done sentences. `pool` is text to learn from without labels."""

    def entities(self, texts: Sequence[str]) -> list[EntityGuesses]:
        """Find entities. Their ids are unique within a sentence."""

    def relations(self, sentences: Sequence[Sentence]) -> list[RelationGuesses]:
        """Find relations between each sentence's entities, as the schema allows."""

    def vectors(self, texts: Sequence[str]) -> Vectors:
        """One row a text; the cosine of two rows is the similarity of their texts."""


@runtime_checkable
class SpanLabeller(Protocol):
    """An engine that can label a drawn span, even where it would have found nothing."""

    def entity_labels(self, text: str, spans: Spans) -> dict[str, float]:
        """The chance of each label, given that the spans are an entity."""


@runtime_checkable
class LinkLabeller(Protocol):
    """The same for a drawn arc."""

    def relation_labels(self, sentence: Sentence, source: str, target: str) -> dict[str, float]:
        """The chance of each label, given that the entities with these ids are linked."""


@runtime_checkable
class WordDoubter(Protocol):
    """An engine that can say where in a sentence it is unsure."""

    def word_doubts(self, text: str) -> list[tuple[Span, float]]:
        """For each token, the entropy in bits of which entity label it has, if any."""


@runtime_checkable
class StorableEngine(Engine, Protocol):
    """An engine that can be kept as files. They hold data only: no pickle."""

    def save(self, folder: Path) -> None: ...

    @classmethod
    def load(cls, folder: Path) -> Self: ...
