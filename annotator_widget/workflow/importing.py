"""Adding documents to a project: all of them or none, and none twice."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from sqlalchemy import Connection

from annotator_widget.corpus.documents import STATUSES, Document
from annotator_widget.formats.garbage import collecting_seldom
from annotator_widget.formats.loaded import Corpus, Loaded, ReadOptions
from annotator_widget.formats.manifest import checksum
from annotator_widget.formats.sources import Stream
from annotator_widget.store import arrivals
from annotator_widget.store.arrivals import Arrival, Identity, Known
from annotator_widget.store.listings import count_project
from annotator_widget.store.properties import read_schema, write_schema
from annotator_widget.workflow.brat_batches import refuse_stray_batch, take_back
from annotator_widget.workflow.register import BEING_ADDED, Register
from annotator_widget.workflow.renewal import renewal
from annotator_widget.workflow.reports import Report, counted
from annotator_widget.workflow.second_versions import add_version
from annotator_widget.workflow.team import checked_name
from annotator_widget.workflow.workspace import Workspace

_DOCUMENTS_AT_ONCE, _CHARACTERS_AT_ONCE = 5_000, 4_000_000
_RENAMINGS_NAMED = 20


@collecting_seldom()
def add_corpus(
    workspace: Workspace, corpus: Corpus | Stream, annotator: str | None = None
) -> Report:
    """One transaction, which takes the documents a few thousand at a time."""
    stream = corpus if isinstance(corpus, Stream) else Stream([corpus], ReadOptions())
    adding = _Import(workspace, annotator, stream)
    groups = _in_groups(stream)
    # Most sources are read to their end here, before anyone has to wait for the store.
    first = list(islice(groups, 1))
    with workspace.database.writing() as connection:
        arrivals.prepare_for_many(connection)
        for group in chain(first, groups):
            adding.take(connection, group)
        write_schema(connection, stream.widened(read_schema(connection)))
        report = adding.report(connection)
    if adding.changed_anything:
        workspace.changed()
    return report


def _in_groups(arriving: Iterable[Loaded]) -> Iterator[list[Loaded]]:
    group: list[Loaded] = []
    size = 0
    for loaded in arriving:
        group.append(loaded)
        size += len(loaded.document.text)
        if len(group) == _DOCUMENTS_AT_ONCE or size > _CHARACTERS_AT_ONCE:
            yield group
            group, size = [], 0
    yield group


class _Import:
    def __init__(self, workspace: Workspace, annotator: str | None, stream: Stream) -> None:
        self._project, self._stream, self._is_named = workspace.id, stream, annotator is not None
        self._annotator = workspace.annotator if annotator is None else checked_name(annotator)
        self._notes = stream.notes
        self._counts: Counter[str] = Counter()
        self._statuses: Counter[str] = Counter()
        self._batches: list[str] = []

    @property
    def changed_anything(self) -> bool:
        return bool(self._batches or (+self._counts).keys() - {"known", "conversions"})

    def take(self, connection: Connection, group: list[Loaded]) -> None:
        register = Register(connection, group)
        repeats: list[Loaded] = []
        new: list[Arrival] = []
        for loaded in group:
            name, text = loaded.document.name, loaded.document.text
            identity = Identity(name, name, loaded.path, checksum(text.encode()))
            known = register.find(identity)
            if (source := loaded.exported) and source.writer == self._project:
                if source.batch:
                    status = self._stream.status
                    told = take_back(connection, self._annotator, loaded, status, self._notes)
                    self._batches.append(told)
                    continue
                if source.is_excerpt and register.has_name(source.document):
                    self._counts["conversions"] += 1
                    continue
                known = known or register.find(identity._replace(name=source.document))
            if known is None:
                refuse_stray_batch(connection, loaded)
                new.append(self._named(loaded, register.enter(identity, loaded.folder)))
            elif known.id == BEING_ADDED:
                repeats.append(loaded)
            else:
                self._renew(connection, known, loaded, identity)
        arrivals.insert_documents(connection, new, self._annotator)
        if repeats:
            self.take(connection, repeats)

    def report(self, connection: Connection) -> Report:
        counts = self._counts
        disputed = count_project(connection)["disputed"] if counts["versions"] else 0
        if (more := counts["renamed"] - _RENAMINGS_NAMED) > 0:
            self._notes.append(f"{more:,} more documents have other names, as theirs were taken")
        told = [*self._batches]
        if counts["versions"]:
            told.append(
                f"Added {self._annotator}'s version of {counted(counts['versions'], 'sentence')}. "
                f"Disputed in the project: {disputed:,}; see `agreement()` and `review()`."
            )
        if counts["documents"]:
            told.append(self._added())
        elif not told:
            told.append("Nothing to add.")
        if known := counts["known"]:
            told.append(
                f"{counted(known, 'document')} {'was' if known == 1 else 'were'} already there."
            )
        if conversions := counts["conversions"]:
            told.append(
                f"Left out {conversions:,} that this project exported as excerpts or conversions."
            )
        if counts["described"]:
            told.append(f"Updated the metadata of {counts['described']:,}.")
        if self._notes:
            told.append(f"{counted(len(self._notes), 'note')} on what was changed or left out.")
        return Report(" ".join(told), tuple(self._notes))

    def _named(self, loaded: Loaded, identity: Identity) -> Arrival:
        if (name := identity.source_name) != identity.name:
            self._counts["renamed"] += 1
            if self._counts["renamed"] <= _RENAMINGS_NAMED:
                told = f"another text has the name {name!r}, so this one is {identity.name!r}"
                self._notes.append(f"{loaded.path or name}: {told}")
        self._count(loaded.document)
        return Arrival(identity, loaded.document, loaded.dependents)

    def _renew(
        self, connection: Connection, known: Known, loaded: Loaded, identity: Identity
    ) -> None:
        if self._is_named and self._took_as_version(connection, known, loaded):
            return
        document, refusal = renewal(connection, known, loaded)
        if refusal:
            self._leave_out(loaded, refusal)
            return
        if document:
            arrival = Arrival(identity, document, loaded.dependents)
            arrivals.renew_document(connection, known.id, arrival, self._annotator)
            self._count(document)
        self._counts["renewed" if document else "known"] += 1
        metadata = {**(known.metadata or {}), **loaded.document.metadata}
        if metadata and metadata != known.metadata:
            arrivals.write_metadata(connection, known.id, metadata)
            self._counts["described"] += 1

    def _took_as_version(self, connection: Connection, known: Known, loaded: Loaded) -> bool:
        version = add_version(connection, known.id, loaded.document, self._annotator)
        if version is None:
            return False
        self._counts["versions"] += version.sentences
        self._counts["known"] += not version.sentences
        place = loaded.path or loaded.document.name
        if version.edited:
            edited = counted(version.edited, "sentence")
            self._notes.append(f"{place}: left {edited} as {self._annotator} edited them here")
        if version.sentences and (version.left_out or loaded.dependents):
            told = "a second version keeps no events, and no relations across sentences"
            self._notes.append(f"{place}: {told}")
        return True

    def _leave_out(self, loaded: Loaded, why: str) -> None:
        self._notes.append(f"{loaded.path or loaded.document.name}: left out, as {why}")
        self._counts["known"] += 1

    def _count(self, document: Document) -> None:
        counts = self._counts
        counts["documents"] += 1
        for status in document.statuses:
            self._statuses[status] += 1
        if document.annotations.entities:
            counts["entities"] += len(document.annotations.entities)
            counts["relations"] += len(document.annotations.relations)

    def _added(self) -> str:
        counts, statuses = self._counts, self._statuses
        parts = ", ".join(
            f"{statuses[status]:,} {status}" for status in STATUSES if statuses[status]
        )
        told = f"Added {counted(counts['documents'], 'document')}"
        told += f" with {counted(statuses.total(), 'sentence')}" + (f" ({parts})" if parts else "")
        if counts["entities"]:
            entities = counted(counts["entities"], "entity")
            told += f", {entities} and {counted(counts['relations'], 'relation')}"
        if renewed := counts["renewed"]:
            told += (
                f". {renewed:,} of the documents replaced an earlier import that nobody had edited"
            )
        return f"{told}."
