"""Several versions of one sentence as what they share, and the points on which they differ."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Mapping
from dataclasses import dataclass, replace

from annotator_widget.corpus.annotations import Annotations, Entity, Relation
from annotator_widget.corpus.matching import without_repeats
from annotator_widget.corpus.schema import Schema

# For each point that is decided, by its index, the annotators whose side is taken.
Choices = Mapping[int, Collection[str]]


@dataclass(frozen=True)
class Point:
    """Entities that overlap, or the relations of one pair: the ids of each annotator's."""

    sides: dict[str, tuple[str, ...]]

    @property
    def ids(self) -> set[str]:
        return {id_ for side in self.sides.values() for id_ in side}


class Comparison:
    """Two who differ only on an entity's bounds or label still agree on its relations."""

    def __init__(self, versions: Mapping[str, Annotations], schema: Schema) -> None:
        self.names = list(versions)
        self._schema = schema
        versions = {name: without_repeats(own, schema) for name, own in versions.items()}
        # Each annotation once, under an id of its own, and who has it.
        self._all: dict[str, Entity | Relation] = {}
        self.holders: dict[str, list[str]] = defaultdict(list)
        self._ids: dict[Hashable, str] = {}
        id_of = {
            (name, entity.id): self._enter(entity.claim, entity, name)
            for name, own in versions.items()
            for entity in own.entities
        }
        groups = list(self._overlapping())
        # Entities that are alternatives to each other have the same anchor.
        self._anchor = {id_: id_ for id_ in self._all}
        for group in groups:
            if all(len(side) <= 1 for side in self._point(group).sides.values()):
                self._anchor |= dict.fromkeys(group, group[0])
        pairs: dict[Hashable, list[str]] = defaultdict(list)
        for name, own in versions.items():
            for link in own.relations:
                source, target = id_of[name, link.source], id_of[name, link.target]
                ends = (self._anchor[source], self._anchor[target])
                key = (
                    link.label,
                    frozenset(ends) if schema.relation(link.label).symmetric else ends,
                )
                id_ = self._enter(key, replace(link, source=source, target=target), name)
                pairs[frozenset(ends)].append(id_)
        links = ([i for i in dict.fromkeys(ids) if not self.is_agreed(i)] for ids in pairs.values())
        self.points = [self._point(ids) for ids in (*groups, *links) if ids]

    def is_agreed(self, id_: str) -> bool:
        return len(self.holders[id_]) == len(self.names)

    def get(self, id_: str) -> Entity | Relation:
        return self._all[id_]

    def standing(self, choices: Choices) -> Annotations:
        """What is agreed, chosen or still open. A relation moves to the entity that stands."""
        gone = {
            id_
            for index, names in choices.items()
            for id_ in self.points[index].ids
            if not any(name in names for name in self.holders[id_])
        }
        left = [one for id_, one in self._all.items() if id_ not in gone]
        entities = [one for one in left if isinstance(one, Entity)]
        heirs = {self._anchor[entity.id]: entity.id for entity in entities}

        def end(id_: str) -> str:
            return heirs.get(self._anchor[id_], id_) if id_ in gone else id_

        links = (r for r in left if isinstance(r, Relation))
        moved = (replace(r, source=end(r.source), target=end(r.target)) for r in links)
        return Annotations.linked(sorted(entities, key=lambda entity: entity.spans), moved)

    def open_points(self, choices: Choices) -> list[int]:
        """Those still to decide. One on relations lapses when their entities are turned down."""
        there = {one.id for one in self.standing(choices)}
        return [i for i, point in enumerate(self.points) if i not in choices and point.ids & there]

    def _enter(self, key: Hashable, one: Entity | Relation, name: str) -> str:
        id_ = self._ids.setdefault(key, f"c{len(self._ids)}")
        first = self._all.setdefault(id_, replace(one, id=id_))
        if one.note and one.note not in first.note:
            self._all[id_] = replace(first, note=f"{first.note}\n{one.note}".strip())
        if name not in self.holders[id_]:
            self.holders[id_].append(name)
        return id_

    def _overlapping(self) -> Iterator[list[str]]:
        entities = (one for one in self._all.values() if isinstance(one, Entity))
        group: list[Entity] = []
        for entity in sorted(
            (e for e in entities if not self.is_agreed(e.id)), key=lambda e: e.spans
        ):
            if group and entity.start >= max(other.end for other in group):
                yield [other.id for other in group]
                group = []
            group.append(entity)
        if group:
            yield [other.id for other in group]

    def _point(self, ids: list[str]) -> Point:
        return Point({n: tuple(i for i in ids if n in self.holders[i]) for n in self.names})
