"""A project as DataFrames. Offsets are into the documents."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from annotator_widget.corpus.annotations import Entity, Relation
from annotator_widget.corpus.documents import STATUSES
from annotator_widget.store import listings
from annotator_widget.store.annotations import read_annotations
from annotator_widget.store.bulk import chunks, plain_rows
from annotator_widget.workflow.workspace import Workspace

_DOCUMENTS_AT_ONCE = 500
_SENTENCE_COLUMNS = ["sentence", "document", "start", "end", "text", "status", "annotator"]
_SENTENCE_COLUMNS += ["disputed", "flagged", "note"]
_ANNOTATION_COLUMNS = ["document", "sentence", "status", "id", "label"]
_CREDIT_COLUMNS = ["origin", "author", "confidence", "note"]


def sentence_frame(workspace: Workspace) -> pd.DataFrame:
    """Read in small transactions, so that a save never has long to wait."""
    with workspace.database.reading() as connection:
        ids = listings.list_document_ids(connection)
    parts = []
    for some in chunks(ids, _DOCUMENTS_AT_ONCE):
        with workspace.database.reading() as connection:
            found = plain_rows(
                connection, listings.sentence_listing(STATUSES, listings.in_documents(some))
            )
        parts.append(np.array(found, dtype=object).reshape(-1, len(_SENTENCE_COLUMNS)))
    frame = pd.DataFrame(np.concatenate(parts) if parts else [], columns=_SENTENCE_COLUMNS)
    return frame.infer_objects().astype({"disputed": bool, "flagged": bool})


def entity_frame(workspace: Workspace) -> pd.DataFrame:
    rows = [
        (
            *(place, sentence.id, sentence.status, entity.id, entity.label, text),
            *(entity.start, entity.end, entity.spans, dict(entity.attributes)),
            *(entity.origin, entity.author, entity.confidence, entity.note),
        )
        for entities, _ in _annotated(workspace)
        for (place, _), (sentence, entity, text) in entities.items()
    ]
    return _annotation_frame(rows, ["text", "start", "end", "spans", "attributes"])


def relation_frame(workspace: Workspace) -> pd.DataFrame:
    rows = []
    for entities, links in _annotated(workspace):
        for place, link in links:
            source, target = (entities.get((place, end)) for end in (link.source, link.target))
            if source and target:
                rows.append(
                    (
                        *(place, source[0].id, source[0].status, link.id, link.label),
                        *(
                            value
                            for _, e, text in (source, target)
                            for value in (e.id, e.label, text)
                        ),
                        *(link.origin, link.author, link.confidence, link.note),
                    )
                )
    own = [end + part for end in ("source", "target") for part in ("", "_label", "_text")]
    return _annotation_frame(rows, own)


def history_frame(workspace: Workspace) -> pd.DataFrame:
    with workspace.database.reading() as connection:
        rows = listings.list_history(connection)
    columns = ["at", "annotator", "action", "sentence_id", "document", "start", "end", "seconds"]
    columns += ["status_before", "before", "after", "reason", "mode", "suggestions"]
    frame = pd.DataFrame([[row[name] for name in columns] for row in rows], columns=columns)
    frame["at"] = pd.to_datetime(frame["at"], utc=True)
    return frame.rename(columns={"sentence_id": "sentence"})


def _annotation_frame(rows: list[Any], own_columns: list[str]) -> pd.DataFrame:
    frame = pd.DataFrame(rows, columns=_ANNOTATION_COLUMNS + own_columns + _CREDIT_COLUMNS)
    return frame.astype({"confidence": "float64"})


def _annotated(
    workspace: Workspace,
) -> Iterator[tuple[dict[tuple[str, str], tuple[Any, Entity, str]], list[tuple[str, Relation]]]]:
    """For some documents at a time: by (name, id) each entity's sentence and text; the links."""
    with workspace.database.reading() as connection:
        ids = listings.list_annotated_documents(connection)
    for some in chunks(ids, _DOCUMENTS_AT_ONCE // 5):
        which = listings.in_documents(some)
        with workspace.database.reading() as connection:
            found = read_annotations(connection, which)
            sentences = listings.list_sentences(connection, ("draft", "done", "skipped"), which)
        own = [(row, found[row.id]) for row in sentences if row.id in found]
        entities = {
            (row.name, e.id): (row, e, e.shifted(-row.start).text_in(row.text))
            for row, annotations in own
            for e in annotations.entities
        }
        yield entities, [(row.name, r) for row, annotations in own for r in annotations.relations]
