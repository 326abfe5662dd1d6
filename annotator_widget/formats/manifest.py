"""The file in an export that says what was written and which sentences are done."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from annotator_widget.corpus.annotations import Annotations, Span
from annotator_widget.corpus.documents import STATUSES, Status
from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.corpus.schema import Schema
from annotator_widget.formats.text import BOM, read_text

MANIFEST = "annotator-widget.json"
_FORMAT = 1


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def file_checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def to_json(content: object) -> bytes:
    # The escape of a lone surrogate is the same in Python and in JSON.
    return json.dumps(content, ensure_ascii=False).encode(errors="backslashreplace")


@dataclass(frozen=True)
class Sent:
    """A sentence as it went out in a batch. Offsets are into the sentence."""

    sentence: int
    revision: int
    shown: Annotations
    offer: Annotations


@dataclass(frozen=True)
class Entry:
    """One written text: its document, and its sentences."""

    document: str
    # Of the text: the ranges hold only while it is unchanged.
    sha256: str
    ranges: tuple[Span, ...]
    statuses: tuple[Status, ...]
    # For an excerpt, where each sentence lies in the document.
    source_ranges: tuple[Span, ...] = ()
    metadata: Mapping[str, Any] = field(default_factory=dict)
    remarks: tuple[tuple[int, str, bool], ...] = ()
    # For a batch, one a range.
    sent: tuple[Sent, ...] = ()


@dataclass(frozen=True)
class Dataset:
    """One written file of many documents."""

    format: str
    # Where the format has no place for them: each document's name, statuses and metadata.
    documents: list[tuple[str, tuple[Status, ...], Mapping[str, Any]]] = field(default_factory=list)


@dataclass(frozen=True)
class Manifest:
    # A project's id, or "predict".
    writer: str
    # The files that were written, by path. While an export is under way, one has two checksums.
    checksums: dict[str, list[str]] = field(default_factory=dict)
    texts: dict[str, Entry] = field(default_factory=dict)
    datasets: dict[str, Dataset] = field(default_factory=dict)
    schema: Schema = field(default_factory=Schema)
    under_way: bool = False

    def to_bytes(self) -> bytes:
        return to_json(
            {
                "format": _FORMAT,
                "writer": self.writer,
                "under_way": self.under_way,
                "schema": self.schema.to_json(),
                "texts": {path: _entry_json(entry) for path, entry in self.texts.items()},
                "datasets": {path: vars(dataset) for path, dataset in self.datasets.items()},
                "written": self.checksums,
            }
        )


def read_manifest(path: Path, for_writing: bool = False) -> Manifest:
    try:
        content = json.loads(read_text(path).text.removeprefix(BOM))
        if content["format"] > _FORMAT:
            raise AnnotatorError(f"{path} is from a newer annotator-widget. Upgrade to read it.")
        if content["under_way"] and not for_writing:
            raise AnnotatorError(f"The export to {path.parent} was interrupted. Run it again.")
        return Manifest(
            str(content["writer"]),
            {name: list(sums) for name, sums in content["written"].items()},
            {name: _entry(entry) for name, entry in content["texts"].items()},
            {name: _dataset(dataset) for name, dataset in content["datasets"].items()},
            Schema.from_json(content["schema"]),
        )
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise AnnotatorError(
            f"{path} is damaged ({error}). Delete it; if you then add the folder, say with "
            "`status` whether its sentences are done."
        ) from error


def _entry_json(entry: Entry) -> dict[str, Any]:
    sent = [[s.sentence, s.revision, s.shown.to_json(), s.offer.to_json()] for s in entry.sent]
    return vars(entry) | {"sent": sent}


def _entry(entry: dict[str, Any]) -> Entry:
    if len(entry["statuses"]) != len(entry["ranges"]):
        raise ValueError("each range needs a status")
    return Entry(
        str(entry["document"]),
        str(entry["sha256"]),
        tuple((int(start), int(end)) for start, end in entry["ranges"]),
        _statuses(entry["statuses"]),
        tuple((int(start), int(end)) for start, end in entry["source_ranges"]),
        dict(entry["metadata"]),
        tuple((int(index), str(note), bool(flag)) for index, note, flag in entry["remarks"]),
        tuple(
            Sent(int(id_), int(revision), *map(Annotations.from_json, (shown, offer)))
            for id_, revision, shown, offer in entry["sent"]
        ),
    )


def _dataset(dataset: dict[str, Any]) -> Dataset:
    documents = dataset["documents"]
    return Dataset(
        str(dataset["format"]), [(str(name), _statuses(s), dict(m)) for name, s, m in documents]
    )


def _statuses(written: list[Any]) -> tuple[Status, ...]:
    return tuple(STATUSES[STATUSES.index(status)] for status in written)
