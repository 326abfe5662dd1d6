"""What speaks for a fix, from three sides. Each is a log of odds for it over what is there."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace

from annotator_widget.corpus.annotations import Entity, Relation
from annotator_widget.evaluation.audit.candidates import Case
from annotator_widget.evaluation.audit.fixes import Fix, quoted
from annotator_widget.evaluation.audit.usage import (
    INSIDE,
    head_key,
    role_of,
    signature_key,
    term_at,
)

# No model is surer than this of what it rules out, and a half stands in for a count of nothing.
_LEAST_CHANCE, _PRIOR = 1e-4, 0.5
# Weaker grounds are not worth the reader's time.
_WORTH_TELLING = 1.0
_QUORUM = 3


@dataclass(frozen=True)
class Ground:
    weight: float = 0.0
    told: str = ""
    is_unanimous: bool = False


class Grounds:
    def __init__(self, case: Case, fix: Fix) -> None:
        self._case, self._fix = case, fix
        self._now = next((one for one in case.own if one.id == fix.subject), None)
        # The term, or the pair of terms, that the fix would annotate.
        self.key: Hashable
        if fix.ends:
            self.key = tuple(case.terms[end] for end in fix.ends)
        else:
            self.key = term_at(case.text, fix.spans) if fix.spans else case.terms[fix.subject or ""]

    def __iter__(self) -> Iterator[Ground]:
        return iter((self._model(), self._precedent(), self._pattern()))

    @property
    def breaks_schema(self) -> bool:
        now = self._now
        return isinstance(now, Relation) and not self._case.allows(
            now.label, now.source, now.target
        )

    def _model(self) -> Ground:
        case, fix, now = self._case, self._fix, self._now
        lead = "A model that never saw this sentence"
        if (
            now
            and fix.label not in (None, now.label)
            and (shares := case.opinion.labels.get(now.id))
        ):
            new, old = (shares.get(label or "", 0) for label in (fix.label, now.label))
            told = f"{lead} gives {fix.label} {min(new, 0.99):.0%} and {now.label} {old:.0%}."
            return Ground(
                math.log((new + _LEAST_CHANCE) / (old + _LEAST_CHANCE)), told * (new > old)
            )
        if fix in case.proposed:
            chance = min(case.proposed[fix], 0.99)
            return Ground(-math.log(1 - chance), f"{lead} is {chance:.0%} sure of it.")
        return Ground(math.log(1 - min(case.confirmed.get(fix.subject or "", 0), 0.99)))

    def _precedent(self) -> Ground:
        """The same words, elsewhere."""
        case, fix, now = self._case, self._fix, self._now
        uses = case.usage.elsewhere(self.key, case.id)
        pro, contra = uses[fix.label], uses[None]
        if now is not None:
            own = case.terms[now.id] if isinstance(now, Entity) else case.pair_of(now)
            contra = case.usage.elsewhere(own, case.id)[now.label]
        # A term that is often part of longer entities says little of this one's bounds.
        inside = uses[INSIDE] if fix.kind == "boundary" else 0
        if fix.ends:
            usual = f"these terms are linked that way by {fix.label}"
        else:
            spans = fix.spans or case.entities[fix.subject or ""].spans
            usual = f"{quoted(case.text, spans)} is {fix.label or 'left unlabelled'}"
        told = f"Elsewhere {usual} in {pro} of {pro + contra + inside} cases."
        is_unanimous = pro >= _QUORUM and not contra + inside
        return replace(_counted(pro, contra + inside // 2, told), is_unanimous=is_unanimous)

    def _pattern(self) -> Ground:
        """Other words of the same kind, elsewhere."""
        case, fix, now = self._case, self._fix, self._now
        if isinstance(now, Relation):
            (source, target), was = (
                [case.entities[end] for end in ends]
                for ends in (fix.ends, (now.source, now.target))
            )
            pro = case.usage.elsewhere(signature_key(source, target), case.id)[fix.label]
            contra = case.usage.elsewhere(signature_key(*was), case.id)[now.label]
            told = f"Arcs with these labels in this word order: {pro:,} like the fix"
            return _counted(pro, contra, f"{told}, {contra:,} like the present one.")
        if fix.ends:
            return Ground()
        if now and fix.kind == "entity label":
            uses = case.usage.elsewhere(head_key(case.terms[now.id]), case.id)
            pro, contra = uses[fix.label], uses[now.label]
            told = (
                f"Of the terms that end alike, {pro:,} are {fix.label} and {contra:,} {now.label}."
            )
            by_ending, by_arcs = _counted(pro, contra, told), self._arcs(now)
            return Ground(by_ending.weight + by_arcs.weight, by_ending.told or by_arcs.told)
        return self._roles(now)

    def _arcs(self, now: Entity) -> Ground:
        """Whether an entity's relations are more usual with its other label."""
        case = self._case
        fixed = case.entities | {now.id: replace(now, label=self._fix.label or now.label)}
        weight = 0.0
        for link in case.own.relations:
            if now.id in (link.source, link.target):
                keys = (
                    signature_key(e[link.source], e[link.target]) for e in (fixed, case.entities)
                )
                pro, contra = (case.usage.elsewhere(key, case.id)[link.label] for key in keys)
                weight += _counted(pro, contra, "").weight
        told = f"Its relations are more usual for {self._fix.label}."
        return Ground(weight, told * (weight > _WORTH_TELLING))

    def _roles(self, now: Entity | None) -> Ground:
        case, weights = self._case, []
        for word in case.words:
            old, new = role_of(word, now.spans if now else ()), role_of(word, self._fix.spans)
            if old != new:
                text = case.text[word[0] : word[1]]
                pro, contra = (case.usage.role_weight(text, r, case.id) for r in (new, old))
                weights.append((math.log(pro / contra), text, old))
        strongest, text, old = max(weights, key=lambda one: one[0], default=(0, "", None))
        told = f"“{text}” {_ROLES[old]}." * (strongest > _WORTH_TELLING)
        return Ground(sum(weight for weight, _, _ in weights), told)


_ROLES = {
    None: "seldom stands outside an entity",
    "[word]": "is seldom an entity by itself",
    "[word": "seldom begins an entity",
    "word": "is seldom in the middle of an entity",
    "word]": "seldom ends an entity",
}


def _counted(pro: int, contra: int, told: str) -> Ground:
    weight = math.log((pro + _PRIOR) / (contra + _PRIOR))
    return Ground(weight, told * (weight > _WORTH_TELLING))
