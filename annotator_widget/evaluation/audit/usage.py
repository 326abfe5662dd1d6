"""How terms, words and kinds of pairs are annotated across the done sentences."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping

from annotator_widget.corpus.annotations import Entity, Span, Spans
from annotator_widget.corpus.documents import Sentence
from annotator_widget.corpus.schema import Schema
from annotator_widget.corpus.words import word_spans
from annotator_widget.learning.evidence import Evidence
from annotator_widget.learning.terms import Term, TermFinder, term_of

# An occurrence that is part of some other entity.
INSIDE = "\0inside"
# By label, the sentences that have it, in order. None is an occurrence with no annotation.
Uses = dict[str | None, list[int]]


def term_at(text: str, spans: Spans) -> Term:
    return term_of(" ".join(text[start:end] for start, end in spans))


def word_key(word: str) -> Hashable:
    """Its uses are its roles."""
    return 0, word.lower()


def head_key(term: Term) -> Hashable:
    """Its uses are the labels of the terms that end as this one does."""
    return 1, "".join(term[-1:]).lower()[-4:]


def signature_key(source: Entity, target: Entity) -> Hashable:
    """Its uses are the labels of relations between such entities, in such an order."""
    return 2, source.label, target.label, source.start < target.start


def role_of(word: Span, spans: Spans) -> str | None:
    """A word's place in an entity; None outside it."""
    for start, end in spans:
        if start < word[1] and word[0] < end:
            return f"{'[' * (word[0] <= start)}word{']' * (end <= word[1])}"
    return None


class Usage:
    def __init__(self, done: Mapping[int, Sentence], schema: Schema) -> None:
        self._uses: defaultdict[Hashable, Uses] = defaultdict(lambda: defaultdict(list))
        self._roles: Counter[str | None] = Counter()
        # A repeated sentence is no second witness.
        witness = {sentence.text: id_ for id_, sentence in reversed(list(done.items()))}
        read = {id_: Evidence(done[id_], schema) for id_ in sorted(witness.values())}
        self._finder = TermFinder({term for own in read.values() for term in own.terms.values()})
        for id_, evidence in read.items():
            for key, label in self._labelled(done[id_], evidence):
                self._uses[key][label].append(id_)
        for id_, evidence in read.items():
            entities = done[id_].annotations.entities
            for (start, end), term in self.occurrences(done[id_].text):
                around = [e.spans for e in entities if e.start < end and start < e.end]
                if ((start, end),) not in around:
                    self._uses[term][INSIDE if around else None].append(id_)
            for pair in evidence.unlinked():
                if pair in self._uses:
                    self._uses[pair][None].append(id_)

    def occurrences(self, text: str) -> Iterator[tuple[Span, Term]]:
        """Of the terms that are labelled somewhere."""
        return self._finder.occurrences(text)

    def elsewhere(self, key: Hashable, sentence_id: int) -> Counter[str | None]:
        """How a term, an ordered pair of terms or another key is annotated in other sentences."""
        counts: Counter[str | None] = Counter()
        for label, ids in self._uses.get(key, {}).items():
            if count := len(ids) - bisect_right(ids, sentence_id) + bisect_left(ids, sentence_id):
                counts[label] = count
        return counts

    def role_weight(self, word: str, role: str | None, sentence_id: int) -> float:
        """How often the word has that role elsewhere, with a little of how often any word has."""
        usual = (self._roles[role] + 1) / (self._roles.total() + 5)
        return self.elsewhere(word_key(word), sentence_id)[role] + usual

    def examples(self, key: Hashable, label: str | None, sentence_id: int) -> list[int]:
        ids = self._uses.get(key, {}).get(label, [])
        return [id_ for id_ in dict.fromkeys(ids[:20]) if id_ != sentence_id]

    def _labelled(
        self, sentence: Sentence, evidence: Evidence
    ) -> Iterator[tuple[Hashable, str | None]]:
        entities = {entity.id: entity for entity in sentence.annotations.entities}
        for id_, term in evidence.terms.items():
            yield from ((key, entities[id_].label) for key in (term, head_key(term)))
        yield from evidence.links
        for link in sentence.annotations.relations:
            yield signature_key(entities[link.source], entities[link.target]), link.label
        fragments = tuple(span for entity in entities.values() for span in entity.spans)
        for start, end in word_spans(sentence.text):
            role = role_of((start, end), fragments)
            self._roles[role] += 1
            yield word_key(sentence.text[start:end]), role
