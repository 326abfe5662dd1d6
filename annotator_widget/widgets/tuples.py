"""Annotations as plain tuples, for users who have no project."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any

from annotator_widget.corpus.annotations import (
    Annotations,
    Entity,
    Relation,
    Span,
    Spans,
    normalise_spans,
)
from annotator_widget.corpus.errors import AnnotatorError

# (start, end, label), or ([(start, end), ...], label) for one in fragments.
EntityTuple = tuple[int, int, str] | tuple[Sequence[Span], str]
# (source, target, label). Each end is an entity's tuple, or its index.
RelationTuple = tuple[EntityTuple | int, EntityTuple | int, str]


def read_tuples(
    text: str, entities: Iterable[EntityTuple], relations: Iterable[RelationTuple] = ()
) -> Annotations:
    claims = [_claim(text, entity) for entity in entities]
    ids = {claim: f"T{index}" for index, claim in enumerate(dict.fromkeys(claims), 1)}

    def id_of(end: Any) -> str:
        if isinstance(end, Integral):
            claim = claims[int(end)] if 0 <= int(end) < len(claims) else None
        else:
            claim = _claim(text, end)
        if claim is None or claim not in ids:
            raise AnnotatorError(f"A relation names {end!r}, which is not one of the entities.")
        return ids[claim]

    def link(relation: Any) -> tuple[str, str, str]:
        match relation:
            case (source, target, str(label)):
                return label, id_of(source), id_of(target)
        raise AnnotatorError(f"A relation is (source, target, label), not {relation!r:.80}.")

    links = dict.fromkeys(map(link, relations))
    return Annotations(
        tuple(Entity(id_, label, spans) for (spans, label), id_ in ids.items()),
        tuple(Relation(f"R{index}", *claim) for index, claim in enumerate(links, 1)),
    )


def with_entities(annotations: Annotations, entities: Sequence[Entity]) -> Annotations:
    """These entities instead. Those that were there keep their attributes, notes and relations."""
    old = {entity_tuple(entity): entity for entity in annotations.entities}
    ids = {old[key].id: e.id for e in entities if (key := entity_tuple(e)) in old}
    return Annotations(
        tuple(replace(old.get(entity_tuple(e), e), id=e.id) for e in entities),
        tuple(
            replace(link, source=ids[link.source], target=ids[link.target])
            for link in annotations.relations
            if link.source in ids and link.target in ids
        ),
    )


def entity_tuple(entity: Entity) -> EntityTuple:
    if len(entity.spans) == 1:
        return entity.start, entity.end, entity.label
    return entity.spans, entity.label


def relation_tuples(annotations: Annotations) -> list[RelationTuple]:
    ends = {entity.id: entity_tuple(entity) for entity in annotations.entities}
    return [(ends[link.source], ends[link.target], link.label) for link in annotations.relations]


def _claim(text: str, entity: Any) -> tuple[Spans, str]:
    def span(given: Any) -> Span:
        match given:
            case (Integral() as start, Integral() as end):
                if not 0 <= int(start) < int(end) <= len(text):
                    raise AnnotatorError(
                        f"The entity {entity!r} is not within the text, which has {len(text)} "
                        "characters."
                    )
                return int(start), int(end)
        raise AnnotatorError(f"An entity is (start, end, label), not {entity!r:.80}.")

    match entity:
        case (start, end, str(label)):
            return (span((start, end)),), label
        case ([_, *_] as fragments, str(label)):
            return normalise_spans(map(span, fragments), text), label
    raise AnnotatorError(f"An entity is (start, end, label), not {entity!r:.80}.")
