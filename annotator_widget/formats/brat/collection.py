"""The files of a brat collection."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count

from annotator_widget.corpus.documents import Document, Sentence
from annotator_widget.corpus.schema import Schema
from annotator_widget.formats.brat.conf_writing import annotation_conf, visual_conf
from annotator_widget.formats.brat.names import BratNames
from annotator_widget.formats.brat.patching import write_standoff
from annotator_widget.formats.excerpts import excerpt, links_left_behind
from annotator_widget.formats.manifest import Entry, Sent, checksum
from annotator_widget.formats.output import Output


class Collection:
    """The files go to `output` as they are added, under `folder`; without one, into `files`."""

    def __init__(
        self,
        schema: Schema,
        output: Output | None = None,
        folder: str = "",
        as_imported: bool = True,
    ) -> None:
        self._names, self._folder = BratNames(schema, as_imported), folder
        self._stems: set[str] = set()
        # By path within the collection.
        self.files: dict[str, bytes] = {}
        self.entries: dict[str, Entry] = {} if output is None else output.texts
        self._out = self.files if output is None else output
        self._out["annotation.conf"] = annotation_conf(self._names).encode()
        self._out["visual.conf"] = visual_conf(self._names).encode()
        self.notes = [
            f"annotation.conf: brat cannot configure {name!r}, which the .ann files keep as it "
            f"was imported. The configuration has {self._names.of(label)}, read back as the same"
            for label, name in self._names.unfit.items()
        ]

    def add_whole(self, document: Document, sent: tuple[Sent, ...] = ()) -> None:
        patched = write_standoff(document, self._names)
        stem = self._add(document, patched.content, _entry(document.name, document, (), sent))
        self.notes += [
            f"{stem}.ann: removed or shortened {line!r}, which referred to something deleted"
            for line in patched.orphaned
        ]

    def add_excerpt(self, document: Document, indexes: Sequence[int]) -> None:
        part = excerpt(document, indexes)
        patched = write_standoff(document, self._names, Sentence(part.text, part.annotations))
        entry = _entry(document.name, part, tuple(document.ranges[index] for index in indexes))
        stem = self._add(part, patched.content, entry)
        if lost := links_left_behind(document, part) + len(patched.orphaned):
            self.notes.append(
                f"{stem}.ann: left out or shortened {lost} of the document's lines, which refer "
                "to something unfinished or deleted"
            )

    def _add(self, document: Document, standoff: str, entry: Entry) -> str:
        name = self._folder + document.name
        stems = (name if number == 1 else f"{name}-{number}" for number in count(1))
        # Case may not count where the files go.
        stem = next(stem for stem in stems if stem.casefold() not in self._stems)
        self._stems.add(stem.casefold())
        self._out[f"{stem}.txt"] = document.text.encode()
        self._out[f"{stem}.ann"] = standoff.encode()
        self.entries[f"{stem}.txt"] = entry
        return stem


def _entry(
    name: str,
    written: Document,
    source_ranges: tuple[tuple[int, int], ...],
    sent: tuple[Sent, ...] = (),
) -> Entry:
    sha256, ranges, statuses = checksum(written.text.encode()), written.ranges, written.statuses
    return Entry(
        name, sha256, ranges, statuses, source_ranges, written.metadata, written.remarks, sent
    )
