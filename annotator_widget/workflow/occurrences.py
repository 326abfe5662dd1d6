"""Finding a term, or a pair of terms, in one sentence, and labelling it there."""

from __future__ import annotations

import uuid
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain

from annotator_widget.corpus.annotations import Annotations, Attributes, Entity, Relation, Span
from annotator_widget.corpus.documents import Status
from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.corpus.schema import Schema
from annotator_widget.learning.terms import TermFinder, term_of, within
from annotator_widget.store.sentences import StoredSentence


@dataclass(frozen=True)
class Pattern:
    """A term and its label; with `relation`, a link from it to another term."""

    text: str
    label: str
    attributes: Attributes = ()
    relation: str | None = None
    target_text: str | None = None
    target_label: str | None = None

    def __post_init__(self) -> None:
        if any((self.relation, self.target_text, self.target_label)) and not all(
            (self.relation, self.target_text, self.target_label)
        ):
            raise AnnotatorError("A pair needs a relation, and the other term with its label.")
        if not all(isinstance(text, str) and text.strip() for text, _ in self.ends):
            raise AnnotatorError("Give the term as a text of one word or more.")

    @property
    def ends(self) -> list[tuple[str, str]]:
        target = (self.target_text or "", self.target_label or "")
        return [(self.text, self.label), *([target] if self.relation else [])]


@dataclass(frozen=True)
class Occurrence:
    key: str
    sentence: int
    document: str
    status: Status
    text: str
    # The term; or the source and the target.
    spans: tuple[Span, ...]
    # The label that it has now, and would lose.
    replaces: str | None


def occurrences_in(sentence: StoredSentence, pattern: Pattern, schema: Schema) -> list[Occurrence]:
    if sentence.disputed:
        return []
    annotations = sentence.annotations
    places = [_places(sentence, text, label) for text, label in pattern.ends]
    found: list[tuple[tuple[Span, ...], str | None]] = []
    if pattern.relation is None:
        for span in places[0]:
            there = _entity_at(annotations, span, pattern.label)
            if there is None or there.label != pattern.label:
                found.append(((span,), there.label if there else None))
    else:
        kind = schema.relation(pattern.relation)
        for spans in _nearest_pairs(*places):
            ends = [
                _entity_at(annotations, s, e[1]) for s, e in zip(spans, pattern.ends, strict=True)
            ]
            ids = [end and end.id for end in ends]
            others = [
                e.label
                for e, (_, own) in zip(ends, pattern.ends, strict=True)
                if e and e.label != own
            ]
            links = [r for r in annotations.relations if {r.source, r.target} == {*ids}]
            if not any(
                r.label == kind.name and (kind.symmetric or r.source == ids[0]) for r in links
            ):
                found.append((spans, next(iter([*(r.label for r in links), *others]), None)))
    about = (sentence.id, sentence.document, sentence.status, sentence.text)
    return [
        Occurrence(":".join(map(str, (sentence.id, *chain(*spans)))), *about, spans, replaces)
        for spans, replaces in found
    ]


def _places(sentence: StoredSentence, text: str, label: str) -> list[Span]:
    """Whole-word occurrences, but for those in or across an entity that is not just the term."""
    spans = (span for span, _ in TermFinder({term_of(text)}).occurrences(sentence.text))

    def is_free(span: Span) -> bool:
        return all(
            own == span
            or own[1] <= span[0]
            or span[1] <= own[0]
            or (within(own, span) and e.label != label)
            for e in sentence.annotations.entities
            for own in e.spans
        )

    annotations = sentence.annotations
    return [span for span in spans if _entity_at(annotations, span, label) or is_free(span)]


def _nearest_pairs(sources: list[Span], targets: list[Span]) -> Iterator[tuple[Span, Span]]:
    taken: set[Span] = set()
    pairs = ((a, b) for a in sources for b in targets if a != b)
    for pair in sorted(pairs, key=lambda pair: abs(pair[0][0] - pair[1][0])):
        if taken.isdisjoint(pair):
            taken.update(pair)
            yield pair


def _entity_at(annotations: Annotations, span: Span, label: str) -> Entity | None:
    there = (entity for entity in annotations.entities if entity.spans == (span,))
    return min(there, key=lambda entity: entity.label != label, default=None)


def labelled(
    annotations: Annotations, pattern: Pattern, spans: tuple[Span, ...], annotator: str
) -> Annotations:
    entities = {entity.id: entity for entity in annotations.entities}
    ends = []
    for span, (_, label), attributes in zip(
        spans, pattern.ends, (pattern.attributes, ()), strict=False
    ):
        entity = _entity_at(annotations, span, label)
        if entity is None:
            entity = Entity(_new_id(), label, (span,), attributes, "accepted", annotator)
        elif entity.label != label:
            entity = replace(
                entity, label=label, origin="edited", author=annotator, confidence=None
            )
        entities[entity.id] = entity
        ends.append(entity.id)
    links = annotations.relations
    if pattern.relation:
        new = Relation(_new_id(), pattern.relation, ends[0], ends[1], "accepted", annotator)
        links = (*(r for r in links if {r.source, r.target} != {*ends}), new)
    return Annotations(tuple(entities.values()), links)


def _new_id() -> str:
    return f"n{uuid.uuid4().hex[:16]}"
