"""Sorting, searching and selecting in the pool. Nothing here asks a model."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from annotator_widget.corpus.errors import require_choice
from annotator_widget.evaluation.sentence_map import Points
from annotator_widget.learning.informativeness import Floats
from annotator_widget.workflow.scores import PARTS
from annotator_widget.workflow.uncertainty import WAITING, weighed

MEASURES = ("informativeness", *PARTS)
_SHOWN = {"waiting": WAITING, "done": ("done",), "all": (*WAITING, "done", "skipped")}
Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Query:
    beta: float = 1.0
    # How much entities count, from 0 to 1; relations count for the rest.
    weight: float = 0.5
    sort: str = "informativeness"
    descending: bool = True
    colour: str = "informativeness"
    search: str = ""
    # Only sentences in which the model finds this label.
    label: str = ""
    show: str = "waiting"
    # The corners of a region of the map.
    lasso: tuple[tuple[float, float], ...] = ()

    def __post_init__(self) -> None:
        require_choice("column", self.sort, (*MEASURES, "text", "labels"))
        require_choice("colour", self.colour, (*MEASURES, "labels"))
        require_choice("filter", self.show, _SHOWN)


class Browser:
    """One reading of the pool, from `Pool.read`, and its points on the map if those are ready."""

    def __init__(self, table: pd.DataFrame, points: Points | None) -> None:
        self.table, self.points = table, points
        self._masks: dict[str, tuple[object, Mask]] = {}
        self._ranks: dict[str, Floats] = {}
        self._statuses = pd.Categorical(table["status"])
        # Far fewer lists of labels differ than there are sentences.
        self._label_codes, lists = pd.factorize(table["labels"])
        self._label_counts = [_label_counts(listed) for listed in lists]

    def values(self, query: Query, measure: str) -> Floats:
        is_part = measure in PARTS
        column = self.table[measure] if is_part else weighed(self.table, query.beta, query.weight)
        return np.asarray(column, np.float64)

    def having(self, statuses: Sequence[str]) -> Mask:
        return np.array(self._statuses.isin([*statuses]))

    def matching(self, query: Query) -> Mask:
        mask = self.having(_SHOWN[query.show])
        for name in ("search", "label", "lasso"):
            if wanted := getattr(query, name):
                if self._masks.get(name, (None,))[0] != wanted:
                    self._masks[name] = (wanted, getattr(self, f"_by_{name}")(wanted))
                mask &= self._masks[name][1]
        return mask

    def ordered(self, query: Query) -> NDArray[np.intp]:
        """The positions of the matching rows. Stale scores come after current ones."""
        rows, sign = np.flatnonzero(self.matching(query)), -1 if query.descending else 1
        if query.sort not in MEASURES:
            return rows[np.argsort(sign * self._rank_by(query.sort)[rows], kind="stable")]
        states = self.table["score"].cat.codes.to_numpy()
        return rows[np.lexsort((sign * self.values(query, query.sort)[rows], states[rows]))]

    def main_labels(self, names: list[str]) -> Floats:
        """For each sentence, the index in `names` of the one that is found most; NaN if none."""

        def main(counts: dict[str, int]) -> float:
            found = [name for name in counts if name in names]
            return names.index(max(found, key=counts.__getitem__)) if found else np.nan

        return np.array([main(counts) for counts in self._label_counts], float)[self._label_codes]

    def _by_search(self, text: str) -> Mask:
        return np.asarray(pc.match_substring(self._searched, _folded(pa.scalar(text)).as_py()))

    def _by_label(self, label: str) -> Mask:
        return np.array([label in counts for counts in self._label_counts], bool)[self._label_codes]

    def _by_lasso(self, corners: tuple[tuple[float, float], ...]) -> Mask:
        # Imported here, since the view opens without it.
        from matplotlib.path import Path

        if self.points is None:
            return np.ones(len(self.table), bool)
        low, high = np.min(corners, axis=0), np.max(corners, axis=0)
        mask: Mask = ((low <= self.points) & (self.points <= high)).all(axis=1)
        mask[mask] = Path(corners).contains_points(self.points[mask])
        return mask

    def _rank_by(self, column: str) -> Floats:
        if column not in self._ranks:
            texts = (
                self._searched if column == "text" else pa.array(self.table[column], pa.string())
            )
            self._ranks[column] = np.asarray(pc.rank(texts), float)
        return self._ranks[column]

    @cached_property
    def _searched(self) -> pa.Array:
        return _folded(pa.array(self.table["text"], pa.large_string()))


def _folded(texts: pa.Array) -> pa.Array:
    return pc.utf8_lower(texts)


def _label_counts(listed: str) -> dict[str, int]:
    parts = (part.partition(" ×") for part in listed.split(", ") if part)
    return {name: int(count) if count.isdecimal() else 1 for name, _, count in parts}
