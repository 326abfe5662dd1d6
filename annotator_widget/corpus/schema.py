"""The labels of a corpus, and what may be linked to what."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import Any, TypeVar

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.errors import AnnotatorError

LONGEST_NAME = 200
# One label, several, or None for any.
Labels = str | Sequence[str] | None


@dataclass(frozen=True)
class Label:
    name: str
    # What stands for the name in brat files, when that is fixed by an import.
    alias: str | None = None
    description: str | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        name = self.name
        if not isinstance(name, str) or not name.strip() or name.splitlines() != [name]:
            raise AnnotatorError(f"A label must be one line of text, not {name!r}.")
        if len(name) > LONGEST_NAME:
            raise AnnotatorError(f"The label {name[:30]!r}… is over {LONGEST_NAME} characters.")


@dataclass(frozen=True)
class EntityLabel(Label):
    color: str | None = None
    # The argument list of a brat event type; the entity is the event's trigger.
    event_roles: str | None = None


@dataclass(frozen=True)
class RelationLabel(Label):
    # Allowed (source label, target label); None in a pair is any label. No pairs: any two.
    pairs: tuple[tuple[str | None, str | None], ...] = ()
    symmetric: bool = False
    transitive: bool = False
    color: str | None = None

    def allows(self, source: str, target: str) -> bool:
        orders = [(source, target), (target, source)] if self.symmetric else [(source, target)]
        return not self.pairs or any(
            left in (None, first) and right in (None, second)
            for left, right in self.pairs
            for first, second in orders
        )


@dataclass(frozen=True)
class AttributeLabel(Label):
    # No values: on or off. No labels: on any entity.
    values: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()


L = TypeVar("L", bound=Label)


@dataclass(frozen=True, init=False)
class Schema:
    """Entity labels, relation labels and attributes.

    >>> Schema(
    ...     entities={"Drug": "#4a90d9", "Condition": None},  # or a list of names
    ...     relations={"treats": ("Drug", "Condition"), "interacts": ("Drug", "Drug")},
    ...     symmetric=["interacts"],
    ...     attributes={"Negated": None, "Severity": ["mild", "severe"]},
    ... )
    """

    entities: tuple[EntityLabel, ...]
    relations: tuple[RelationLabel, ...]
    attributes: tuple[AttributeLabel, ...]

    def __init__(
        self,
        entities: Iterable[str | EntityLabel] | Mapping[str, str | None] = (),
        relations: Iterable[str | RelationLabel] | Mapping[str, tuple[Labels, Labels] | None] = (),
        *,
        symmetric: Iterable[str] = (),
        attributes: Iterable[str | AttributeLabel] | Mapping[str, Labels] = (),
    ) -> None:
        entity_labels = [
            label if isinstance(label, EntityLabel) else EntityLabel(label, color=color)
            for label, color in _entries(entities)
        ]
        undirected = {name for name, _ in _entries(symmetric)}
        relation_labels = [
            label
            if isinstance(label, RelationLabel)
            else RelationLabel(label, pairs=_pairs(label, ends), symmetric=label in undirected)
            for label, ends in _entries(relations)
        ]
        attribute_labels = [
            label
            if isinstance(label, AttributeLabel)
            else AttributeLabel(
                label, values=tuple(str(name) for name, _ in _entries(values or ()))
            )
            for label, values in _entries(attributes)
        ]
        if unknown := undirected - {label.name for label in relation_labels}:
            raise AnnotatorError(f"symmetric names {min(unknown)!r}, which is not in relations.")
        ends = (end for label in relation_labels for pair in label.pairs for end in pair if end)
        entity_labels += map(EntityLabel, ends)
        object.__setattr__(self, "entities", _first_of_each_name(entity_labels))
        object.__setattr__(self, "relations", _first_of_each_name(relation_labels))
        object.__setattr__(self, "attributes", _first_of_each_name(attribute_labels))

    @cached_property
    def _relations_by_name(self) -> dict[str, RelationLabel]:
        return {label.name: label for label in self.relations}

    def relation(self, name: str) -> RelationLabel:
        """The relation of that name; one that is not listed is directed and unrestricted."""
        return self._relations_by_name.get(name) or RelationLabel(name)

    def merged(self, other: Schema) -> Schema:
        """This schema, followed by the labels that only `other` has."""
        return Schema(
            self.entities + other.entities,
            self.relations + other.relations,
            attributes=self.attributes + other.attributes,
        )

    def updated(self, newer: Schema, in_use: Collection[str]) -> Schema:
        """`newer`, followed by the labels in use that it lacks. What only an import knows stays."""

        def carried(labels: tuple[L, ...], earlier: tuple[L, ...]) -> list[L]:
            known = {label.name: vars(label) for label in earlier}
            return [
                replace(
                    label,
                    **{
                        part: known[label.name][part]
                        for part, value in vars(label).items()
                        if value is None and label.name in known
                    },
                )
                for label in labels
            ]

        return Schema(
            carried(newer.entities, self.entities),
            carried(newer.relations, self.relations),
            attributes=carried(newer.attributes, self.attributes),
        ).merged(
            Schema(
                (e for e in self.entities if e.name in in_use),
                (r for r in self.relations if r.name in in_use),
                attributes=(a for a in self.attributes if a.name in in_use),
            )
        )

    def covering(self, used: Iterable[Annotations]) -> Schema:
        """This schema, widened to allow every label, pairing and attribute that is in use."""
        entity_names: dict[str, None] = {}
        pairings: dict[tuple[str, str, str], None] = {}
        settings: dict[tuple[str, str | bool, str], None] = {}
        for annotations in used:
            label_of = {entity.id: entity.label for entity in annotations.entities}
            entity_names.update(dict.fromkeys(label_of.values()))
            for link in annotations.relations:
                pairings[link.label, label_of[link.source], label_of[link.target]] = None
            for entity in annotations.entities:
                for name, value in entity.attributes:
                    settings[name, value, entity.label] = None

        relations = dict(self._relations_by_name)
        for name, source, target in pairings:
            relation = relations.setdefault(name, RelationLabel(name))
            if not relation.allows(source, target):
                relations[name] = replace(relation, pairs=(*relation.pairs, (source, target)))
        attributes = {label.name: label for label in self.attributes}
        for name, value, label in settings:
            attribute = attributes.get(name) or AttributeLabel(name)
            if isinstance(value, str) and value not in attribute.values:
                attribute = replace(attribute, values=(*attribute.values, value))
            if attribute.labels and label not in attribute.labels:
                attribute = replace(attribute, labels=(*attribute.labels, label))
            attributes[name] = attribute
        return Schema(
            (*self.entities, *entity_names), relations.values(), attributes=attributes.values()
        )

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Schema:
        def frozen(value: Any) -> Any:
            return tuple(map(frozen, value)) if isinstance(value, list | tuple) else value

        def labels(kind: type[L], key: str) -> list[L]:
            return [kind(**{k: frozen(v) for k, v in item.items()}) for item in data.get(key, ())]

        return cls(
            labels(EntityLabel, "entities"),
            labels(RelationLabel, "relations"),
            attributes=labels(AttributeLabel, "attributes"),
        )


def _entries(labels: Iterable[Any]) -> list[tuple[Any, Any]]:
    if isinstance(labels, Mapping):
        return list(labels.items())
    return [(labels, None)] if isinstance(labels, str) else [(label, None) for label in labels]


def _pairs(name: str, ends: Any) -> tuple[tuple[str | None, str | None], ...]:
    if ends is None:
        return ()
    if isinstance(ends, str) or len(ends) != 2:
        raise AnnotatorError(f"The relation {name!r} needs (source labels, target labels).")
    sources, targets = ([end] if end is None or isinstance(end, str) else end for end in ends)
    return tuple(product(sources, targets))


def _first_of_each_name(labels: Iterable[L]) -> tuple[L, ...]:
    by_name: dict[str, L] = {}
    for label in labels:
        by_name.setdefault(label.name, label)
    return tuple(by_name.values())
