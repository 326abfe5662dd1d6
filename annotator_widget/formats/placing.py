"""How a document's annotations lie among its sentences."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from operator import itemgetter

from annotator_widget.corpus.annotations import Span, Spans
from annotator_widget.corpus.documents import Document
from annotator_widget.corpus.errors import AnnotatorError

# An entity can hold several sentences together. Past these, a sentence cannot be drawn or learned.
LONGEST_JOINED_SENTENCE = 50_000
MOST_ENTITIES_IN_A_SENTENCE = 2_000


def touched(ranges: Spans, spans: Iterable[Span]) -> frozenset[int]:
    """The indexes of the ranges that overlap any of the spans."""
    return frozenset(
        index
        for start, end in spans
        for index in range(
            bisect_right(ranges, start, key=itemgetter(1)),
            bisect_left(ranges, end, key=itemgetter(0)),
        )
    )


def links_across_sentences(document: Document) -> Iterator[tuple[str, str]]:
    """(entity id, description) for both ends of each relation that no sentence shows."""
    if not document.annotations.relations:
        return
    text, starts = document.text, [start for start, _ in document.ranges]
    entities = {entity.id: entity for entity in document.annotations.entities}
    for link in document.annotations.relations:
        source, target = entities[link.source], entities[link.target]
        if bisect_right(starts, source.start) != bisect_right(starts, target.start):
            told = f"{source.text_in(text)} → {link.label} → {target.text_in(text)}"
            yield from ((end.id, f"{told} (across sentences)") for end in (source, target))


def require_within_limits(document: Document, place: str) -> None:
    def refuse(start: int, why: str) -> None:
        raise AnnotatorError(f"{place}: the sentence at offset {start:,} {why}.")

    if len(document.text) > LONGEST_JOINED_SENTENCE:
        for start, end in document.ranges:
            if end - start > LONGEST_JOINED_SENTENCE:
                told = f"has over {LONGEST_JOINED_SENTENCE:,} characters"
                refuse(start, f"{told}, and cannot be cut without cutting an entity")
    entities = document.annotations.entities
    if len(entities) > MOST_ENTITIES_IN_A_SENTENCE:
        starts = [start for start, _ in document.ranges]
        ((index, most),) = Counter(bisect_right(starts, e.start) for e in entities).most_common(1)
        if most > MOST_ENTITIES_IN_A_SENTENCE:
            told = f"has {most:,} entities; the limit is {MOST_ENTITIES_IN_A_SENTENCE:,}"
            refuse(starts[index - 1], told)
