"""Putting suggestions from several sources together, and beside the user's own annotations."""

from __future__ import annotations

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from annotator_widget.corpus.annotations import Annotations, Entity, Relation
from annotator_widget.corpus.schema import Schema

A = TypeVar("A", Entity, Relation)


def likely(found: Annotations, least: float) -> Annotations:
    return found.where(lambda one: one.confidence is None or one.confidence >= least)


def blended(sources: Sequence[Annotations], schema: Schema) -> Annotations:
    """Where the sources' entities overlap, or they link the same two, the surest stands."""
    if len(sources) == 1:
        return sources[0]
    parts = [own.with_id_prefix(f"{number}-") for number, own in enumerate(sources)]
    source_of = {one.id: number for number, own in enumerate(parts) for one in own}
    every = Annotations.joined(parts)
    entities: list[Entity] = []
    for entity in sorted(every.entities, key=lambda e: (-(e.confidence or 0), e.start - e.end)):
        rivals = (e for e in entities if source_of[e.id] != source_of[entity.id])
        if not any(_overlap(entity, rival) for rival in rivals):
            entities.append(entity)
    kept = {(entity.spans, entity.label): entity.id for entity in entities}
    id_of = {e.id: kept[e.spans, e.label] for e in every.entities if (e.spans, e.label) in kept}
    label_of = {entity.id: entity.label for entity in entities}
    links: dict[frozenset[str], Relation] = {}
    for link in sorted(_moved(every.relations, id_of), key=lambda r: -(r.confidence or 0)):
        if schema.relation(link.label).allows(label_of[link.source], label_of[link.target]):
            links.setdefault(frozenset((link.source, link.target)), link)
    return Annotations(tuple(sorted(entities, key=lambda e: e.spans)), tuple(links.values()))


def named(sentence_id: int, one: A, model: str) -> A:
    """As a suggestion, under an id that follows from its content."""
    id_ = f"s{sentence_id}-{zlib.crc32(repr(one.claim).encode()):x}"
    return replace(one, id=id_, origin="suggested", author=one.author or model)


def beside(sentence_id: int, own: Annotations, found: Annotations, model: str) -> Annotations:
    """What `found` adds to a sentence's own annotations. Its relations may join those."""
    taken = {one.id for one in own}
    id_of: dict[str, str] = {}
    same = {(entity.spans, entity.label): entity.id for entity in own.entities}
    entities = []
    for entity in found.entities:
        new = named(sentence_id, entity, model)
        if (new.spans, new.label) in same:
            id_of[entity.id] = same[new.spans, new.label]
        elif new.id not in taken and not any(_overlap(new, other) for other in own.entities):
            id_of[entity.id] = new.id
            entities.append(new)
    linked = {frozenset((link.source, link.target)) for link in own.relations}
    relations = [named(sentence_id, link, model) for link in _moved(found.relations, id_of)]
    fresh = (r for r in relations if {r.source, r.target} not in linked and r.id not in taken)
    # Imported sentences can say the same thing twice.
    return Annotations(
        tuple({e.id: e for e in entities}.values()), tuple({r.id: r for r in fresh}.values())
    )


def _moved(links: Sequence[Relation], id_of: Mapping[str, str]) -> list[Relation]:
    return [
        replace(link, source=id_of[link.source], target=id_of[link.target])
        for link in links
        if link.source in id_of and link.target in id_of
    ]


def _overlap(first: Entity, second: Entity) -> bool:
    return first.start < second.end and second.start < first.end
