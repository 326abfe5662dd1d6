"""A done sentence as evidence for and against terms, and pairs of terms."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import permutations

from annotator_widget.corpus.documents import Sentence
from annotator_widget.corpus.schema import Schema
from annotator_widget.learning.tallies import Tally
from annotator_widget.learning.terms import Pair, Term, TermFinder, term_of, within


class Evidence:
    def __init__(self, sentence: Sentence, schema: Schema) -> None:
        self._text, self._entities = sentence.text, sentence.annotations.entities
        self.terms = {entity.id: term_of(entity.text_in(self._text)) for entity in self._entities}
        self.contiguous = [entity for entity in self._entities if len(entity.spans) == 1]
        relations = sentence.annotations.relations
        links = {((self.terms[r.source], self.terms[r.target]), r.label) for r in relations}
        links |= {((b, a), label) for (a, b), label in links if schema.relation(label).symmetric}
        self.links = sorted(links)

    def nests(self) -> Iterator[Pair]:
        for outer, inner in permutations(self.contiguous, 2):
            if within(inner.spans[0], outer.spans[0]):
                yield self.terms[outer.id], self.terms[inner.id]

    def unlabelled(self, finder: TermFinder, known: Mapping[Term, Tally]) -> Iterator[Term]:
        """Where a copy would have had to be deleted.

        Not so within an entity that it could be resized to, or that recurs and is copied itself.
        """
        for span, term in finder.occurrences(self._text):
            if not any(
                entity.label in known[term] or _is_repeated(known.get(self.terms[entity.id]))
                for entity in self._entities
                if within(span, (entity.start, entity.end))
            ):
                yield term

    def unlinked(self) -> set[Pair]:
        return set(permutations(self.terms.values(), 2)) - {pair for pair, _ in self.links}


def _is_repeated(tally: Tally | None) -> bool:
    return tally is not None and tally.total() - tally[None] > 1
