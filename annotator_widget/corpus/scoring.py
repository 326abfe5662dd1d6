"""Precision, recall and F1, by exact match or by the eHealth-KD rules."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, get_args

from annotator_widget.corpus.annotations import Annotations, Entity, Relation
from annotator_widget.corpus.documents import Sentence
from annotator_widget.corpus.errors import AnnotatorError, require_choice
from annotator_widget.corpus.matching import (
    A,
    Match,
    Outcome,
    distinct_relations,
    match_entities,
    match_relations,
    without_repeats,
)
from annotator_widget.corpus.schema import Schema

if TYPE_CHECKING:
    import pandas as pd

METRICS = ("exact", "ehealthkd")
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
_RATIOS = ("precision", "recall", "f1")
_SAME_AS = "same-as"
_ALL_DIRECTED = Schema()
_WORD = re.compile(r"\S+")


@dataclass(frozen=True)
class Score:
    """Counts of outcomes, and the ratios that follow. A ratio of nothing is 0."""

    correct: int = 0
    partial: int = 0
    incorrect: int = 0
    spurious: int = 0
    missing: int = 0
    # A wrong label is spurious under the predicted label and missing under the gold one.
    labels: Mapping[str, Score] = field(default_factory=dict, repr=False)

    @property
    def gold(self) -> int:
        return self.correct + self.partial + self.incorrect + self.missing

    @property
    def predicted(self) -> int:
        return self.correct + self.partial + self.incorrect + self.spurious

    @property
    def precision(self) -> float:
        return (self.correct + self.partial / 2) / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return (self.correct + self.partial / 2) / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return (2 * self.correct + self.partial) / max(self.gold + self.predicted, 1)

    def figures(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in (*_RATIOS, "gold", "predicted", *OUTCOMES)}


@dataclass(frozen=True, repr=False)
class Scores:
    """The scores of entities and of relations. Each has its labels' scores in `.labels`."""

    entities: Score
    relations: Score
    metric: str = "exact"

    @property
    def overall(self) -> Score:
        parts = (self.entities, self.relations)
        return _counted({name: sum(getattr(part, name) for part in parts) for name in OUTCOMES})

    def to_json(self) -> dict[str, Any]:
        data: dict[str, Any] = {"metric": self.metric}
        for kind, part in (("entities", self.entities), ("relations", self.relations)):
            labels = {label: own.figures() for label, own in part.labels.items()}
            data[kind] = {**part.figures(), "labels": labels}
        return {**data, "overall": self.overall.figures()}

    def to_frame(self) -> pd.DataFrame:
        """A row for each kind and label. The label of a total is empty."""
        import pandas as pd

        rows = [{"kind": k, "label": label, **own.figures()} for k, label, own in self._rows()]
        return pd.DataFrame(rows).set_index(["kind", "label"])

    def __repr__(self) -> str:
        rows = [(f"  {label}" if label else kind, own) for kind, label, own in self._rows()]
        width = max(len(name) for name, _ in rows)
        lines = [f"{self.metric:{width}}  precision  recall      F1     gold  predicted"]
        lines += [
            f"{name:{width}}  {own.precision:9.4f}  {own.recall:6.4f}  {own.f1:6.4f}"
            f"  {own.gold:7}  {own.predicted:9}"
            for name, own in rows
        ]
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        return self.to_frame().to_html(float_format="{:.4f}".format)

    def _rows(self) -> list[tuple[str, str, Score]]:
        parts = {"entities": self.entities, "relations": self.relations, "overall": self.overall}
        return [
            (kind, label, own)
            for kind, part in parts.items()
            for label, own in (("", part), *part.labels.items())
        ]


def score(
    gold: Sequence[Sentence],
    predicted: Sequence[Annotations],
    schema: Schema,
    metric: str = "exact",
) -> Scores:
    """Score one set of predicted annotations for each gold sentence."""
    require_choice("metric", metric, METRICS)
    if len(gold) != len(predicted):
        raise AnnotatorError(f"Got {len(predicted)} predictions for {len(gold)} gold sentences.")
    lenient = metric == "ehealthkd"
    if lenient:
        same_as = replace(schema.relation(_SAME_AS), symmetric=True, transitive=True)
        schema = Schema(relations=[same_as]).merged(schema)
    entities: list[Match[Entity]] = []
    relations: list[Match[Relation]] = []
    for sentence, guess in zip(gold, predicted, strict=True):
        truth = sentence.annotations
        if not lenient:
            truth, guess = without_repeats(truth, schema), without_repeats(guess, schema)
        elif truth:
            truth, guess = (_as_the_challenge_reads(own, sentence.text) for own in (truth, guess))
        else:
            continue
        matches = match_entities(truth.entities, guess.entities, overlaps=lenient)
        ends = [match for match in matches if match.outcome in ("correct", "partial")]
        stand_ins = _stand_ins(truth.relations) if lenient else None
        entities += matches
        relations += match_relations(
            truth.relations, guess.relations, ends, schema, stand_ins=stand_ins
        )
    return Scores(_tallied(entities), _tallied(relations), metric)


def _as_the_challenge_reads(annotations: Annotations, text: str) -> Annotations:
    """Entities go by their words' starts, then ends: that settles which overlaps pair up.

    Repeated relations count once, but a same-as link and its mirror image are two.
    """

    def place(entity: Entity) -> list[int]:
        words = [word for span in entity.spans for word in _WORD.finditer(text, *span)]
        return [*(word.start() for word in words), *(word.end() for word in words)]

    relations = distinct_relations(annotations.relations, _ALL_DIRECTED)
    return Annotations(tuple(sorted(annotations.entities, key=place)), relations)


def _stand_ins(relations: Iterable[Relation]) -> dict[str, str]:
    """For each entity with same-as links, one id that stands for all that they join."""
    groups: dict[str, set[str]] = {}
    for link in relations:
        if link.label == _SAME_AS:
            joined = groups.get(link.source, {link.source}) | groups.get(link.target, {link.target})
            groups.update(dict.fromkeys(joined, joined))
    return {id_: min(group) for id_, group in groups.items()}


def _tallied(matches: Sequence[Match[A]]) -> Score:
    by_label: defaultdict[str, Counter[Outcome]] = defaultdict(Counter)
    for outcome, gold, predicted in matches:
        if gold and predicted and gold.label == predicted.label:
            by_label[gold.label][outcome] += 1
            continue
        if gold:
            by_label[gold.label]["missing"] += 1
        if predicted:
            by_label[predicted.label]["spurious"] += 1
    labels = {label: _counted(by_label[label]) for label in sorted(by_label)}
    return replace(_counted(Counter(match.outcome for match in matches)), labels=labels)


def _counted(counts: Mapping[Outcome, int]) -> Score:
    correct, partial, incorrect, spurious, missing = (counts[name] for name in OUTCOMES)
    return Score(correct, partial, incorrect, spurious, missing)
