"""Entities as a tag for each token, in both directions."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from annotator_widget.corpus.annotations import Entity, Span
from annotator_widget.corpus.words import word_spans

# IOB1, IOB2, BILOU, IOBES and BMES. Corpora with one kind of entity may name none.
TAG = re.compile(r"O|[BIESLUM][-_].+|[BI]")
_ONLY_LABEL = "Entity"


def tagged_runs(tags: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """(first token, last token, label) for each entity. A tag with no prefix counts as `I-`."""
    first, current = 0, None
    for index, tag in enumerate(tags):
        if tag == "O":
            prefix, label = "O", None
        elif TAG.fullmatch(tag):
            prefix, label = tag[0], tag[2:] or _ONLY_LABEL
        else:
            prefix, label = "I", tag
        if label != current or prefix in "BSU":
            if current is not None:
                yield first, index - 1, current
            first, current = index, label
        if prefix in "ELSU" and current is not None:
            yield first, index, current
            current = None
    if current is not None:
        yield first, len(tags) - 1, current


def tokens_within(span: Span, text: str, own: Sequence[Span]) -> list[Span]:
    """A sentence's tokens, with offsets from its start: the source's own, or else its words."""
    start, end = span
    if not own:
        return word_spans(text[start:end])
    first = bisect_right(own, start, key=lambda token: token[1])
    inside = own[first : bisect_left(own, end, key=lambda token: token[0])]
    return [(max(left, start) - start, min(right, end) - start) for left, right in inside]


def cut_at_entities(
    tokens: list[Span], entities: Iterable[Entity], text: str, others: Iterable[Span] = ()
) -> list[Span]:
    """The tokens, cut so that every entity and each of `others` starts and ends where one does."""
    wanted = {edge for entity in entities for span in entity.spans for edge in span}.union(*others)
    cuts = sorted(wanted.difference(*zip(*tokens, strict=True)))
    pieces: list[Span] = []
    copied = 0
    for index, inner in groupby(cuts, key=lambda cut: bisect_left(tokens, (cut,)) - 1):
        start, end = tokens[index] if index >= 0 else (0, 0)
        if edges := [cut for cut in inner if cut < end]:
            parts = pairwise((start, *edges, end))
            pieces += [*tokens[copied:index], *(p for p in parts if not text[slice(*p)].isspace())]
            copied = index + 1
    return pieces + tokens[copied:] if copied else tokens


def token_range(tokens: Sequence[Span], span: Span) -> tuple[int, int]:
    """The first token of a span, and the one after its last."""
    first = bisect_left(tokens, (span[0],))
    return first, bisect_left(tokens, (span[1],), first)


def flat(entities: Iterable[Entity], lost: Counter[str]) -> list[Entity]:
    """The entities that one tag a token can hold, in order. The longer wins; `lost` counts."""
    kept: list[Entity] = []
    starts: list[int] = []
    for entity in sorted(entities, key=lambda e: (e.start - e.end, e.start, e.label)):
        at = bisect_right(starts, entity.start)
        neighbours = kept[max(at - 1, 0) : at + 1]
        if len(entity.spans) > 1:
            lost["discontinuous entity"] += 1
        elif any(e.start < entity.end and entity.start < e.end for e in neighbours):
            lost["nested or overlapping entity"] += 1
        else:
            kept.insert(at, entity)
            starts.insert(at, entity.start)
    return kept


def iob2_tags(tokens: Sequence[Span], entities: Iterable[Entity]) -> list[str]:
    """`entities` are as `flat` gives them."""
    tags = ["O"] * len(tokens)
    for entity in entities:
        first, stop = token_range(tokens, entity.spans[0])
        if first < stop:
            tags[first:stop] = [f"B-{entity.label}", *[f"I-{entity.label}"] * (stop - first - 1)]
    return tags
