"""`project.explore()`. The pool stays in Python: the browser gets a page of it, and the map."""

from __future__ import annotations

import threading
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd

from annotator_widget.evaluation.exploring import MEASURES, Browser, Query
from annotator_widget.evaluation.sentence_map import Points, sentence_map
from annotator_widget.widgets.shapes import Json
from annotator_widget.widgets.views.detail import detail_json
from annotator_widget.widgets.views.shades import map_shades
from annotator_widget.widgets.views.tables import records
from annotator_widget.widgets.views.view import View
from annotator_widget.workflow.studio import CACHE_FOLDER
from annotator_widget.workflow.uncertainty import STATES, WAITING, Pool, as_shown, weighed
from annotator_widget.workflow.workspace import Workspace

_PAGE = 10
_LONGEST_IN_A_ROW = 300


class _Stopped(Exception):
    """The user has stopped the scoring."""


class Explorer(View):
    entry = "views/explore/widget.js"

    def __init__(self, workspace: Workspace, annotator: str | None = None) -> None:
        super().__init__(workspace, annotator)
        self._pool, self._query, self._offset = (
            Pool(self._workspace),
            Query(workspace.settings.beta),
            0,
        )
        self._browser = Browser(self._pool.read(), None)
        self._ticked: list[int] = []
        self._chosen: int | None = None
        self._detail: Json | None = None
        # The outline of the pool that the map is of, with its points.
        self._map: tuple[object, Points] | None = None
        self._sent: list[bytes] = []
        self._ordered: tuple[object, Any] = (None, None)
        self._mapping, self._scoring, self._reading = (threading.Lock() for _ in range(3))
        self._stop = threading.Event()
        self._start()
        self._run(self._lay_out)

    @property
    def frame(self) -> pd.DataFrame:
        """The rows of the table, as it is filtered, weighed and sorted. Waits for the scores."""
        self.wait()
        with self._lock:
            return self._rows(self._order())

    @property
    def selection(self) -> pd.DataFrame:
        """The ticked rows, or all the rows of the table if none is ticked."""
        self.wait()
        with self._lock:
            return self._rows(self._positions(self._ticked) if self._ticked else self._order())

    def _prepare(self) -> None:
        with self._scoring:
            self._pool.catch_up(self._tell, score_all=False)
        self._read()

    def _follow(self) -> None:
        self._read()
        self._publish()
        if self._browser.points is None:
            self._run(self._lay_out)
        is_idle = self._ready.is_set() and not self._workspace.background.busy
        if is_idle and self._pool.fits_working_set(self._browser.table):
            self._score_the_rest()
        self._look_closer()

    def _read(self) -> None:
        with self._reading:
            table, known = self._pool.read(), self._map
            points = known[1] if known and known[0] == table.attrs["outline"] else None
            browser = Browser(table, points)
            with self._lock:
                self._browser = browser

    def _lay_out(self) -> None:
        with self._mapping:
            table = self._browser.table
            if self._browser.points is None:
                cache, keys = self._workspace.folder / CACHE_FOLDER, table["fingerprint"].to_numpy()
                points = sentence_map(cache, keys, table["text"].tolist(), self._tell)
                self._map = (table.attrs["outline"], points)
                self._read()

    def _score_the_rest(self) -> None:
        def tell(note: str, share: float | None) -> None:
            if self._stop.is_set():
                raise _Stopped
            self._changed.set()
            self._tell(note, share)

        if self._scoring.acquire(blocking=False):
            self._stop.clear()
            try:
                with suppress(_Stopped):
                    self._pool.score_the_rest(tell)
            finally:
                self._scoring.release()
            self._read()

    def _look_closer(self) -> None:
        chosen = self._chosen
        detail = None if chosen is None else detail_json(self._workspace, chosen)
        with self._lock:
            if chosen == self._chosen:
                self._detail = detail

    def _order(self) -> Any:
        if self._ordered[0] != (state := (self._browser, self._query)):
            self._ordered = (state, self._browser.ordered(self._query))
        return self._ordered[1]

    def _positions(self, ids: list[int]) -> Any:
        known = self._browser.table["sentence"].to_numpy()
        places = zip(known.searchsorted(np.array(ids, int)), ids, strict=True)
        return np.array([at for at, id_ in places if at < len(known) and known[at] == id_], int)

    def _rows(self, positions: Any) -> pd.DataFrame:
        rows = self._browser.table.iloc[positions]
        query = self._query
        return as_shown(rows.assign(informativeness=weighed(rows, query.beta, query.weight)))

    def _state(self) -> Json:
        browser, order, settings = self._browser, self._order(), self._workspace.settings
        self._offset = max(0, min(self._offset, (len(order) - 1) // _PAGE * _PAGE))
        page = order[self._offset : self._offset + _PAGE]
        rows = self._rows(page)[
            ["sentence", "text", *MEASURES, "labels", "score", "model", "status"]
        ]
        rows = rows.assign(text=[text[:_LONGEST_IN_A_ROW] for text in rows["text"]], point=page)
        states = browser.table["score"][browser.having(WAITING)].value_counts()
        chosen = self._positions([] if self._chosen is None else [self._chosen])
        return {
            "query": asdict(self._query),
            "rows": records(rows),
            "offset": self._offset,
            "page": _PAGE,
            "matching": len(order),
            "ticked": self._ticked,
            "ticked_points": self._positions(self._ticked).tolist(),
            "chosen": self._chosen,
            "chosen_point": int(chosen[0]) if len(chosen) else None,
            "detail": self._detail,
            "model": browser.table.attrs["model"],
            "learning": self._workspace.background.busy,
            "serving": self._workspace.serving.note,
            "counts": {state: int(states[state]) for state in STATES},
            "scoring": self._scoring.locked(),
            "can_stop": self._scoring.locked() and self._ready.is_set(),
            "batch_size": settings.batch_size,
            "project_beta": settings.beta,
            "scale": self._send_map(),
        }

    def _send_map(self) -> list[float] | None:
        """As a message, which a saved notebook does not keep. Returns the colours' range."""
        if (points := self._browser.points) is None:
            return None
        labels = [label.name for label in self._workspace.schema.entities]
        shades, flags, scale = map_shades(self._browser, self._query, labels)
        parts = [(points * 65_535).astype("<u2").tobytes(), shades.tobytes(), flags.tobytes()]
        if parts != self._sent:
            has_moved = parts[:1] != self._sent[:1]
            self.panel.send({"type": "map"}, parts[::-1] if has_moved else parts[:0:-1])
            self._sent = parts
        return scale

    def _on_hello(self) -> None:
        self._sent = []

    def _on_query(self, **changes: Any) -> None:
        if "lasso" in changes:
            changes["lasso"] = tuple(map(tuple, changes["lasso"]))
        with self._lock:
            self._query = replace(self._query, **changes)
            self._offset *= changes.keys() == {"colour"}

    def _on_page(self, offset: int) -> None:
        self._offset = int(offset)

    def _on_tick(self, sentences: list[int], ticked: bool) -> None:
        self._ticked = [id_ for id_ in self._ticked if id_ not in sentences] + sentences * ticked

    def _on_choose(self, sentence: int | None = None, point: int | None = None) -> None:
        with self._lock:
            if point is not None:
                sentence = int(self._browser.table["sentence"].iloc[point])
                for rank in np.flatnonzero(self._order() == point):
                    self._offset = int(rank) // _PAGE * _PAGE
            self._chosen = sentence
        self._run(self._look_closer)

    def _on_hover(self, point: int) -> None:
        text = self._browser.table["text"].iloc[point][:_LONGEST_IN_A_ROW]
        self.panel.send({"type": "hover", "point": point, "text": text})

    def _on_queue(self) -> None:
        with self._lock:
            top = self._order()[: self._workspace.settings.batch_size]
            ids = self._ticked or self._browser.table["sentence"].iloc[top].tolist()
        self.annotate(ids)
        self._ticked = []

    def _on_score_all(self) -> None:
        self._run(self._score_the_rest)

    def _on_stop(self) -> None:
        self._stop.set()

    def _on_adopt_beta(self) -> None:
        self._workspace.configure({"beta": self._query.beta})
