"""Finding the done sentences that probably need a label which was added after them."""

from __future__ import annotations

import math
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import permutations

from sqlalchemy import Connection

from annotator_widget.corpus.annotations import Annotations, Entity, Relation
from annotator_widget.corpus.documents import Sentence
from annotator_widget.learning.copying import COPY
from annotator_widget.learning.terms import Pair, Term, TermFinder, rough_words, term_of
from annotator_widget.store.bulk import chunks
from annotator_widget.store.database import Database
from annotator_widget.store.late import done_before, done_with_label, read_late
from annotator_widget.store.properties import read_property, read_schema, write_property
from annotator_widget.store.sentences import read_sentences

_MOST_EXAMPLES = 200
_SECONDS_BETWEEN = 60
# A word that is in more of the earlier sentences than this says little about the label.
_COMMON_SHARE = 0.2


class Needs:
    """What the examples of a label say about other sentences."""

    def __init__(self, label: str, examples: Sequence[Sentence]) -> None:
        self._label = label
        self.terms: set[Term] = set()
        self.pairs: set[Pair] = set()
        inside: Counter[str] = Counter()
        anywhere = Counter(word for example in examples for word in rough_words(example.text))
        for example in examples:
            texts = {e.id: e.text_in(example.text) for e in example.annotations.entities}
            for one in (one for one in example.annotations if one.label == label):
                if isinstance(one, Relation):
                    self.pairs.add((term_of(texts[one.source]), term_of(texts[one.target])))
                else:
                    self.terms.add(term_of(texts[one.id]))
                    inside.update(rough_words(texts[one.id]))
        # Words that are mostly within the label where they occur, such as "mg" for a dose.
        self.words = {word for word, count in inside.items() if 2 * count > anywhere[word]} - {"0"}
        self._finder = TermFinder(self.terms | {source for source, _ in self.pairs})

    def has_term(self, text: str) -> bool:
        return next(self._finder.occurrences(text), None) is not None

    def missing(self, sentence: Sentence) -> Annotations | None:
        """Suggestions for it, which may be none. None if nothing speaks for looking again."""
        entities = sentence.annotations.entities
        labelled = [e for e in entities if e.label == self._label]
        found: list[Entity] = []
        is_labelled_otherwise = False
        for span, term in self._finder.occurrences(sentence.text):
            if term not in self.terms or any(
                e.start < span[1] and span[0] < e.end for e in (*labelled, *found)
            ):
                continue
            if any(entity.spans == (span,) for entity in entities):
                is_labelled_otherwise = True
            else:
                found.append(Entity(f"late{span[0]}", self._label, (span,), (), "suggested", COPY))
        offer = Annotations(tuple(found), tuple(self._links(sentence)))
        return offer if offer or is_labelled_otherwise else None

    def _links(self, sentence: Sentence) -> Iterator[Relation]:
        own = sentence.annotations
        linked = {frozenset((r.source, r.target)) for r in own.relations if r.label == self._label}
        terms = {e.id: term_of(e.text_in(sentence.text)) for e in own.entities if self.pairs}
        for source, target in permutations(terms, 2):
            if (terms[source], terms[target]) in self.pairs and {source, target} not in linked:
                linked.add(frozenset((source, target)))
                yield Relation(
                    f"late{source}-{target}", self._label, source, target, "suggested", COPY
                )


def read_needs(database: Database, label: str) -> Needs:
    with database.reading() as connection:
        examples = read_sentences(connection, done_with_label(connection, label, _MOST_EXAMPLES))
    return Needs(label, [sentence.content for sentence in examples.values()])


def needing(database: Database, label: str, needs: Needs | None = None) -> dict[int, Annotations]:
    """By sentence id, likeliest first: those with a labelled term, then with a telling word."""
    needs = needs or read_needs(database, label)
    with database.reading() as connection:
        entry = read_late(connection).get(label)
        texts = {} if entry is None else done_before(connection, entry)
    hints = {id_: needs.words.intersection(rough_words(text)) for id_, text in texts.items()}
    spread = Counter(word for words in hints.values() for word in words)
    common = {word for word, n in spread.items() if n > max(3, _COMMON_SHARE * len(texts))}
    wanted = [id_ for id_, text in texts.items() if hints[id_] - common or needs.has_term(text)]
    likely: dict[int, Annotations] = {}
    possible: list[int] = []
    for some in chunks(wanted, 200):
        with database.reading() as connection:
            sentences = read_sentences(connection, some)
        for id_, sentence in sorted(sentences.items()):
            if (offer := needs.missing(sentence.content)) is not None:
                likely[id_] = offer.with_id_prefix(f"s{id_}-")
            elif hints[id_] - common and all(one.label != label for one in sentence.annotations):
                possible.append(id_)
    possible.sort(key=lambda id_: -sum(1 / spread[word] for word in hints[id_] - common))
    return likely | dict.fromkeys(possible, Annotations())


class LateLabels:
    """How many done sentences each late label may be missing from, as its examples grow."""

    def __init__(self) -> None:
        self._found: dict[str, set[int]] = {}
        # When each label was last looked for, and those that have been used since.
        self._looked: dict[str, float] = {}
        self._used: set[str] = set()
        self._epoch = -1

    @property
    def counts(self) -> dict[str, int]:
        return {name: len(ids) for name, ids in sorted(self._found.items()) if ids}

    def note_save(self, sentence_id: int, annotations: Annotations) -> None:
        self._used.update(one.label for one in annotations)
        self._found = {name: ids - {sentence_id} for name, ids in self._found.items()}

    def dismiss(self, connection: Connection, label: str) -> None:
        dismissed = read_property(connection, "dismissed", [])
        write_property(connection, "dismissed", [*dismissed, label])
        self._found = self._found | {label: set()}

    def update(self, database: Database) -> None:
        with database.reading() as connection:
            schema, epoch = read_schema(connection), read_property(connection, "epoch", 0)
            names = {label.name for label in (*schema.entities, *schema.relations)}
            names &= read_late(connection).keys() - read_property(connection, "dismissed", [])
        if epoch != self._epoch:
            self._epoch, self._looked = epoch, {}
        self._found = {name: ids for name, ids in self._found.items() if name in names}
        for name in names:
            last = self._looked.get(name)
            if last is None or (name in self._used and time.monotonic() - last > _SECONDS_BETWEEN):
                self._used.discard(name)
                needs = read_needs(database, name)
                self._found = self._found | {name: {*needing(database, name, needs)}}
                # The first examples are looked for at once.
                self._looked[name] = time.monotonic() if needs.terms or needs.pairs else -math.inf
