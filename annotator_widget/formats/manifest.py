"""The file in an export that says what was written and which sentences are done."""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path

from annotator_widget.corpus.annotations import Span
from annotator_widget.corpus.documents import STATUSES, Status
from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.formats.text import BOM, read_text

MANIFEST = "annotator-widget.json"
_FORMAT = 1


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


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


@dataclass(frozen=True)
class Manifest:
    # A project's id, or "predict".
    writer: str
    # The files that were written, by path. While an export is under way, one has two checksums.
    checksums: dict[str, list[str]] = field(default_factory=dict)
    texts: dict[str, Entry] = field(default_factory=dict)

    def to_bytes(self) -> bytes:
        texts = {path: vars(entry) for path, entry in self.texts.items()}
        content = {
            "format": _FORMAT,
            "writer": self.writer,
            "texts": texts,
            "written": self.checksums,
        }
        return json.dumps(content, ensure_ascii=False).encode()


def read_manifest(path: Path) -> Manifest:
    try:
        content = json.loads(read_text(path).text.removeprefix(BOM))
        if content["format"] > _FORMAT:
            raise AnnotatorError(f"{path} is from a newer annotator-widget. Upgrade to read it.")
        texts = {
            name: Entry(
                str(entry["document"]),
                str(entry["sha256"]),
                tuple((int(start), int(end)) for start, end in entry["ranges"]),
                tuple(
                    STATUSES[STATUSES.index(status)]
                    for status, _ in zip(entry["statuses"], entry["ranges"], strict=True)
                ),
                tuple((int(start), int(end)) for start, end in entry["source_ranges"]),
            )
            for name, entry in content["texts"].items()
        }
        checksums = {name: list(sums) for name, sums in content["written"].items()}
        return Manifest(str(content["writer"]), checksums, texts)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise AnnotatorError(
            f"{path} is damaged ({error}). Delete it; if you then add the folder, say with "
            "`status` whether its sentences are done."
        ) from error
