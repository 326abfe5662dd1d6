"""What readers are asked, and what they give back."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from annotator_widget.corpus.documents import Document, Sentence, Status
from annotator_widget.corpus.errors import AnnotatorError, require_choice
from annotator_widget.corpus.schema import Schema
from annotator_widget.corpus.splitting import SPLITS, Split
from annotator_widget.formats.manifest import Entry
from annotator_widget.formats.text import require_encoding

# The endings that tell each format. Any of those that are text may also end in `.txt`.
ENDINGS = {
    "brat": (),
    "csv": (".csv", ".tsv", ".tab"),
    "xlsx": (".xlsx", ".xlsm"),
    "parquet": (".parquet", ".pq"),
    "json": (".json", ".jsonl", ".ndjson"),
    "conll": (".conll", ".conllu", ".conll03", ".iob", ".iob1", ".iob2", ".bio", ".bilou", ".bmes"),
    "medline": (".nbib", ".medline"),
    "pubtator": (".pubtator",),
    "spacy": (".spacy",),
}
_OTHER_NAMES = {"text": "brat", "tsv": "csv"} | dict.fromkeys(
    ("jsonl", "huggingface", "doccano", "label-studio", "prodigy"), "json"
)
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


@dataclass
class ReadOptions:
    split: Split = "sentences"
    language: str = "en"
    # Replaces the status that the source implies.
    status: Status | None = None
    column: str | Sequence[str] | None = None
    id_column: str | None = None
    format: str | None = None
    encoding: str | None = None
    # False reads the texts alone, whatever lies beside them.
    annotations: bool = True
    progress: bool = True

    def __post_init__(self) -> None:
        require_choice("split", self.split, SPLITS)
        if self.status is not None:
            require_choice("status", self.status, ("done", "draft"))
        if self.format is not None:
            require_choice("format", self.format, [*ENDINGS, *_OTHER_NAMES])
            self.format = _OTHER_NAMES.get(self.format, self.format)
        if self.encoding is not None:
            self.encoding = require_encoding(self.encoding)

    @property
    def columns(self) -> list[str]:
        """The names of the text columns, if the user has given any."""
        if isinstance(self.column, str | int):
            return [str(self.column)]
        return [] if self.column is None else list(map(str, self.column))


@dataclass(frozen=True)
class Exported:
    """Where a text in an export came from."""

    writer: str
    document: str
    # Only part of the document, or only its tokens.
    is_excerpt: bool
    # For a batch that went out to brat: what was written.
    batch: Entry | None = None


@dataclass(slots=True)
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
    # Whether its annotations are just what its standoff says.
    from_standoff: bool = False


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
    if ("\0" in text or not text.isascii()) and (broken := _NOT_TEXT.search(text)):
        raise AnnotatorError(
            f"{place} has U+{ord(broken[0]):04X} at offset {broken.start()}, which is not text. "
            "It was probably decoded with the wrong encoding."
        )
