"""A brat collection, with a folder for each part of a split."""

from __future__ import annotations

from collections.abc import Iterable

from annotator_widget.formats.brat.collection import Collection
from annotator_widget.formats.writers.job import UNSPLIT, Job, Selection


def write(job: Job, part: str, selections: Iterable[Selection]) -> None:
    collection = Collection(job.schema, job.output, "" if part == UNSPLIT else f"{part}/")
    for selection in selections:
        if selection.is_whole:
            collection.add_whole(selection.document)
        else:
            collection.add_excerpt(*selection)
    job.notes += collection.notes
