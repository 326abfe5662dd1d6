"""Adding documents to a project: all of them or none, and none twice."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.documents import STATUSES, Document
from annotator_widget.formats.loaded import Corpus, Loaded
from annotator_widget.formats.manifest import checksum
from annotator_widget.store import documents
from annotator_widget.store.documents import Arrival, Identity
from annotator_widget.store.properties import read_schema, write_schema
from annotator_widget.workflow.register import BEING_ADDED, Register
from annotator_widget.workflow.reports import Report, counted
from annotator_widget.workflow.workspace import Workspace


def add_corpus(workspace: Workspace, corpus: Corpus, annotator: str | None = None) -> Report:
    annotator = annotator or workspace.annotator
    notes = list(corpus.notes)
    new: list[Arrival] = []
    renewed: list[Arrival] = []
    with workspace.database.writing() as connection:
        stored = documents.read_identities(connection)
        register = Register(stored)
        for loaded in corpus.loaded:
            name, place = loaded.document.name, loaded.path or loaded.document.name
            identity = Identity(name, name, loaded.path, checksum(loaded.document.text.encode()))
            id_ = register.find(identity)
            if (source := loaded.exported) and source.writer == workspace.id:
                if source.is_excerpt and register.has_name(source.document):
                    notes.append(f"{place}: left out, as it is an excerpt from this project")
                    continue
                id_ = id_ or register.find(replace(identity, name=source.document))
            if id_ is None:
                identity = register.enter(identity, loaded.folder)
                new.append(Arrival(identity, loaded.document, loaded.dependents))
                if identity.name != name:
                    notes.append(f"{place}: {name!r} is taken, so this one is {identity.name!r}")
            elif id_ != BEING_ADDED:
                document, refusal = _renewal(connection, id_, stored[id_], loaded)
                notes += [f"{place}: left out, as {refusal}"] if refusal else []
                if document:
                    renewed.append(Arrival(identity, document, loaded.dependents))
                    documents.renew_document(connection, id_, renewed[-1], annotator)
        documents.insert_documents(connection, new, annotator)
        taken = [arrival.document for arrival in (*new, *renewed)]
        schema = read_schema(connection).merged(corpus.schema)
        write_schema(connection, schema.covering(document.annotations for document in taken))
    if taken:
        workspace.changed()
    return Report(_summary(taken, len(renewed), len(corpus.loaded) - len(taken)), tuple(notes))


def _renewal(
    connection: Connection, id_: int, known: Identity, loaded: Loaded
) -> tuple[Document | None, str]:
    """What should replace a document that is there already, or else why nothing may."""
    arriving = loaded.document
    has_other_file = documents.read_standoff(connection, id_) != arriving.standoff
    if not (arriving.annotations if has_other_file else loaded.status_given or loaded.split_given):
        return None, ""
    (stored,) = documents.read_documents(connection, [id_])
    was_worked_on = documents.was_worked_on(connection, id_)
    new_claims = has_other_file and _claims(stored.annotations) != _claims(arriving.annotations)
    new_status = loaded.status_given and set(stored.statuses) != set(arriving.statuses)
    new_split = loaded.split_given and stored.ranges != arriving.ranges
    if not (new_claims or new_status or new_split):
        return None, ""
    is_from_another_file = bool(stored.annotations) and known.path != loaded.path
    if new_claims and (was_worked_on or is_from_another_file):
        told = "the project has this text with other annotations"
        return None, f"{told}. To keep both, add it under another name"
    if was_worked_on:
        return None, "it has been worked on, so its sentences and their statuses stay as they are"
    if not loaded.status_given and len({*stored.statuses}) == 1 and stored.statuses[0] != "open":
        return arriving.with_status(stored.statuses[0]), ""
    return arriving, ""


def _claims(annotations: Annotations) -> set[object]:
    claim_of = {entity.id: entity.claim for entity in annotations.entities}
    links = ((r.label, claim_of[r.source], claim_of[r.target]) for r in annotations.relations)
    return {*claim_of.values(), *links}


def _summary(taken: Sequence[Document], renewed: int, known: int) -> str:
    already = f" {counted(known, 'document')} {'was' if known == 1 else 'were'} already there."
    if not taken:
        return "Nothing to add." + already * bool(known)
    statuses = Counter(status for document in taken for status in document.statuses)
    parts = ", ".join(f"{statuses[status]:,} {status}" for status in STATUSES if statuses[status])
    entities = sum(len(document.annotations.entities) for document in taken)
    relations = sum(len(document.annotations.relations) for document in taken)
    told = f"Added {counted(len(taken), 'document')} with {counted(statuses.total(), 'sentence')}"
    told += f" ({parts})" if parts else ""
    if entities:
        told += f", {counted(entities, 'entity')} and {counted(relations, 'relation')}"
    if renewed:
        told += f". {renewed:,} of the documents replaced an earlier import that nobody had edited"
    return f"{told}." + already * bool(known)
