"""JSON Lines with all that a project knows of each document. `readers/own.py` reads it back."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from annotator_widget.corpus.documents import Document
from annotator_widget.formats.manifest import to_json
from annotator_widget.formats.writers.job import Job, Selection


def write(job: Job, part: str, selections: Iterable[Selection]) -> None:
    with job.file(f"{part}.jsonl").open("wb") as file:
        for selection in selections:
            record, source = _record(job.as_document(selection)), selection.document
            if not selection.is_whole:
                record["excerpt_of"] = source.name
                for sentence, index in zip(record["sentences"], selection.indexes, strict=True):
                    sentence["source_start"] = source.ranges[index][0]
                job.lose_brat_lines(source)
            file.write(to_json(record) + b"\n")


def _record(document: Document) -> dict[str, Any]:
    sentences: list[dict[str, Any]] = [
        {"start": start, "end": end, "status": status}
        for (start, end), status in zip(document.ranges, document.statuses, strict=True)
    ]
    for index, note, flagged in document.remarks:
        sentences[index] |= {"note": note, "flagged": flagged}
    for index in document.incomplete:
        sentences[index]["incomplete"] = True
    annotations = document.annotations.to_json()
    for fields, entity in zip(annotations["entities"], document.annotations.entities, strict=True):
        fields |= {"start": entity.start, "end": entity.end, "text": entity.text_in(document.text)}
    optional = {"tokens": document.tokens, "brat": document.standoff}
    return {
        "id": document.name,
        "text": document.text,
        "metadata": document.metadata,
        "sentences": sentences,
        **annotations,
        **{name: value for name, value in optional.items() if value},
    }
