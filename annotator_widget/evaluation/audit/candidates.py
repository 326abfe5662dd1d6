"""The fixes that are worth weighing for one sentence."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from itertools import permutations

from annotator_widget.corpus.annotations import Entity, Relation
from annotator_widget.corpus.documents import Sentence
from annotator_widget.corpus.schema import Schema
from annotator_widget.corpus.words import word_spans
from annotator_widget.evaluation.audit.fixes import Fix, Kind, entity_fix
from annotator_widget.evaluation.audit.opinions import Opinion
from annotator_widget.evaluation.audit.usage import INSIDE, Usage, signature_key, term_at


class Case:
    """A sentence, with a model's opinion of it and the usage in the others."""

    def __init__(
        self, id_: int, sentence: Sentence, opinion: Opinion, usage: Usage, schema: Schema
    ) -> None:
        self.id, self.opinion, self.usage, self.schema = id_, opinion, usage, schema
        self.text, self.own = sentence.text, sentence.annotations
        self.words = word_spans(self.text)
        self.entities = {entity.id: entity for entity in self.own.entities}
        self.terms = {e.id: term_at(self.text, e.spans) for e in self.own.entities}
        sureness = {_claim(guess): guess.confidence or 0.5 for guess in opinion.found}
        # How sure the model is of the annotations that it finds too, and of the fixes it proposes.
        self.confirmed = {a.id: sureness[_claim(a)] for a in self.own if _claim(a) in sureness}
        self.proposed = dict(self._by_model())

    def fixes(self) -> list[Fix]:
        sources = (self.proposed, self._by_labels(), self._by_terms(), self._nearby())
        return list(dict.fromkeys(fix for source in sources for fix in source if fix))

    def allows(self, label: str, source: str, target: str) -> bool:
        ends = (self.entities[source].label, self.entities[target].label)
        return self.schema.relation(label).allows(*ends)

    def pair_of(self, link: Relation) -> Hashable:
        return self.terms[link.source], self.terms[link.target]

    def _by_model(self) -> Iterator[tuple[Fix, float]]:
        free = self.entities.keys() - self.confirmed.keys()
        for guess in self.opinion.found:
            if isinstance(guess, Entity):
                fix = entity_fix(self.own.entities, guess.label, guess.spans, free)
            else:
                fix = self._relation_fix(guess.label, guess.source, guess.target)
            if fix:
                yield fix, guess.confidence or 0.5

    def _by_labels(self) -> Iterator[Fix | None]:
        """The likeliest label for what is annotated, even if the model would not have found it."""
        for id_, entity in self.entities.items():
            if shares := self.opinion.labels.get(id_):
                label = max(shares, key=shares.__getitem__)
                yield entity_fix(self.own.entities, label, entity.spans, {id_})
        for link in self.own.relations:
            key = signature_key(self.entities[link.source], self.entities[link.target])
            for usual, _ in self.usage.elsewhere(key, self.id).most_common(1):
                yield self._relation_fix(usual or link.label, link.source, link.target)

    def _by_terms(self) -> Iterator[Fix | None]:
        for span, term in self.usage.occurrences(self.text):
            for label in self.usage.elsewhere(term, self.id):
                if label and label != INSIDE:
                    yield entity_fix(self.own.entities, label, (span,), set(self.entities))
        for id_, term in self.terms.items():
            if self.usage.elsewhere(term, self.id)[None]:
                yield Fix("extra entity", id_)
        linked = {self.pair_of(link) for link in self.own.relations}
        for source, target in permutations(self.terms, 2):
            pair = (self.terms[source], self.terms[target])
            for label in filter(None, self.usage.elsewhere(pair, self.id)):
                fix = self._relation_fix(label, source, target)
                # Where a term occurs twice, the pair may be linked at its other occurrence.
                if fix and (fix.subject or pair not in linked):
                    yield fix

    def _nearby(self) -> Iterator[Fix | None]:
        """Slips of the hand: a word too many or too few, and an arc drawn backwards."""
        for id_, entity in self.entities.items():
            own = [i for i, (a, b) in enumerate(self.words) if a < entity.end and entity.start < b]
            if id_ in self.confirmed or len(entity.spans) > 1 or not own:
                continue
            for by_first, by_last in ((-1, 0), (1, 0), (0, -1), (0, 1)):
                first, last = own[0] + by_first, own[-1] + by_last
                if 0 <= first <= last < len(self.words):
                    spans = ((self.words[first][0], self.words[last][1]),)
                    yield entity_fix(self.own.entities, entity.label, spans, {id_})
        for link in self.own.relations:
            if link.id not in self.confirmed:
                yield self._relation_fix(link.label, link.target, link.source)

    def _relation_fix(self, label: str, source: str, target: str) -> Fix | None:
        ends, symmetric = (source, target), self.schema.relation(label).symmetric
        between = [r for r in self.own.relations if {r.source, r.target} == {source, target}]
        if not self.allows(label, source, target) or any(
            link.label == label and (symmetric or link.source == source) for link in between
        ):
            return None
        if not between:
            return Fix("missed relation", None, label, ends=ends)
        kind: Kind = "direction" if between[0].label == label else "relation label"
        return Fix(kind, between[0].id, label, ends=ends)


def _claim(one: Entity | Relation) -> Hashable:
    """Models give no attributes."""
    return (one.label, one.spans) if isinstance(one, Entity) else one.claim
