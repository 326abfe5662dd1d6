"""Matching predicted annotations to gold ones, one to one."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Generic, Literal, NamedTuple, TypeVar

from annotator_widget.corpus.annotations import Annotations, Entity, Relation
from annotator_widget.corpus.schema import Schema

# "incorrect" is the right place with another label; "partial" is the right label on an overlap.
Outcome = Literal["correct", "partial", "incorrect", "spurious", "missing"]
A = TypeVar("A", Entity, Relation)


class Match(NamedTuple, Generic[A]):
    outcome: Outcome
    # None if the prediction is spurious.
    gold: A | None
    # None if the gold annotation is missing.
    predicted: A | None


def match_entities(
    gold: Iterable[Entity], predicted: Iterable[Entity], *, overlaps: bool
) -> list[Match[Entity]]:
    """Match by spans and label, then by spans, then, with `overlaps`, by overlap and label.

    Where there is a choice, the entity that starts first wins, and then the one given first.
    """
    pairing = _Pairing(sorted(gold, key=_start), sorted(predicted, key=_start))
    pairing.pair_equal("correct", lambda entity: (entity.spans, entity.label))
    pairing.pair_equal("incorrect", lambda entity: entity.spans)
    if overlaps:
        _pair_overlapping(pairing)
    return pairing.finished()


def match_relations(
    gold: Iterable[Relation],
    predicted: Iterable[Relation],
    entities: Iterable[Match[Entity]],
    schema: Schema,
    *,
    stand_ins: Mapping[str, str] | None = None,
) -> list[Match[Relation]]:
    """Match relations whose ends are paired in `entities`.

    Gold entities that `stand_ins` maps to the same id may replace each other.
    """
    gold_id = {m.predicted.id: m.gold.id for m in entities if m.gold and m.predicted}
    anchored: list[Relation] = []
    adrift: list[Relation] = []
    for relation in predicted:
        is_anchored = relation.source in gold_id and relation.target in gold_id
        (anchored if is_anchored else adrift).append(relation)
    pairing = _Pairing(list(gold), anchored)
    for same in ({}, stand_ins) if stand_ins else ({},):
        as_gold = {own: same.get(id_, id_) for own, id_ in gold_id.items()}
        pairing.pair_equal("correct", partial(_link, schema, same), partial(_link, schema, as_gold))
    pairing.pair_equal(
        "incorrect",
        lambda r: frozenset((r.source, r.target)),
        lambda r: frozenset((gold_id[r.source], gold_id[r.target])),
    )
    pairing.predicted += adrift
    return pairing.finished()


def without_repeats(annotations: Annotations, schema: Schema) -> Annotations:
    """Each entity and relation once. An entity takes over the relations of its repeats."""
    first: dict[Hashable, Entity] = {}
    kept = {e.id: first.setdefault((e.spans, e.label), e).id for e in annotations.entities}
    links = annotations.relations
    if len(first) < len(annotations.entities):
        links = tuple(replace(r, source=kept[r.source], target=kept[r.target]) for r in links)
    return Annotations(tuple(first.values()), distinct_relations(links, schema))


def distinct_relations(relations: Iterable[Relation], schema: Schema) -> tuple[Relation, ...]:
    return tuple({_link(schema, {}, relation): relation for relation in relations}.values())


def _link(schema: Schema, ids: Mapping[str, str], relation: Relation) -> Hashable:
    ends = [ids.get(end, end) for end in (relation.source, relation.target)]
    return relation.label, *(sorted(ends) if schema.relation(relation.label).symmetric else ends)


class _Pairing(Generic[A]):
    """The matches so far, and what is left on each side."""

    def __init__(self, gold: list[A], predicted: list[A]) -> None:
        self.gold: list[A] = gold
        self.predicted: list[A] = predicted
        self.matches: list[Match[A]] = []

    def pair_equal(
        self,
        outcome: Outcome,
        key: Callable[[A], Hashable],
        predicted_key: Callable[[A], Hashable] | None = None,
    ) -> None:
        waiting: defaultdict[Hashable, deque[int]] = defaultdict(deque)
        for index, item in enumerate(self.gold):
            waiting[key(item)].append(index)
        gold, unpaired = dict(enumerate(self.gold)), []
        for item in self.predicted:
            if equal := waiting.get((predicted_key or key)(item)):
                self.matches.append(Match(outcome, gold.pop(equal.popleft()), item))
            else:
                unpaired.append(item)
        self.gold, self.predicted = list(gold.values()), unpaired

    def finished(self) -> list[Match[A]]:
        spurious: list[Match[A]] = [Match("spurious", None, item) for item in self.predicted]
        missing: list[Match[A]] = [Match("missing", item, None) for item in self.gold]
        return self.matches + spurious + missing


def _pair_overlapping(pairing: _Pairing[Entity]) -> None:
    """One sweep from left to right, so that a long document costs no more than its sentences."""
    ahead = deque(pairing.gold)
    near: list[Entity] = []
    passed: list[Entity] = []
    unpaired: list[Entity] = []
    for entity in pairing.predicted:
        while ahead and ahead[0].start < entity.end:
            near.append(ahead.popleft())
        passed += [other for other in near if other.end <= entity.start]
        near = [other for other in near if other.end > entity.start]
        partner = next((o for o in near if o.label == entity.label and _overlap(o, entity)), None)
        if partner is None:
            unpaired.append(entity)
        else:
            near.remove(partner)
            pairing.matches.append(Match("partial", partner, entity))
    pairing.gold, pairing.predicted = [*passed, *near, *ahead], unpaired


def _overlap(first: Entity, second: Entity) -> bool:
    return any(a < d and c < b for a, b in first.spans for c, d in second.spans)


def _start(entity: Entity) -> int:
    return entity.start
