"""The files of a brat collection, before they are written."""

from __future__ import annotations

from itertools import accumulate, count, pairwise

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.documents import Document, Sentence
from annotator_widget.corpus.schema import Schema
from annotator_widget.formats.brat.conf_writing import annotation_conf, visual_conf
from annotator_widget.formats.brat.names import BratNames
from annotator_widget.formats.brat.patching import write_standoff
from annotator_widget.formats.manifest import Entry, checksum


class Collection:
    def __init__(self, schema: Schema) -> None:
        self._names = BratNames(schema)
        self._stems: set[str] = set()
        # By path within the collection.
        self.files = {
            "annotation.conf": annotation_conf(self._names).encode(),
            "visual.conf": visual_conf(self._names).encode(),
        }
        self.entries: dict[str, Entry] = {}
        self.notes: list[str] = []

    def add_whole(self, document: Document) -> None:
        patched = write_standoff(document, self._names)
        entry = Entry(
            document.name, checksum(document.text.encode()), document.ranges, document.statuses
        )
        stem = self._add(document.name, document.text, patched.content, entry)
        self.notes += [
            f"{stem}.ann: removed or shortened {line!r}, which referred to something deleted"
            for line in patched.orphaned
        ]

    def add_excerpt(self, document: Document) -> int:
        """Write the done sentences, one after another on lines of their own, and count them."""
        finished = {index for index, status in enumerate(document.statuses) if status == "done"}
        if unfit := len(finished & document.incomplete):
            self.notes.append(
                f"{document.name}: left out {unfit} of its done sentences, in which an imported "
                "entity does not fit the text. Check and save them, or finish the document"
            )
        sentences = document.sentences()
        done = [(document.ranges[i], sentences[i]) for i in sorted(finished - document.incomplete)]
        if not done:
            return 0
        starts = list(accumulate((len(sentence.text) + 1 for _, sentence in done), initial=0))
        entities = (
            entity.shifted(start)
            for (_, sentence), start in zip(done, starts, strict=False)
            for entity in sentence.annotations.entities
        )
        excerpt = Sentence(
            "".join(f"{sentence.text}\n" for _, sentence in done),
            Annotations.linked(entities, document.annotations.relations),
        )
        patched = write_standoff(document, self._names, excerpt)
        ranges = tuple((start, end - 1) for start, end in pairwise(starts))
        entry = Entry(
            document.name,
            checksum(excerpt.text.encode()),
            ranges,
            tuple("done" for _ in done),
            tuple(s for s, _ in done),
        )
        stem = self._add(f"{document.name}.excerpt", excerpt.text, patched.content, entry)
        kept = {entity.id for entity in excerpt.annotations.entities}
        leaving = sum(
            (r.source in kept) != (r.target in kept) for r in document.annotations.relations
        )
        if lost := leaving + len(patched.orphaned):
            self.notes.append(
                f"{stem}.ann: left out or shortened {lost} of the document's lines, which refer "
                "to something unfinished or deleted"
            )
        return len(done)

    def _add(self, name: str, text: str, standoff: str, entry: Entry) -> str:
        stems = (name if number == 1 else f"{name}-{number}" for number in count(1))
        stem = next(stem for stem in stems if stem.casefold() not in self._stems)
        self._stems.add(stem.casefold())
        self.files[f"{stem}.txt"] = text.encode()
        self.files[f"{stem}.ann"] = standoff.encode()
        self.entries[f"{stem}.txt"] = entry
        return stem
