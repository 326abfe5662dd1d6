"""Reading texts with the brat files that lie beside them."""

from __future__ import annotations

import os
from pathlib import Path

from annotator_widget.corpus.annotations import Span, Spans
from annotator_widget.corpus.documents import NO_ANNOTATIONS, Document, Status
from annotator_widget.corpus.schema import Schema
from annotator_widget.corpus.splitting import split_sentences, without_cuts
from annotator_widget.formats.brat.alignment import realign
from annotator_widget.formats.brat.conf_reading import Configuration, read_configuration
from annotator_widget.formats.brat.names import with_imported_names
from annotator_widget.formats.brat.standoff import LabelsInUse, Standoff, read_standoff
from annotator_widget.formats.loaded import Exported, Loaded, require_storable
from annotator_widget.formats.manifest import Entry, checksum
from annotator_widget.formats.placing import links_across_sentences, require_within_limits, touched
from annotator_widget.formats.reading import Reading
from annotator_widget.formats.text import BOM
from annotator_widget.formats.walking import PARTS, Files


class BratReader:
    """Reads the documents of one folder, or one document."""

    def __init__(self, source: Path, reading: Reading) -> None:
        self._reading, self._options, self._notes = reading, reading.options, reading.notes
        root = source if source.is_dir() else source.parent
        self._root_length = 0 if root == Path() else len(os.path.join(root, ""))  # noqa: PTH118
        self._folder, self._full_root = root.resolve().name, os.path.join(root.resolve(), "")  # noqa: PTH118
        self._in_use = LabelsInUse()
        self._configurations: dict[Path, Configuration] = {}

    def schema(self) -> Schema:
        """What the configurations and the files that have been read declare."""
        schema = Schema()
        labels: dict[str, str] = {}
        for configuration in self._configurations.values():
            schema = schema.merged(configuration.schema)
            labels |= configuration.labels
        return with_imported_names(
            schema.merged(self._in_use.schema()), labels | self._in_use.names
        )

    def is_exported(self, files: Files) -> bool:
        return self._manifest_entry(files[".txt"])[0] is not None

    def document(self, files: Files, text: str) -> Loaded:
        path = files[".txt"]
        relative = path[self._root_length :].removeprefix(f".{os.sep}")
        wanted = (".ann",) if ".ann" in files else PARTS
        parts = [files[s] for s in wanted if s in files and self._options.annotations]
        standoff = self._read_standoff(parts, text, self._labels_for(os.path.split(path)[0]))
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
            relative.replace(os.sep, "/")[: -len(".txt")],
            text,
            annotations,
            ranges,
            statuses,
            "".join(line.raw for line in standoff.lines),
            touched(ranges, misfits),
            entry.metadata if entry else {},
            remarks=entry.remarks if entry and entry.ranges == ranges else (),
        )
        require_within_limits(document, path)
        dependents = (*standoff.dependents(), *links_across_sentences(document))
        full_path = self._full_root + relative
        require_storable(full_path, f"The file name {full_path!r}")
        return Loaded(document, full_path, self._folder, dependents, exported, from_standoff=True)

    def _labels_for(self, folder: str) -> dict[str, str]:
        path = self._reading.nearest(folder, "annotation.conf")
        if path is None:
            return {}
        if path not in self._configurations:
            self._configurations[path] = read_configuration(path, self._reading.text_of)
            self._notes += [f"{p}; line left out" for p in self._configurations[path].problems]
        return self._configurations[path].labels

    def _read_standoff(self, parts: list[str], text: str, labels: dict[str, str]) -> Standoff:
        if not parts:
            return Standoff([], NO_ANNOTATIONS)
        contents = [self._reading.text_of(path) for path in parts]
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

    def _manifest_entry(self, path: str) -> tuple[Entry | None, Exported | None]:
        found = self._options.annotations and self._reading.manifest_for(*os.path.split(path))
        if not found or not (entry := found[0].texts.get(found[1])):
            return None, None
        batch = entry if entry.sent else None
        return entry, Exported(found[0].writer, entry.document, bool(entry.source_ranges), batch)

    def _sentences(
        self, path: str, text: str, extents: list[Span], implied: Status, entry: Entry | None
    ) -> tuple[Spans, tuple[Status, ...]]:
        """Ranges and statuses: from the manifest of an export, or else by splitting."""
        if entry and checksum(text.encode()) == entry.sha256:
            ranges = without_cuts(entry.ranges, extents)
            status_of = dict(zip(entry.ranges, entry.statuses, strict=True))
            annotated = touched(ranges, extents)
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
