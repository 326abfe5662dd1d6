"""The copy annotator: suggest what the user has labelled wherever it recurs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import permutations

from annotator_widget.corpus.annotations import Entity, Relation, Span
from annotator_widget.corpus.documents import Sentence
from annotator_widget.corpus.schema import Schema
from annotator_widget.corpus.words import word_spans
from annotator_widget.engines.protocol import Distribution, EntityGuesses, RelationGuesses

Term = tuple[str, ...]
# How often each label was given. None counts the times that it was rejected or left unlabelled.
Tally = Counter[str | None]
_LONGEST_TERM = 12
# One labelled occurrence is enough to suggest the next; one rejection then withdraws it.
_DOUBT_IN_A_FIRST_LABEL = 0.15


@dataclass(frozen=True)
class Memory:
    """How terms, and ordered pairs of terms, were labelled in done sentences."""

    terms: dict[Term, Tally] = field(default_factory=dict)
    pairs: dict[tuple[Term, Term], Tally] = field(default_factory=dict)

    def with_done(self, done: Sequence[Sentence], schema: Schema) -> Memory:
        """A memory that has also seen `done`."""
        terms = {term: tally.copy() for term, tally in self.terms.items()}
        pairs = {pair: tally.copy() for pair, tally in self.pairs.items()}
        linked = []
        for sentence in done:
            term_of = {e.id: _term(e.text_in(sentence.text)) for e in sentence.annotations.entities}
            for entity in sentence.annotations.entities:
                if len(entity.spans) == 1:
                    terms.setdefault(term_of[entity.id], Counter())[entity.label] += 1
            links = {(r.source, r.target, r.label) for r in sentence.annotations.relations}
            links |= {(t, s, label) for s, t, label in links if schema.relation(label).symmetric}
            for source, target, label in sorted(links):
                pairs.setdefault((term_of[source], term_of[target]), Counter())[label] += 1
            linked.append((term_of, {link[:2] for link in links}))
        for sentence, (term_of, ends) in zip(done, linked, strict=True):
            labelled = [(e.start, e.end) for e in sentence.annotations.entities]
            for (start, end), term in _occurrences(sentence.text, terms):
                # Within a longer entity, a term is not evidence either way.
                if not any(left <= start and end <= right for left, right in labelled):
                    terms[term][None] += 1
            for source, target in permutations(term_of, 2):
                tally = pairs.get((term_of[source], term_of[target]))
                if tally is not None and (source, target) not in ends:
                    tally[None] += 1
        return Memory(terms, pairs)

    def about(self, texts: Iterable[str]) -> Memory:
        """The part that bears on `texts`: small enough to hand to the kernel."""
        texts = list(texts)
        found = {term for text in texts for _, term in _occurrences(text, self.terms)}
        words = {word for text in texts for word in _term(text)}
        return Memory(
            {term: tally for term, tally in self.terms.items() if term in found},
            {(a, b): tally for (a, b), tally in self.pairs.items() if words.issuperset(a + b)},
        )

    def entities(self, text: str) -> EntityGuesses:
        """Every occurrence of a term that has been labelled."""
        entities, distributions = [], []
        for span, term in _occurrences(text, self.terms):
            label, distribution = _verdict(self.terms[term])
            confidence = distribution[label]
            id_ = f"copy{len(entities)}"
            entities.append(Entity(id_, label, (span,), (), "suggested", "copy", confidence))
            distributions.append(distribution)
        return EntityGuesses(tuple(entities), tuple(distributions))

    def relations(self, sentence: Sentence, schema: Schema) -> RelationGuesses:
        """Every pair of the sentence's entities whose terms have been related."""
        entities = sentence.annotations.entities
        term_of = {entity.id: _term(entity.text_in(sentence.text)) for entity in entities}
        relations, distributions = [], []
        for source, target in permutations(entities, 2):
            if tally := self.pairs.get((term_of[source.id], term_of[target.id])):
                label, distribution = _verdict(tally)
                kind = schema.relation(label)
                is_mirror = kind.symmetric and source.spans > target.spans
                if kind.allows(source.label, target.label) and not is_mirror:
                    id_, confidence = f"copylink{len(relations)}", distribution[label]
                    relations.append(
                        Relation(id_, label, source.id, target.id, "suggested", "copy", confidence)
                    )
                    distributions.append(distribution)
        return RelationGuesses(tuple(relations), tuple(distributions))


def _term(text: str) -> Term:
    return tuple(_folded(text[start:end]) for start, end in word_spans(text))


def _folded(word: str) -> str:
    # A capital may only open the sentence, but "AIDS" is not "aids".
    return word.lower() if word[1:].islower() else word


def _occurrences(text: str, terms: Collection[Term]) -> Iterator[tuple[Span, Term]]:
    spans, words = word_spans(text), _term(text)
    for first in range(len(words)):
        for last in range(first, min(first + _LONGEST_TERM, len(words))):
            if (term := words[first : last + 1]) in terms:
                yield (spans[first][0], spans[last][1]), term


def _verdict(tally: Tally) -> tuple[str, Distribution]:
    total = tally.total() + _DOUBT_IN_A_FIRST_LABEL
    distribution = {label: count / total for label, count in tally.items()}
    distribution[None] = (tally[None] + _DOUBT_IN_A_FIRST_LABEL) / total
    return max(filter(None, tally), key=tally.__getitem__), distribution
