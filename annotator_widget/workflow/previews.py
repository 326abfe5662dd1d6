"""The preview of "everywhere" for use from Python."""

from __future__ import annotations

from collections.abc import Iterable

import pandas as pd

from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.store.steps import Step
from annotator_widget.workflow import everywhere
from annotator_widget.workflow.occurrences import Occurrence, Pattern
from annotator_widget.workflow.workspace import Workspace

_CONTEXT = 40


class Occurrences:
    """Where a term or a pair would be labelled. Nothing changes until `apply`."""

    def __init__(self, workspace: Workspace, pattern: Pattern) -> None:
        self._workspace, self._pattern, self._annotator = workspace, pattern, workspace.acting
        found = everywhere.preview(workspace, self._annotator, pattern, None).occurrences
        self._keys = dict(enumerate(occurrence.key for occurrence in found))
        columns = ["before", "match", "after", "replaces", "status", "document", "sentence"]
        self.table = pd.DataFrame([*map(_row, found)], columns=columns)

    def apply(self, rows: pd.DataFrame | None = None, *, skip: Iterable[int] = ()) -> Step:
        """Label all of them, or these `rows` of `table`, less the row numbers in `skip`."""
        chosen, skip = {*(self.table if rows is None else rows).index}, {*skip}
        if unknown := (chosen | skip) - self._keys.keys():
            raise AnnotatorError(f"The preview has no row {unknown.pop()!r}.")
        keys = [self._keys[row] for row in chosen - skip]
        return everywhere.apply(self._workspace, self._annotator, self._pattern, keys)

    def __len__(self) -> int:
        return len(self.table)

    def __repr__(self) -> str:
        return repr(self.table)

    def _repr_html_(self) -> str:
        table = self.table.to_html(max_rows=60, show_dimensions=True, na_rep="")
        return f'<div class="tex2jax_ignore mathjax_ignore">{table}</div>'


def _row(found: Occurrence) -> tuple[object, ...]:
    text, (start, _), (_, end) = found.text, min(found.spans), max(found.spans)
    around = (text[max(0, start - _CONTEXT) : start], text[start:end], text[end : end + _CONTEXT])
    return (*around, found.replaces, found.status, found.document, found.sentence)
