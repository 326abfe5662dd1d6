"""Writing a project as a brat collection."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from annotator_widget.corpus.documents import Document
from annotator_widget.formats.brat.collection import Collection
from annotator_widget.formats.manifest import MANIFEST
from annotator_widget.formats.output import write_folder
from annotator_widget.store.bulk import chunks
from annotator_widget.store.documents import read_documents
from annotator_widget.store.listings import list_document_ids
from annotator_widget.workflow.reports import Report, counted
from annotator_widget.workflow.workspace import Workspace

FORMATS = ("brat",)


def all_documents(workspace: Workspace) -> Iterator[Document]:
    """Read in small transactions, so that a save never has long to wait."""
    with workspace.database.reading() as connection:
        ids = list_document_ids(connection)
    for some in chunks(ids, 50):
        with workspace.database.reading() as connection:
            documents = read_documents(connection, some)
        yield from documents


def export_brat(workspace: Workspace, folder: Path, whole_documents: bool) -> Report:
    documents = list(all_documents(workspace))
    collection = Collection(workspace.schema)
    unfinished = [d for d in documents if set(d.statuses) - {"done"}]
    excerpted = [] if whole_documents else [d for d in unfinished if "done" in d.statuses]
    whole = documents if whole_documents else [d for d in documents if set(d.statuses) <= {"done"}]
    for document in whole:
        collection.add_whole(document)
    sizes = [size for size in map(collection.add_excerpt, excerpted) if size]
    names = {document.name for document in documents}
    removed = write_folder(folder, collection.files, collection.entries, workspace.id, names)

    left = sum(status != "done" for document in unfinished for status in document.statuses)
    told = f"Wrote {counted(len(whole), 'whole document')}"
    if sizes:
        told += f", and {counted(sum(sizes), 'done sentence')} of {len(sizes):,} more as excerpts,"
    told += f" to {folder}."
    if removed:
        told += (
            f" Removed {len(removed):,} outdated files of the last export, such as {removed[-1]}."
        )
    remaining = f"{counted(left, 'unfinished sentence')} in {counted(len(unfinished), 'document')}"
    if left and whole_documents:
        told += f" That includes {remaining}, which may lack annotations; {MANIFEST} lists them."
    elif left:
        name = (excerpted or unfinished)[0].name
        told += (
            f"\nLeft out: {remaining}. Go on annotating, or finish one document with\n"
            f"    left = project.sentences().query(\"status != 'done'\")\n"
            f"    project.annotate(left[left.document == {name!r}].head(50))\n"
            "`whole_documents=True` (`--whole-documents`) writes them as they are."
        )
    return Report(told, tuple(collection.notes))
