"""Documents and their sentences."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, get_args

from annotator_widget.corpus.annotations import Annotations, Span

Status = Literal["open", "draft", "done", "skipped"]
STATUSES: tuple[Status, ...] = get_args(Status)
NO_ANNOTATIONS = Annotations()


@dataclass(frozen=True, slots=True)
class Sentence:
    """What a model reads: a text, and annotations with offsets into that text."""

    text: str
    annotations: Annotations = NO_ANNOTATIONS


@dataclass(frozen=True, slots=True)
class Document:
    """A user's text, unaltered, with annotations whose offsets point into all of it."""

    name: str
    text: str
    annotations: Annotations = NO_ANNOTATIONS
    # One status a sentence.
    ranges: tuple[Span, ...] = ()
    statuses: tuple[Status, ...] = ()
    # The annotation file as it was imported: export changes only the lines that were edited.
    standoff: str = ""
    # The sentences, by index, that lack an entity because its imported line does not fit the text.
    incomplete: frozenset[int] = frozenset()
    # The other columns of the row that it came from, as JSON values.
    metadata: Mapping[str, Any] = field(default_factory=dict, hash=False)
    # The source's own tokens, for exports that have tokens.
    tokens: tuple[Span, ...] = ()
    # (sentence index, note, flagged) for each sentence that has a note or a flag.
    remarks: tuple[tuple[int, str, bool], ...] = ()
    # The sentences, by index, that are drafts because annotators disagree on them.
    disputed: frozenset[int] = frozenset()

    def with_status(self, status: Status) -> Document:
        return replace(self, statuses=(status,) * len(self.ranges))

    def sentences(self) -> list[Sentence]:
        parts = self.annotations.by_range(self.ranges)
        return [
            Sentence(self.text[start:end], part)
            for (start, end), part in zip(self.ranges, parts, strict=True)
        ]
