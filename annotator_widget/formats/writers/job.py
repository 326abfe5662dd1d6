"""What a writer is given, and where it says what it could not hold."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from annotator_widget.corpus.documents import Document
from annotator_widget.corpus.schema import Schema
from annotator_widget.formats.brat.standoff import read_standoff
from annotator_widget.formats.excerpts import excerpt, links_left_behind
from annotator_widget.formats.manifest import Dataset
from annotator_widget.formats.output import Output

# The name of an export's one part, when it is not split.
UNSPLIT = "corpus"
# Events, normalisations and so on: the store keeps them only as standoff.
_BRAT_ONLY = "line that only brat can hold"


class Selection(NamedTuple):
    """A document, and which of its sentences to write."""

    document: Document
    indexes: Sequence[int]

    @property
    def is_whole(self) -> bool:
        return len(self.indexes) == len(self.document.ranges)


@dataclass
class Job:
    format: str
    output: Output
    schema: Schema
    language: str
    parts: Sequence[str]
    # By a noun for each kind of thing, how many the format had no place for.
    lost: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)

    def file(self, name: str) -> Path:
        self.output.datasets[name] = Dataset(self.format)
        return self.output.path(name)

    def as_document(self, selection: Selection) -> Document:
        """The document itself, or its excerpt."""
        if selection.is_whole:
            return selection.document
        part = excerpt(*selection)
        self.lost["relation to an unfinished sentence"] += links_left_behind(
            selection.document, part
        )
        return part

    def lose_brat_lines(self, document: Document) -> None:
        lines = document.standoff.splitlines()
        if any(line[:1] not in "TR" or "Arg1:E" in line or "Arg2:E" in line for line in lines):
            standoff = read_standoff(document.standoff, document.text, {})
            self.lost[_BRAT_ONLY] += len({line for _, line in standoff.dependents()})

    def lose_details(self, documents: Iterable[Document]) -> None:
        """For formats that hold spans and labels, and no more."""
        for document in documents:
            annotations = document.annotations
            self.lost["attribute"] += sum(len(e.attributes) for e in annotations.entities)
            self.lost["note"] += sum(bool(one.note) for one in annotations) + len(document.remarks)
