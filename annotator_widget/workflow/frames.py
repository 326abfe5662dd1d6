"""A project as DataFrames. Offsets are into the documents."""

from __future__ import annotations

from bisect import bisect_right
from typing import Any

import pandas as pd

from annotator_widget.store.listings import list_history, list_sentences
from annotator_widget.workflow.exporting import all_documents
from annotator_widget.workflow.workspace import Workspace

_SENTENCE_COLUMNS = ["sentence", "document", "start", "end", "text", "status", "annotator"]
_SENTENCE_COLUMNS += ["disputed", "flagged", "note"]
_ANNOTATION_COLUMNS = ["document", "sentence", "status", "id", "label"]
_CREDIT_COLUMNS = ["origin", "author", "confidence", "note"]


def sentence_frame(workspace: Workspace) -> pd.DataFrame:
    with workspace.database.reading() as connection:
        rows = list_sentences(connection)
    return pd.DataFrame(rows, columns=_SENTENCE_COLUMNS)


def entity_frame(workspace: Workspace) -> pd.DataFrame:
    places = _Places(workspace)
    rows = [
        (
            *places.of(document.name, entity.start),
            *(entity.id, entity.label, entity.text_in(document.text), entity.start, entity.end),
            *(entity.spans, dict(entity.attributes)),
            *(entity.origin, entity.author, entity.confidence, entity.note),
        )
        for document in all_documents(workspace)
        for entity in document.annotations.entities
    ]
    return _annotation_frame(rows, ["text", "start", "end", "spans", "attributes"])


def relation_frame(workspace: Workspace) -> pd.DataFrame:
    places = _Places(workspace)
    rows = []
    for document in all_documents(workspace):
        entities = {entity.id: entity for entity in document.annotations.entities}
        for link in document.annotations.relations:
            ends = (entities[link.source], entities[link.target])
            rows.append(
                (
                    *places.of(document.name, ends[0].start),
                    *(link.id, link.label),
                    *(value for e in ends for value in (e.id, e.label, e.text_in(document.text))),
                    *(link.origin, link.author, link.confidence, link.note),
                )
            )
    own = [end + part for end in ("source", "target") for part in ("", "_label", "_text")]
    return _annotation_frame(rows, own)


def history_frame(workspace: Workspace) -> pd.DataFrame:
    with workspace.database.reading() as connection:
        rows = list_history(connection)
    columns = ["at", "annotator", "action", "sentence_id", "document", "start", "end", "seconds"]
    columns += ["status_before", "before", "after", "reason", "mode", "suggestions"]
    frame = pd.DataFrame([[row[name] for name in columns] for row in rows], columns=columns)
    frame["at"] = pd.to_datetime(frame["at"], utc=True)
    return frame.rename(columns={"sentence_id": "sentence"})


def uncertainty_frame(workspace: Workspace) -> pd.DataFrame:
    ranking = workspace.background.call(workspace.retraining(everything=True)).ranking
    scores = ranking.informativeness
    parts = pd.DataFrame(
        {
            "sentence": pd.array(ranking.scored, dtype="int64"),
            "informativeness": scores.values,
            "entity_uncertainty": scores.entity_uncertainty,
            "relation_uncertainty": scores.relation_uncertainty,
            "density": scores.density,
        }
    )
    sentences = sentence_frame(workspace).query("status in ('open', 'draft')")
    frame = sentences.astype({"sentence": "int64"}).merge(parts, on="sentence")
    frame = frame[["sentence", "text", *parts.columns[1:], "status", "document", "start", "end"]]
    frame = frame.sort_values("informativeness", ascending=False, kind="stable", ignore_index=True)
    frame.attrs["model"] = ranking.model
    return frame


def _annotation_frame(rows: list[Any], own_columns: list[str]) -> pd.DataFrame:
    frame = pd.DataFrame(rows, columns=_ANNOTATION_COLUMNS + own_columns + _CREDIT_COLUMNS)
    return frame.astype({"confidence": "float64"})


class _Places:
    def __init__(self, workspace: Workspace) -> None:
        self._sentences: dict[str, list[Any]] = {}
        with workspace.database.reading() as connection:
            rows = list_sentences(connection)
        for row in rows:
            self._sentences.setdefault(row.name, []).append(row)

    def of(self, document: str, offset: int) -> tuple[str, int, str]:
        """The document, and the id and status of its sentence at that offset."""
        sentences = self._sentences[document]
        sentence = sentences[bisect_right(sentences, offset, key=lambda row: row.start) - 1]
        return document, sentence.id, sentence.status
