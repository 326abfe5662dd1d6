"""What to do with a document that is added when the project has it already."""

from __future__ import annotations

from sqlalchemy import Connection

from annotator_widget.corpus.claims import claims
from annotator_widget.corpus.documents import Document
from annotator_widget.corpus.schema import Schema
from annotator_widget.formats.loaded import Loaded
from annotator_widget.store import arrivals
from annotator_widget.store.arrivals import Known
from annotator_widget.store.documents import read_documents

_OTHER_ANNOTATIONS = (
    "the project has this text with other annotations. To keep both, say whose these are with "
    "annotator=… (--annotator)"
)


def renewal(connection: Connection, known: Known, loaded: Loaded) -> tuple[Document | None, str]:
    """What should replace the document, or else why nothing may."""
    arriving = loaded.document
    was_read = not loaded.from_standoff and any(status != "open" for status in arriving.statuses)
    if not (arriving.annotations or was_read or loaded.status_given or loaded.split_given):
        return None, ""
    is_same_file = loaded.from_standoff and (
        arrivals.read_standoff(connection, known.id) == arriving.standoff
    )
    if is_same_file and not (loaded.status_given or loaded.split_given):
        return None, ""
    (stored,) = read_documents(connection, [known.id])
    if stored.annotations and not (arriving.annotations or was_read):
        return None, ""
    new_claims = not is_same_file and _said(stored) != _said(arriving)
    new_status = set(stored.statuses) != set(arriving.statuses) and (
        loaded.status_given or (was_read and set(stored.statuses) == {"open"})
    )
    new_split = loaded.split_given and stored.ranges != arriving.ranges
    if not (new_claims or new_status or new_split):
        return None, ""
    was_worked_on = arrivals.was_worked_on(connection, known.id)
    is_from_elsewhere = bool(stored.annotations) and not (loaded.path == known.identity.path != "")
    if new_claims and (was_worked_on or is_from_elsewhere):
        return None, _OTHER_ANNOTATIONS
    if was_worked_on:
        return None, "it has been worked on, so its sentences and their statuses stay as they are"
    is_uniform = len({*stored.statuses}) == 1 and stored.statuses[0] != "open"
    if is_uniform and not (loaded.status_given or was_read):
        return arriving.with_status(stored.statuses[0]), ""
    return arriving, ""


def _said(document: Document) -> set[object]:
    return set(claims(document.annotations, Schema()))
