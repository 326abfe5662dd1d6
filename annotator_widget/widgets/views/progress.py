"""`project.progress()`."""

from __future__ import annotations

import pandas as pd

from annotator_widget.evaluation.progress.effort import suggestion_frame, time_frame
from annotator_widget.evaluation.progress.estimate import AHEAD, Estimate
from annotator_widget.evaluation.progress.report import Progress, measured, read_progress
from annotator_widget.evaluation.replay import whole_number
from annotator_widget.store.history import last_entry
from annotator_widget.widgets.shapes import Json
from annotator_widget.widgets.views.tables import records
from annotator_widget.widgets.views.view import View
from annotator_widget.workflow.workspace import Workspace

_MOST_CONFUSIONS, _MOST_OPENED = 10, 50


class ProgressView(View):
    """Counts show at once. Whatever needs a model waits for it."""

    entry = "views/progress/widget.js"

    def __init__(self, workspace: Workspace, annotator: str | None = None) -> None:
        super().__init__(workspace, annotator)
        self._read()
        self._start()

    @property
    def curve(self) -> pd.DataFrame:
        """F1 on the checks, with its 90% interval, by the number of sentences learned from."""
        return self._final.curve_frame()

    frame = curve

    @property
    def labels(self) -> pd.DataFrame:
        return self._final.label_frame()

    @property
    def confusions(self) -> pd.DataFrame:
        return self._final.confusion_frame()

    @property
    def suggestions(self) -> pd.DataFrame:
        return suggestion_frame(self._progress.sample.saves.values())

    @property
    def time(self) -> pd.DataFrame:
        return time_frame(self._progress.sample.saves.values())

    @property
    def f1(self) -> Estimate | None:
        """None with too little data."""
        return curve.estimate if (curve := self._final.curve) else None

    def forecast(self, sentences: int = AHEAD) -> Estimate | None:
        """What that many more sentences are likely to add to F1."""
        return self._final.gain(whole_number("sentences", sentences, least=1))

    @property
    def flattened(self) -> bool:
        return self._final.has_flattened

    def __str__(self) -> str:
        return "\n".join(self._final.verdict())

    @property
    def _final(self) -> Progress:
        self.wait()
        return self._progress

    def _read(self) -> None:
        self._entry = self._last_entry()
        self._show(read_progress(self._workspace))

    def _prepare(self) -> None:
        self._show(measured(self._progress, self._workspace, self._tell))

    def _show(self, progress: Progress) -> None:
        self._progress, done = progress, len(progress.sample.done)
        confusions = progress.confusion_frame().head(_MOST_CONFUSIONS)
        confusions["sentences"] = [ids[:_MOST_OPENED] for ids in confusions["sentences"]]
        gain = progress.gain()
        self._shown = {
            "done": done,
            "verdict": progress.verdict(),
            "curve": records(progress.curve_frame()),
            "forecast": gain and {"more": AHEAD, **gain._asdict()},
            "labels": records(progress.label_frame()),
            "confusions": records(confusions),
            "suggestions": records(self.suggestions),
            "time": records(self.time),
        }

    def _state(self) -> Json:
        return self._shown | {
            "outdated": self._failure is not None or self._last_entry() != self._entry
        }

    def _last_entry(self) -> int:
        with self._workspace.database.reading() as connection:
            return last_entry(connection)

    def _on_measure(self) -> None:
        if self._ready.is_set():
            self._read()
            self._ready.clear()
            self._run(self._prepare_once)
