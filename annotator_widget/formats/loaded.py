"""What readers give back."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from annotator_widget.corpus.documents import Document, Sentence, Status
from annotator_widget.corpus.errors import AnnotatorError, require_choice
from annotator_widget.corpus.schema import Schema
from annotator_widget.corpus.splitting import SPLITS, Split


@dataclass(frozen=True)
class ReadOptions:
    split: Split = "sentences"
    language: str = "en"
    # False reads the texts alone, whatever lies beside them.
    annotations: bool = True

    def __post_init__(self) -> None:
        require_choice("split", self.split, SPLITS)


@dataclass(frozen=True)
class Exported:
    """Where a text in an export came from."""

    writer: str
    document: str
    is_excerpt: bool


@dataclass(frozen=True)
class Loaded:
    """A document, and what is known of it beyond its content."""

    document: Document
    # The full path of its file, and the name of the folder that was read; empty for a string.
    path: str = ""
    folder: str = ""
    # (annotation id, line): imported lines that are not drawn and go with that annotation.
    dependents: tuple[tuple[str, str], ...] = ()
    exported: Exported | None = None
    # Whether the user asked for its status or its split, and did not just take the default.
    status_given: bool = False
    split_given: bool = False


@dataclass
class Corpus:
    """Documents with their schema, and notes on what was changed or not understood."""

    loaded: list[Loaded] = field(default_factory=list)
    schema: Schema = field(default_factory=Schema)
    notes: list[str] = field(default_factory=list)

    @property
    def documents(self) -> list[Document]:
        return [item.document for item in self.loaded]

    def sentences(self, status: Status | None = None) -> list[Sentence]:
        """All sentences in order, or those that have `status`."""
        return [
            sentence
            for document in self.documents
            for sentence, own in zip(document.sentences(), document.statuses, strict=True)
            if status in (None, own)
        ]

    def __repr__(self) -> str:
        sentences = sum(len(document.ranges) for document in self.documents)
        return f"<Corpus of {len(self.loaded):,} documents and {sentences:,} sentences>"


def require_storable(text: str, place: str) -> None:
    if broken := re.search("[\0\ud800-\udfff]", text):
        raise AnnotatorError(
            f"{place} has U+{ord(broken[0]):04X} at offset {broken.start()}, which is not text. "
            "It was probably decoded with the wrong encoding."
        )
