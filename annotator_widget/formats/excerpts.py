"""The done sentences of a document, as a text of their own."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, pairwise

from annotator_widget.corpus.annotations import Annotations, Span
from annotator_widget.corpus.documents import Document
from annotator_widget.formats.tagging import tokens_within


def is_finished(document: Document) -> bool:
    return set(document.statuses) <= {"done"}


def sound_sentences(document: Document) -> list[int]:
    """The indexes of the done sentences, but for those that lack an imported entity."""
    statuses, lacking = document.statuses, document.incomplete
    return [i for i, status in enumerate(statuses) if status == "done" and i not in lacking]


def lined_up(texts: Sequence[str]) -> tuple[str, tuple[Span, ...]]:
    """The texts with a line break after each, and where each then lies."""
    starts = accumulate((len(text) + 1 for text in texts), initial=0)
    return "".join(f"{text}\n" for text in texts), tuple((a, b - 1) for a, b in pairwise(starts))


def excerpt(document: Document, indexes: Sequence[int]) -> Document:
    """Those sentences, on lines of their own, with the annotations that lie among them."""
    sentences = document.sentences()
    text, ranges = lined_up([sentences[index].text for index in indexes])
    placed = list(zip(indexes, (start for start, _ in ranges), strict=True))
    entities = (
        e.shifted(at) for index, at in placed for e in sentences[index].annotations.entities
    )
    tokens = (
        (at + start, at + end)
        for index, at in (placed if document.tokens else ())
        for start, end in tokens_within(document.ranges[index], document.text, document.tokens)
    )
    kept = set(indexes)
    return Document(
        f"{document.name}.excerpt",
        text,
        Annotations.linked(entities, document.annotations.relations),
        ranges,
        tuple(document.statuses[index] for index in indexes),
        metadata=document.metadata,
        tokens=tuple(tokens),
        remarks=tuple(
            (bisect_left(indexes, index), note, flagged)
            for index, note, flagged in document.remarks
            if index in kept
        ),
    )


def links_left_behind(document: Document, part: Document) -> int:
    """How many relations have one end in an excerpt and the other outside it."""
    kept = {entity.id for entity in part.annotations.entities}
    return sum((r.source in kept) != (r.target in kept) for r in document.annotations.relations)
