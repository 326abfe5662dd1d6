"""Removing documents from a project: all that are named, or none."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.store import removal
from annotator_widget.store.arrivals import find_known
from annotator_widget.store.bulk import chunks
from annotator_widget.store.sentences import count_sentences
from annotator_widget.workflow.reports import Report, counted
from annotator_widget.workflow.workspace import Workspace

_AT_ONCE = 2_000


def remove_documents(workspace: Workspace, given: Any, force: bool) -> Report:
    names = _names(given)
    with workspace.database.writing() as connection:
        found = {
            known.identity.name: known.id
            for some in chunks(names, _AT_ONCE)
            for known in find_known(connection, "name", some)
        }
        if missing := [name for name in names if name not in found]:
            raise AnnotatorError(
                f"The project has no document {missing[0]!r:.80}. `sentences()` lists their names. "
                "Nothing was removed."
            )
        groups = list(chunks(found.values(), _AT_ONCE))
        edited = [name for ids in groups for name in removal.worked_on_sentences(connection, ids)]
        if edited and not force:
            raise AnnotatorError(
                f"That would delete the work on {counted(len(edited), 'sentence')}, in "
                f"{edited[0]!r} for one. Nothing was removed; force=True (--force) does it."
            )
        before = count_sentences(connection)
        for ids in groups:
            removal.delete_documents(connection, ids)
        removal.note_removed(connection, names)
        gone = before - count_sentences(connection)
    workspace.changed()
    return Report(f"Removed {counted(len(names), 'document')} with {counted(gone, 'sentence')}.")


def _names(given: Any) -> list[str]:
    if hasattr(given, "columns"):
        if "document" not in given.columns:
            raise AnnotatorError("The table needs a column named document.")
        given = given["document"]
    is_one = isinstance(given, str) or not isinstance(given, Iterable)
    return list(dict.fromkeys(map(str, [given] if is_one else given)))
