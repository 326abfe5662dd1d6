"""What a set of annotations says about a text, whoever made it and whatever its ids."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from dataclasses import replace

from annotator_widget.corpus.annotations import Annotations, Entity, Relation
from annotator_widget.corpus.schema import Schema


def claims(annotations: Annotations, schema: Schema) -> dict[Hashable, Entity | Relation]:
    """Each annotation under a key that is equal in any version that says the same.

    A relation's ends go by their places, so it is the same relation if they are relabelled.
    """
    found: dict[Hashable, Entity | Relation] = {e.claim: e for e in annotations.entities}
    place = {entity.id: entity.spans for entity in annotations.entities}
    for link in annotations.relations:
        ends = (place[link.source], place[link.target])
        found[link.label, frozenset(ends) if schema.relation(link.label).symmetric else ends] = link
    return found


def with_ids_of(annotations: Annotations, known: Annotations, prefix: str) -> Annotations:
    """Each under the id of the known one that it stands for, or else under a prefixed id.

    Imported lines, and relations from other sentences, go on referring to the ids that stay.
    """
    free, id_of = {entity.id: entity for entity in known.entities}, {}
    tests: tuple[Callable[[Entity, Entity], bool], ...] = (
        lambda new, old: (new.label, new.spans) == (old.label, old.spans),
        lambda new, old: new.spans == old.spans,
        lambda new, old: new.label == old.label and new.start < old.end and old.start < new.end,
    )
    for test in tests:
        for new in annotations.entities:
            if new.id not in id_of and (
                old := next((o for o in free.values() if test(new, o)), None)
            ):
                id_of[new.id] = free.pop(old.id).id
    id_of = {entity.id: id_of.get(entity.id, prefix + entity.id) for entity in annotations.entities}
    links = {link.claim: link.id for link in known.relations}
    moved = (
        replace(r, source=id_of[r.source], target=id_of[r.target]) for r in annotations.relations
    )
    return Annotations(
        tuple(replace(entity, id=id_of[entity.id]) for entity in annotations.entities),
        tuple(replace(link, id=links.pop(link.claim, prefix + link.id)) for link in moved),
    )
