"""What a model that never saw a sentence thinks of its annotations."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.documents import NO_ANNOTATIONS, Sentence
from annotator_widget.corpus.schema import Schema
from annotator_widget.engines.protocol import (
    Distribution,
    Engine,
    EntityGuesses,
    RelationGuesses,
    SpanLabeller,
)
from annotator_widget.store.documents import fingerprint

FOLDS = 4


@dataclass(frozen=True)
class Opinion:
    # The entities that it finds, and its relations between the annotator's entities.
    found: Annotations = NO_ANNOTATIONS
    # By an annotation's id, the chance of each label there, where the model can tell.
    labels: Mapping[str, Mapping[str, float]] = field(default_factory=dict)

    def brought_up_to(self, was: Sentence, now: Sentence, schema: Schema) -> Opinion:
        """Less what concerns a label or an annotation that has changed since."""
        known = {label.name for label in (*schema.entities, *schema.relations)}
        spans = {entity.id: entity.spans for entity in was.annotations.entities}
        ends = {link.id: {link.source, link.target} for link in was.annotations.relations}
        entities = [e for e in now.annotations.entities if spans.get(e.id) == e.spans]
        kept = {entity.id for entity in entities}
        kept |= {r.id for r in now.annotations.relations if ends.get(r.id) == {r.source, r.target}}
        links = Annotations.linked(entities, self.found.relations).relations
        found = Annotations(
            tuple(entity for entity in self.found.entities if entity.label in known),
            tuple(link for link in links if link.label in known),
        )
        labels = {i: own for i, own in self.labels.items() if i in kept and own.keys() <= known}
        return Opinion(found, labels)


def fold_of(sentence: Sentence) -> int:
    """Identical texts share a fold, and a sentence stays in its own as the project grows."""
    return fingerprint(sentence.text) % FOLDS


def opinions(engine: Engine, sentences: Sequence[Sentence]) -> list[Opinion]:
    given = [Sentence(s.text, Annotations(s.annotations.entities)) for s in sentences]
    found = (engine.entities([s.text for s in given]), engine.relations(given))
    return [
        Opinion(
            Annotations(entities.entities, links.relations),
            {id_: _shares(own) for id_, own in _labels(engine, sentence, entities, links) if own},
        )
        for sentence, entities, links in zip(sentences, *found, strict=True)
    ]


def _labels(
    engine: Engine, sentence: Sentence, entities: EntityGuesses, links: RelationGuesses
) -> Iterator[tuple[str, Distribution | Mapping[str, float] | None]]:
    at = {e.spans: own for e, own in zip(entities.entities, entities.distributions, strict=True)}
    pairs = (frozenset((link.source, link.target)) for link in links.relations)
    between = dict(zip(pairs, links.distributions, strict=True))
    for entity in sentence.annotations.entities:
        if entity.spans not in at and isinstance(engine, SpanLabeller):
            yield entity.id, engine.entity_labels(sentence.text, entity.spans)
        else:
            yield entity.id, at.get(entity.spans)
    for link in sentence.annotations.relations:
        yield link.id, between.get(frozenset((link.source, link.target)))


def _shares(chances: Distribution | Mapping[str, float]) -> dict[str, float]:
    labelled = {label: chance for label, chance in chances.items() if label is not None}
    total = sum(labelled.values()) or 1
    return {label: chance / total for label, chance in labelled.items()}
