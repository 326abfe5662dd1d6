"""The copy annotator: suggest what the user has labelled wherever it recurs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product

from annotator_widget.corpus.annotations import Entity, Relation, Span
from annotator_widget.corpus.documents import Sentence
from annotator_widget.corpus.schema import Schema
from annotator_widget.engines.protocol import EntityGuesses, RelationGuesses
from annotator_widget.learning.evidence import Evidence
from annotator_widget.learning.tallies import Tallies, count
from annotator_widget.learning.terms import Pair, Term, TermFinder, term_of, within

COPY = "copy"
_RECENT_SENTENCES = 10


@dataclass(frozen=True)
class Memory:
    """How terms, and ordered pairs of terms, were labelled in done sentences."""

    terms: Tallies[Term] = field(default_factory=Tallies)
    pairs: Tallies[Pair] = field(default_factory=Tallies)
    # (outer, inner): the second was labelled within the first.
    nests: frozenset[Pair] = frozenset()
    # The terms that were labelled in each of the last sentences.
    recent: tuple[frozenset[Term], ...] = ()

    def with_done(self, done: Sequence[Sentence], schema: Schema) -> Memory:
        """A memory that has also seen `done`, which is in the order that it was saved."""
        terms, pairs, nests = self.terms.editable(), self.pairs.editable(), set(self.nests)
        read = [Evidence(sentence, schema) for sentence in done]
        for evidence in read:
            for entity in evidence.contiguous:
                count(terms, evidence.terms[entity.id], entity.label)
            for pair, label in evidence.links:
                count(pairs, pair, label)
            nests.update(evidence.nests())
        finder = TermFinder(terms)
        for evidence in read:
            for term in evidence.unlabelled(finder, terms):
                terms[term][None] += 1
            for pair in evidence.unlinked():
                if pair in pairs:
                    pairs[pair][None] += 1
        latest = (frozenset(evidence.terms.values()) for evidence in read[-_RECENT_SENTENCES:])
        return Memory(
            replace(self.terms, of=terms),
            replace(self.pairs, of=pairs),
            frozenset(nests),
            (*self.recent, *latest)[-_RECENT_SENTENCES:],
        )

    def about(self, texts: Iterable[str]) -> Memory:
        """The part that bears on `texts`: small enough to hand to the kernel."""
        texts = list(texts)
        found = {term for text in texts for _, term in self._finder.occurrences(text)}
        words = {word for text in texts for word in term_of(text)}
        return Memory(
            self.terms.only(found.__contains__),
            self.pairs.only(lambda pair: words.issuperset(pair[0] + pair[1])),
            frozenset(filter(found.issuperset, self.nests)),
            self.recent,
        )

    @cached_property
    def lately(self) -> Memory:
        """The part about the terms that were labelled in the last sentences."""
        terms = frozenset().union(*self.recent)
        recent = self.terms.only(terms.__contains__), self.pairs.only(terms.issuperset)
        return Memory(*recent, self.nests, self.recent)

    def is_recent(self, text: str) -> bool:
        term = term_of(text)
        return any(term in terms for terms in self.recent)

    def is_nested(self, outer: str, inner: str) -> bool:
        return (term_of(outer), term_of(inner)) in self.nests

    def entities(self, text: str) -> EntityGuesses:
        """The occurrences of labelled terms; within a likely one, only those labelled there."""
        entities: list[Entity] = []
        distributions = []
        likely: list[tuple[Span, Term]] = []
        for span, term in self._finder.occurrences(text):
            likely = [(around, outer) for around, outer in likely if span[0] < around[1]]
            if any(within(span, at) and (outer, term) not in self.nests for at, outer in likely):
                continue
            label, distribution = self.terms.verdict(term)
            if distribution[None] < 0.5:
                likely.append((span, term))
            id_, confidence = f"copy{len(entities)}", distribution[label]
            entities.append(Entity(id_, label, (span,), (), "suggested", COPY, confidence))
            distributions.append(distribution)
        return EntityGuesses(tuple(entities), tuple(distributions))

    def relations(self, sentence: Sentence, schema: Schema) -> RelationGuesses:
        """The pairs of the sentence's entities whose terms have been related."""
        mentions: defaultdict[Term, list[Entity]] = defaultdict(list)
        for entity in sentence.annotations.entities:
            mentions[term_of(entity.text_in(sentence.text))].append(entity)
        relations: list[Relation] = []
        distributions = []
        for first, second in filter(self.pairs.of.__contains__, product(mentions, mentions)):
            label, distribution = self.pairs.verdict((first, second))
            kind = schema.relation(label)
            if kind.symmetric and first > second:
                continue
            for source, target in _closest(mentions[first], mentions[second]):
                if kind.allows(source.label, target.label):
                    id_, confidence = f"copylink{len(relations)}", distribution[label]
                    relations.append(
                        Relation(id_, label, source.id, target.id, "suggested", COPY, confidence)
                    )
                    distributions.append(distribution)
        return RelationGuesses(tuple(relations), tuple(distributions))

    @cached_property
    def _finder(self) -> TermFinder:
        return TermFinder(self.terms.of)


def _closest(sources: list[Entity], targets: list[Entity]) -> Iterator[tuple[Entity, Entity]]:
    """Where a term occurs twice, each mention goes with one partner, the nearest."""
    taken: set[str] = set()
    pairs = sorted(product(sources, targets), key=lambda pair: abs(pair[0].start - pair[1].start))
    for source, target in pairs:
        if source is not target and taken.isdisjoint((source.id, target.id)):
            taken.update((source.id, target.id))
            yield source, target
