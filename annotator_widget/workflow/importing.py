"""Adding documents to a project: all of them or none, and none twice."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from itertools import count

from sqlalchemy import Connection

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.documents import STATUSES, Document
from annotator_widget.formats.loaded import Corpus, Loaded
from annotator_widget.formats.manifest import checksum
from annotator_widget.store import documents
from annotator_widget.store.documents import Arrival, Identity
from annotator_widget.store.properties import read_schema, write_schema
from annotator_widget.workflow.reports import Report, counted
from annotator_widget.workflow.workspace import Workspace


def add_corpus(workspace: Workspace, corpus: Corpus, annotator: str | None = None) -> Report:
    annotator = annotator or workspace.annotator
    notes = list(corpus.notes)
    new: list[Arrival] = []
    filled: list[Arrival] = []
    with workspace.database.writing() as connection:
        register = _Register(documents.read_identities(connection))
        for loaded in corpus.loaded:
            document = loaded.document
            identity = Identity(
                document.name, document.name, loaded.path, checksum(document.text.encode())
            )
            id_ = register.find(identity)
            if id_ is None:
                identity = register.enter(identity, loaded.folder)
                new.append(Arrival(identity, document, loaded.dependents, loaded.incomplete))
                if identity.name != document.name:
                    notes.append(
                        f"{_place(loaded)}: another document is named {document.name!r}, "
                        f"so this one is {identity.name!r}"
                    )
            elif id_ == _BEING_ADDED or set(document.statuses) <= {"open"}:
                continue
            elif documents.is_untouched(connection, id_):
                filled.append(Arrival(identity, document, loaded.dependents, loaded.incomplete))
                documents.fill_document(connection, id_, filled[-1], annotator)
            elif _differs(connection, id_, document):
                notes.append(
                    f"{_place(loaded)}: left out, as the project has this text with other "
                    "annotations. To keep both, add it under another name"
                )
        documents.insert_documents(connection, new, annotator)
        taken = [arrival.document for arrival in (*new, *filled)]
        schema = read_schema(connection).merged(corpus.schema)
        write_schema(connection, schema.covering(document.annotations for document in taken))
    if taken:
        workspace.changed()
    return Report(_summary(taken, len(filled), len(corpus.loaded) - len(taken)), tuple(notes))


_BEING_ADDED = -1


class _Register:
    """Knows a document again by its text together with its path or its name."""

    def __init__(self, stored: dict[int, Identity]) -> None:
        self._by_name = {(known.source_name, known.checksum): id_ for id_, known in stored.items()}
        self._by_name |= {(known.name, known.checksum): id_ for id_, known in stored.items()}
        self._by_path = {(known.path, known.checksum): id_ for id_, known in stored.items()}
        # Names become paths on export, where case may not count.
        self._names = {known.name.casefold() for known in stored.values()}

    def find(self, identity: Identity) -> int | None:
        by_path = self._by_path.get((identity.path, identity.checksum)) if identity.path else None
        return by_path or self._by_name.get((identity.name, identity.checksum))

    def enter(self, identity: Identity, folder: str) -> Identity:
        """Note a new document, under a name that no other has."""
        wanted = identity.name
        names = [wanted, f"{folder}/{wanted}"] if folder and folder[0] != "." else [wanted]
        numbered = (f"{wanted}-{number}" for number in count(2))
        name = next(
            n for some in (names, numbered) for n in some if n.casefold() not in self._names
        )
        self._names.add(name.casefold())
        self._by_path[identity.path, identity.checksum] = _BEING_ADDED
        return Identity(name, wanted, identity.path, identity.checksum)


def _differs(connection: Connection, id_: int, arriving: Document) -> bool:
    """Whether the annotations are neither those that were imported nor the present ones."""
    if documents.read_standoff(connection, id_) == arriving.standoff:
        return False
    (stored,) = documents.read_documents(connection, [id_])
    return _claims(stored.annotations) != _claims(arriving.annotations)


def _claims(annotations: Annotations) -> set[object]:
    claim_of = {entity.id: entity.claim for entity in annotations.entities}
    links = ((r.label, claim_of[r.source], claim_of[r.target]) for r in annotations.relations)
    return {*claim_of.values(), *links}


def _place(loaded: Loaded) -> str:
    return loaded.path or loaded.document.name


def _summary(taken: Iterable[Document], filled: int, known: int) -> str:
    taken = list(taken)
    already = f"{counted(known, 'document')} {'was' if known == 1 else 'were'} already there."
    if not taken:
        return f"Nothing to add. {already if known else ''}".strip()
    statuses = Counter(status for document in taken for status in document.statuses)
    parts = ", ".join(f"{statuses[status]:,} {status}" for status in STATUSES if statuses[status])
    entities = sum(len(document.annotations.entities) for document in taken)
    relations = sum(len(document.annotations.relations) for document in taken)
    told = f"Added {counted(len(taken), 'document')} with {counted(statuses.total(), 'sentence')}"
    told += f" ({parts})" if parts else ""
    told += (
        f", {counted(entities, 'entity')} and {counted(relations, 'relation')}."
        if entities
        else "."
    )
    told += f" {filled:,} of them had been added before as text alone." if filled else ""
    return f"{told} {already}" if known else told
