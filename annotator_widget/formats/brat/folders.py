"""Reading a folder of texts, or one text, with the brat files that lie beside them."""

from __future__ import annotations

import os
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from operator import itemgetter
from pathlib import Path

from annotator_widget.corpus.annotations import Annotations, Span
from annotator_widget.corpus.documents import Document, Status
from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.corpus.schema import Schema
from annotator_widget.corpus.splitting import split_sentences, without_cuts
from annotator_widget.formats.brat.alignment import realign
from annotator_widget.formats.brat.conf_reading import Configuration, read_configuration
from annotator_widget.formats.brat.names import with_imported_names
from annotator_widget.formats.brat.standoff import LabelsInUse, Standoff, read_standoff
from annotator_widget.formats.brat.walking import PARTS, Files, documents_in
from annotator_widget.formats.loaded import Corpus, Exported, Loaded, ReadOptions, require_storable
from annotator_widget.formats.manifest import MANIFEST, Entry, Manifest, checksum, read_manifest
from annotator_widget.formats.text import BOM, read_text


def read_brat(source: Path, options: ReadOptions) -> Corpus:
    return _Reader(source, options).read()


class _Reader:
    def __init__(self, source: Path, options: ReadOptions) -> None:
        self._source, self._options = source, options
        self._root = source if source.is_dir() else source.parent
        self._full_root = self._root.resolve()
        self._notes: list[str] = []
        self._in_use = LabelsInUse()
        self._nearest_files: dict[tuple[Path, str], Path | None] = {}
        self._configurations: dict[Path, Configuration] = {}
        self._manifests: dict[Path, Manifest] = {}

    def read(self) -> Corpus:
        loaded = list(map(self._read_document, documents_in(self._source, self._notes)))
        if not loaded:
            raise AnnotatorError(
                " ".join([f"Found no .txt file for {self._source}.", *self._notes[-1:]])
            )
        schema = Schema()
        labels: dict[str, str] = {}
        for configuration in self._configurations.values():
            schema = schema.merged(configuration.schema)
            labels |= configuration.labels
        schema = schema.merged(self._in_use.schema())
        schema = schema.covering(item.document.annotations for item in loaded)
        return Corpus(loaded, with_imported_names(schema, labels), self._notes)

    def _nearest(self, folder: Path, name: str) -> Path | None:
        """As in brat, a file applies to the folders below its own."""
        if (folder, name) not in self._nearest_files:
            full = folder.resolve()
            paths = (parent / name for parent in (full, *full.parents))
            self._nearest_files[folder, name] = next(filter(os.path.isfile, paths), None)
        return self._nearest_files[folder, name]

    def _text_of(self, path: Path) -> str:
        text, encoding = read_text(path, self._options.language)
        if encoding:
            self._notes.append(f"{path}: read as {encoding}; it will be exported as UTF-8")
        return text

    def _read_document(self, files: Files) -> Loaded:
        path = files[".txt"]
        relative, text = path.relative_to(self._root), self._text_of(path)
        wanted = (".ann",) if ".ann" in files else PARTS
        parts = [files[s] for s in wanted if s in files and self._options.annotations]
        standoff = self._read_standoff(parts, text, self._labels_for(path.parent))
        annotations = standoff.annotations
        extents = [(entity.start, entity.end) for entity in annotations.entities]
        implied: Status = "done"
        if not annotations:
            implied = "open"
        elif parts == [files.get(".a1")]:
            implied = "draft"
        entry, exported = self._manifest_entry(path)
        ranges, statuses = self._sentences(path, text, extents, implied, entry)
        misfits = [s for line in standoff.lines if line.problem for s in line.spans if s[0] < s[1]]
        document = Document(
            relative.as_posix()[: -len(".txt")],
            text,
            annotations,
            ranges,
            statuses,
            "".join(line.raw for line in standoff.lines),
            _touched(ranges, misfits),
        )
        dependents = (*standoff.dependents(), *_links_across_sentences(annotations, text, ranges))
        full_path = str(self._full_root / relative)
        require_storable(full_path, f"The file name {full_path!r}")
        return Loaded(document, full_path, self._full_root.name, dependents, exported)

    def _labels_for(self, folder: Path) -> dict[str, str]:
        path = self._nearest(folder, "annotation.conf")
        if path is None:
            return {}
        if path not in self._configurations:
            self._configurations[path] = read_configuration(path, self._options.language)
            self._notes += [f"{p}; line left out" for p in self._configurations[path].problems]
        return self._configurations[path].labels

    def _read_standoff(self, parts: list[Path], text: str, labels: dict[str, str]) -> Standoff:
        contents = [self._text_of(path) for path in parts]
        if len(parts) > 1:
            contents = [content.removeprefix(BOM) for content in contents]
            contents = [c if c.endswith("\n") or not c else c + "\n" for c in contents]
        standoff = read_standoff("".join(contents), text, labels)
        has_misfits = any(line.kind == "T" and line.problem for line in standoff.lines)
        if has_misfits and (mended := realign("".join(contents), text)):
            standoff = read_standoff(mended[0], text, labels)
            self._notes.append(
                f"{parts[0]}: offsets were counted with {mended[1]}; they are realigned to the "
                "text, and will be exported that way"
            )
        places = (
            (path, number)
            for path, content in zip(parts, contents, strict=True)
            for number in range(1, len(content.splitlines()) + 1)
        )
        self._notes += [
            f"{path}, line {number}: {line.problem}; kept for export, not trained on"
            for (path, number), line in zip(places, standoff.lines, strict=True)
            if line.problem
        ]
        self._in_use.note(standoff, labels)
        return standoff

    def _manifest_entry(self, path: Path) -> tuple[Entry | None, Exported | None]:
        found = self._nearest(path.parent, MANIFEST) if self._options.annotations else None
        if found is None:
            return None, None
        if found not in self._manifests:
            self._manifests[found] = read_manifest(found)
        manifest = self._manifests[found]
        key = (path.parent.resolve() / path.name).relative_to(found.parent).as_posix()
        if entry := manifest.texts.get(key):
            return entry, Exported(manifest.writer, entry.document, bool(entry.source_ranges))
        return None, None

    def _sentences(
        self, path: Path, text: str, extents: list[Span], implied: Status, entry: Entry | None
    ) -> tuple[tuple[Span, ...], tuple[Status, ...]]:
        """Ranges and statuses: from the manifest of an export, or else by splitting."""
        if entry and checksum(text.encode()) == entry.sha256:
            ranges = without_cuts(entry.ranges, extents)
            status_of = dict(zip(entry.ranges, entry.statuses, strict=True))
            annotated = _touched(ranges, extents)
            statuses = [status_of.get(span, "draft") for span in ranges]
            return ranges, tuple(
                "draft" if status == "open" and index in annotated else status
                for index, status in enumerate(statuses)
            )
        if entry and set(entry.statuses) != {"done"} and implied == "done":
            self._notes.append(f"{path}: unfinished, and changed since its export; now a draft")
            implied = "draft"
        ranges = split_sentences(text, self._options.split, extents)
        return ranges, (implied,) * len(ranges)


def _touched(ranges: tuple[Span, ...], spans: list[Span]) -> frozenset[int]:
    """The indexes of the ranges that overlap any of the spans."""
    return frozenset(
        index
        for start, end in spans
        for index in range(
            bisect_right(ranges, start, key=itemgetter(1)),
            bisect_left(ranges, end, key=itemgetter(0)),
        )
    )


def _links_across_sentences(
    annotations: Annotations, text: str, ranges: tuple[Span, ...]
) -> Iterator[tuple[str, str]]:
    starts = [start for start, _ in ranges]
    entities = {entity.id: entity for entity in annotations.entities}
    for link in annotations.relations:
        source, target = entities[link.source], entities[link.target]
        if bisect_right(starts, source.start) != bisect_right(starts, target.start):
            told = f"{source.text_in(text)} → {link.label} → {target.text_in(text)}"
            yield from ((end.id, f"{told} (across sentences)") for end in (source, target))
