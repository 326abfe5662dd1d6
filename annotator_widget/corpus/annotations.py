"""Entities, relations and sets of them. Offsets are code points, end excluded."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, Literal

Span = tuple[int, int]
Spans = tuple[Span, ...]
# Sorted by name. An on/off attribute has the value True, and is absent when off.
Attributes = tuple[tuple[str, str | bool], ...]
Origin = Literal["drawn", "accepted", "edited", "imported", "suggested"]


@dataclass(frozen=True, slots=True)
class Entity:
    """A labelled stretch of text. `spans` are as `normalise_spans` gives them."""

    id: str
    label: str
    spans: Spans
    attributes: Attributes = ()
    origin: Origin = "imported"
    author: str = ""
    confidence: float | None = None
    note: str = ""

    @property
    def start(self) -> int:
        return self.spans[0][0]

    @property
    def end(self) -> int:
        return self.spans[-1][1]

    @property
    def claim(self) -> tuple[object, ...]:
        """What it says about the text, whoever made it."""
        return (self.label, self.spans, self.attributes)

    def text_in(self, text: str) -> str:
        return " ".join(text[start:end] for start, end in self.spans)

    def shifted(self, by: int) -> Entity:
        spans = tuple((start + by, end + by) for start, end in self.spans)
        credit = (self.origin, self.author, self.confidence)
        return Entity(self.id, self.label, spans, self.attributes, *credit, self.note)


@dataclass(frozen=True, slots=True)
class Relation:
    """A labelled link from one entity to another, by their ids."""

    id: str
    label: str
    source: str
    target: str
    origin: Origin = "imported"
    author: str = ""
    confidence: float | None = None
    note: str = ""

    @property
    def claim(self) -> tuple[object, ...]:
        """What it says about its entities, whoever made it."""
        return (self.label, self.source, self.target)


@dataclass(frozen=True, slots=True)
class Annotations:
    """The entities of a text and the relations between them."""

    entities: tuple[Entity, ...] = ()
    relations: tuple[Relation, ...] = ()

    def __len__(self) -> int:
        return len(self.entities) + len(self.relations)

    def __iter__(self) -> Iterator[Entity | Relation]:
        return chain(self.entities, self.relations)

    @classmethod
    def linked(cls, entities: Iterable[Entity], relations: Iterable[Relation]) -> Annotations:
        """The entities, with those of the relations that have both ends among them."""
        entities = tuple(entities)
        ids = {entity.id for entity in entities}
        return cls(entities, tuple(r for r in relations if r.source in ids and r.target in ids))

    @classmethod
    def joined(cls, parts: Iterable[Annotations]) -> Annotations:
        parts = list(parts)
        return cls(
            tuple(entity for part in parts for entity in part.entities),
            tuple(relation for part in parts for relation in part.relations),
        )

    def where(self, wanted: Callable[[Entity | Relation], bool]) -> Annotations:
        """The wanted annotations, less the relations of entities that are not."""
        gone = {entity.id for entity in self.entities if not wanted(entity)}
        return Annotations(
            tuple(entity for entity in self.entities if entity.id not in gone),
            tuple(r for r in self.relations if wanted(r) and gone.isdisjoint((r.source, r.target))),
        )

    def shifted(self, by: int) -> Annotations:
        return Annotations(tuple(entity.shifted(by) for entity in self.entities), self.relations)

    def credited(self, **credit: Any) -> Annotations:
        """The same annotations with another `origin`, `author`, `confidence` or `note`."""
        return Annotations(
            tuple(replace(entity, **credit) for entity in self.entities),
            tuple(replace(relation, **credit) for relation in self.relations),
        )

    def with_id_prefix(self, prefix: str) -> Annotations:
        """The same annotations under ids that can stand beside those of another sentence."""
        new = {entity.id: prefix + entity.id for entity in self.entities}
        return Annotations(
            tuple(replace(entity, id=new[entity.id]) for entity in self.entities),
            tuple(
                replace(
                    r,
                    id=prefix + r.id,
                    source=new.get(r.source, r.source),
                    target=new.get(r.target, r.target),
                )
                for r in self.relations
            ),
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "entities": [
                _fields(e) | {"spans": [list(s) for s in e.spans], "attributes": dict(e.attributes)}
                for e in self.entities
            ],
            "relations": [_fields(relation) for relation in self.relations],
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Annotations:
        def entity(spans: Any, attributes: Any, **rest: Any) -> Entity:
            spans = tuple((start, end) for start, end in spans)
            return Entity(spans=spans, attributes=tuple(sorted(attributes.items())), **rest)

        return cls(
            tuple(entity(**fields) for fields in data["entities"]),
            tuple(Relation(**fields) for fields in data["relations"]),
        )

    def by_range(self, ranges: Sequence[Span]) -> list[Annotations]:
        """The annotations within each of the ordered ranges, with offsets from its start.

        Entities that no range holds whole, and relations across ranges, are left out.
        """
        starts = [start for start, _ in ranges]
        entities: list[list[Entity]] = [[] for _ in ranges]
        relations: list[list[Relation]] = [[] for _ in ranges]
        home: dict[str, int] = {}
        for entity in self.entities:
            index = bisect_right(starts, entity.start) - 1
            if index >= 0 and entity.end <= ranges[index][1]:
                home[entity.id] = index
                entities[index].append(entity.shifted(-starts[index]))
        for relation in self.relations:
            if relation.source in home and home[relation.source] == home.get(relation.target):
                relations[home[relation.source]].append(relation)
        return [Annotations(tuple(e), tuple(r)) for e, r in zip(entities, relations, strict=True)]


def _fields(annotation: Entity | Relation) -> dict[str, Any]:
    return {name: getattr(annotation, name) for name in annotation.__slots__}


def normalise_spans(spans: Iterable[Span], text: str) -> Spans:
    """Sort fragments, and join those that overlap or have only white space between them."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and not text[joined[-1][1] : start].strip():
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return tuple(joined)
