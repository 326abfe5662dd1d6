"""`project.audit()`."""

from __future__ import annotations

import pandas as pd

from annotator_widget.corpus.documents import Sentence
from annotator_widget.evaluation.audit.judging import Entry
from annotator_widget.evaluation.audit.session import FEWEST_FOR_A_MODEL, Audit
from annotator_widget.widgets.shapes import Json, sentence_json
from annotator_widget.widgets.views.view import View
from annotator_widget.workflow.workspace import Workspace

_PAGE = 8
_NEW = "proposed"


class Auditor(View):
    """Inconsistencies show at once, and the models' findings join them."""

    entry = "views/audit/widget.js"

    def __init__(self, workspace: Workspace, annotator: str | None = None) -> None:
        super().__init__(workspace, annotator)
        self._audit = Audit(self._workspace, self._annotator)
        # The finding in hand; and where it was, for when it goes.
        self._key: str | None = None
        self._index, self._kind = 0, ""
        self._start()

    @property
    def frame(self) -> pd.DataFrame:
        """A row for each open finding, likeliest first. Waits for the models."""
        self.wait()
        self._follow()
        with self._lock:
            return self._audit.frame()

    def accept(self, finding: str) -> None:
        """Apply the fix with this key, from the frame's column `finding`."""
        with self._lock:
            self._audit.accept(finding)
        self._publish()

    def dismiss(self, finding: str) -> None:
        with self._lock:
            self._audit.dismiss(finding)
        self._publish()

    def _prepare(self) -> None:
        self._tell("Comparing the sentences.", None)
        self._follow()
        self._publish()
        self._audit.ask_models(self._tell)
        self._follow()

    def _follow(self) -> None:
        with self._lock:
            self._audit.refresh()
        self._audit.judge()
        with self._lock:
            self._audit.refresh()

    def _state(self) -> Json:
        audit = self._audit
        entries = [e for e in audit.entries if self._kind in ("", e.finding.fix.kind)]
        kept = (
            index for index, entry in enumerate(entries) if self._key and entry.key == self._key
        )
        self._index = max(0, min(next(kept, self._index), len(entries) - 1))
        if self._key and entries:
            self._key = entries[self._index].key
        offset = self._index // _PAGE * _PAGE
        return {
            "rows": [_row_json(entry) for entry in entries[offset : offset + _PAGE]],
            "offset": offset,
            "page": _PAGE,
            "index": self._index,
            "matching": len(entries),
            "kind": self._kind,
            "kinds": sorted(
                {entry.finding.fix.kind for entry in audit.entries} | {self._kind} - {""}
            ),
            "case": self._case_json(entries[self._index]) if entries else None,
            "done": len(audit.done),
            "judged": audit.has_judged,
            "too_few": len(audit.done) < FEWEST_FOR_A_MODEL,
            "engine": audit.engine,
            "dismissed": audit.dismissed,
            "can_undo": audit.can_undo,
        }

    def _case_json(self, entry: Entry) -> Json:
        finding, sentence = entry.finding, entry.sentence
        fixed = finding.fix.applied(sentence.annotations, _NEW)
        return _row_json(entry) | {
            "reason": finding.reason,
            "lost": self._audit.lines_lost(entry),
            "subject": finding.fix.subject or _NEW,
            "now": sentence_json(sentence),
            "fixed": sentence_json(Sentence(sentence.text, fixed)),
            "examples": [
                {"id": id_, "text": self._audit.done[id_].text} for id_ in finding.examples
            ],
        }

    def _on_accept(self, key: str) -> None:
        self._key = key
        self.accept(key)

    def _on_dismiss(self, key: str) -> None:
        self._key = key
        self.dismiss(key)

    def _on_undo(self) -> None:
        with self._lock:
            self._key = self._audit.undo()

    def _on_restore(self) -> None:
        with self._lock:
            self._audit.restore_dismissed()

    def _on_move(self, index: int) -> None:
        # No finding has this key, so the one at the index is taken in hand.
        self._key, self._index = "?", int(index)

    def _on_filter(self, kind: str) -> None:
        self._kind, self._key, self._index = kind, None, 0


def _row_json(entry: Entry) -> Json:
    finding = entry.finding
    return {
        "key": entry.key,
        "sentence": finding.sentence_id,
        "kind": finding.fix.kind,
        "score": finding.score,
        "fix": finding.fix.described(entry.sentence),
        "text": entry.sentence.text[:200],
    }
