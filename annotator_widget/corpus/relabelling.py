"""Renaming and removing labels, in a schema and in annotations."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, Literal, get_args

from annotator_widget.corpus.annotations import Annotations, Attributes
from annotator_widget.corpus.errors import AnnotatorError, require_choice
from annotator_widget.corpus.schema import Label, Schema

Kind = Literal["entity", "relation", "attribute"]
KINDS: tuple[Kind, ...] = get_args(Kind)
# For each kind, what became of former names: the next name, or None if it was deleted.
Successors = Mapping[str, Mapping[str, str | None]]


def labels_of(schema: Schema, kind: Kind) -> dict[str, Any]:
    of_kind: dict[Kind, tuple[Label, ...]] = {
        "entity": schema.entities,
        "relation": schema.relations,
        "attribute": schema.attributes,
    }
    return {label.name: label for label in of_kind[kind]}


def with_labels(schema: Schema, **replaced: Iterable[Any]) -> Schema:
    """The schema with other labels of the kinds that are given."""
    parts = {kind: replaced.get(kind, labels_of(schema, kind).values()) for kind in KINDS}
    return Schema(parts["entity"], parts["relation"], attributes=parts["attribute"])


def kind_of(schema: Schema, name: str, kind: Kind | None) -> Kind:
    """The kind of a label that must be in the schema."""
    if kind is not None:
        require_choice("kind", kind, KINDS)
    kinds = [kind] if kind else KINDS
    require_choice("label", name, [known for one in kinds for known in labels_of(schema, one)])
    first, *others = (one for one in kinds if name in labels_of(schema, one))
    if others:
        raise AnnotatorError(f"{name!r} is of two kinds. Pass kind={first!r} or {others[0]!r}.")
    return first


def relabelled_schema(schema: Schema, kind: Kind, old: str, new: str | None) -> Schema:
    """`old` renamed to `new`, merged into it if that exists, or removed if it is None."""
    labels = labels_of(schema, kind)
    if new in labels:
        labels[new] = _widened(labels[new], labels.pop(old), kind)
    elif new is None:
        del labels[old]
    else:
        labels[old] = replace(labels[old], name=new, alias=None)
    if kind != "entity":
        return with_labels(schema, **{kind: labels.values()})

    def ends(names: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple(new if name == old else name for name in names if new or name != old)

    relations = (
        replace(r, pairs=tuple(dict.fromkeys(p for p in map(ends, r.pairs) if len(p) == 2)))
        for r in schema.relations
    )
    attributes = (
        replace(a, labels=tuple(dict.fromkeys(ends(a.labels)))) for a in schema.attributes
    )
    return Schema(labels.values(), relations, attributes=attributes)


def _widened(kept: Any, gone: Any, kind: Kind) -> Any:
    def either(part: str) -> tuple[Any, ...]:
        """An empty limit allows anything."""
        first, second = getattr(kept, part), getattr(gone, part)
        return tuple(dict.fromkeys(first + second)) if first and second else ()

    if kind == "relation":
        return replace(kept, pairs=either("pairs"))
    if kind == "entity":
        return kept
    if bool(kept.values) != bool(gone.values):
        raise AnnotatorError("An on/off attribute cannot be merged with one that has values.")
    return replace(kept, values=either("values"), labels=either("labels"))


def restored_schema(now: Schema, before: Schema, after: Schema) -> Schema:
    """`now`, with the change from `before` to `after` taken back and later changes kept."""
    parts: dict[str, Any] = {}
    for kind in KINDS:
        current, old, new = (labels_of(schema, kind) for schema in (now, before, after))
        back = {
            name: current.get(name) if label == new.get(name) else label
            for name, label in old.items()
        }
        parts[kind] = [*filter(None, back.values()), *current.values()]
    return with_labels(now, **parts)


def renamed_attributes(attributes: Attributes, name_now: Callable[[str], str | None]) -> Attributes:
    """Where two become one, the value of the one that keeps its name stands."""
    moved = {new: value for name, value in attributes if (new := name_now(name))}
    return tuple(sorted((moved | {n: v for n, v in attributes if name_now(n) == n}).items()))


def up_to_date(annotations: Annotations, schema: Schema, successors: Successors) -> Annotations:
    """Suggestions that were made before labels were renamed or deleted, as they stand now."""
    if not successors or not annotations:
        return annotations

    def namer(kind: Kind) -> Callable[[str], str | None]:
        known, after = labels_of(schema, kind), successors.get(kind, {})

        def name_now(name: str | None) -> str | None:
            for _ in after:
                name = after.get(name, name) if name and name not in known else name
            return name

        return name_now

    entity, relation, attribute = map(namer, KINDS)
    return Annotations.linked(
        (
            replace(e, label=label, attributes=renamed_attributes(e.attributes, attribute))
            for e in annotations.entities
            if (label := entity(e.label))
        ),
        (replace(r, label=label) for r in annotations.relations if (label := relation(r.label))),
    )
