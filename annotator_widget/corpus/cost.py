"""The work of turning suggestions into the right annotations (Cañizares-Díaz et al., 2021)."""

from __future__ import annotations

import math
from dataclasses import dataclass, fields
from numbers import Real

from annotator_widget.corpus.annotations import Annotations, Entity, Relation
from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.corpus.matching import (
    Match,
    Outcome,
    match_entities,
    match_relations,
    without_repeats,
)
from annotator_widget.corpus.schema import Schema


@dataclass(frozen=True)
class Costs:
    """The time that each kind of suggestion takes, in units of drawing one annotation."""

    missing: float = 1
    spurious: float = 2
    correct: float = 0.25
    # Other bounds or another label; for a relation, another label or direction.
    partial: float = 0.5

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
                raise AnnotatorError(
                    f"The cost {field.name} must be a number from 0 up, not {value!r}."
                )

    def of(self, outcome: Outcome) -> float:
        return float(self.partial if outcome == "incorrect" else getattr(self, outcome))


PAPER_COSTS = Costs()


def corrections(
    gold: Annotations, suggested: Annotations, schema: Schema
) -> tuple[list[Match[Entity]], list[Match[Relation]]]:
    """What must be done to the suggestions. A relabelled or resized entity keeps its relations."""
    gold = without_repeats(gold, schema)
    entities = match_entities(gold.entities, suggested.entities, overlaps=True)
    return entities, match_relations(gold.relations, suggested.relations, entities, schema)
