"""The results of a simulation: learning curves, and the effort that a score takes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from annotator_widget.corpus.errors import require_choice
from annotator_widget.evaluation.plotting import axes_or_new, colours_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

EFFORTS = ("sentences", "tokens", "annotations", "cost")
SCORES = {"f1": "F1", "entity_f1": "entity F1", "relation_f1": "relation F1"}
SHARES = (0.8, 0.85, 0.9, 0.95, 1.0)


class Simulation(pd.DataFrame):
    """A row for each strategy, seed and batch. `Simulation(pd.read_csv(path))` reads one back."""

    @property
    def _constructor(self) -> type[Simulation]:
        return Simulation

    def curves(self, effort: str = "sentences", score: str = "f1") -> pd.DataFrame:
        """The mean, lowest and highest score of the seeds, by strategy and effort.

        Seeds end their batches at different efforts, so scores are interpolated, over the range
        that all seeds cover.
        """
        parts = {}
        for strategy, runs in self._runs(effort, score).items():
            grid = np.unique(np.concatenate([run[effort] for run in runs]))
            first = max(run[effort].min() for run in runs)
            last = min(run[effort].max() for run in runs)
            if first <= last:
                grid = grid[(first <= grid) & (grid <= last)]
            scores = np.array([np.interp(grid, run[effort], run[score]) for run in runs])
            spread = {"mean": scores.mean(0), "lowest": scores.min(0), "highest": scores.max(0)}
            parts[strategy] = pd.DataFrame(spread, index=pd.Index(grid, name=effort))
        return pd.concat(parts, names=["strategy"])

    def effort_to_reach(
        self,
        target: float | None = None,
        effort: str = "sentences",
        score: str = "f1",
        *,
        shares: Sequence[float] = SHARES,
    ) -> pd.DataFrame:
        """The effort at which a run first reaches each share of `target`, as a mean over seeds.

        It is NaN unless every seed gets there. The default target is the lowest final score.
        """
        runs_of = self._runs(effort, score)
        goal = self._target(target, score)
        table = [
            [
                np.mean([run.loc[run[score] >= share * goal, effort].min() for run in runs])
                for share in shares
            ]
            for runs in runs_of.values()
        ]
        index, columns = pd.Index(runs_of, name="strategy"), pd.Index(shares, name="share")
        return pd.DataFrame(table, index, columns)

    def plot_curves(
        self,
        effort: str = "sentences",
        score: str = "f1",
        *,
        target: float | None = None,
        ax: Axes | None = None,
    ) -> Axes:
        """A line for each strategy, in a band from its lowest seed to its highest."""
        curves = self.curves(effort, score)
        ax = axes_or_new(ax)
        for strategy, colour in colours_of(self["strategy"]).items():
            curve = curves.xs(strategy)
            marker = "o" if len(curve) == 1 else None
            ax.plot(curve.index, curve["mean"], color=colour, marker=marker, label=strategy)
            ax.fill_between(
                curve.index, curve["lowest"], curve["highest"], color=colour, alpha=0.12, lw=0
            )
        if target is not None:
            ax.axhline(target, color="0.3", ls="--", lw=1, label=f"target, {target:.3f}")
        ax.set(xlabel=effort.capitalize(), ylabel=SCORES[score])
        ax.set_xlim(left=0)
        ax.grid(alpha=0.3)
        ax.legend(loc="lower right")
        return ax

    def plot_effort(
        self,
        target: float | None = None,
        effort: str = "sentences",
        score: str = "f1",
        *,
        shares: Sequence[float] = SHARES,
        ax: Axes | None = None,
    ) -> Axes:
        """`effort_to_reach` as bars. A cross marks a score that was not reached."""
        table = self.effort_to_reach(target, effort, score, shares=shares)
        ax = axes_or_new(ax)
        groups, width = np.arange(len(shares)), 0.8 / len(table)
        for number, (strategy, colour) in enumerate(colours_of(self["strategy"]).items()):
            places = groups - 0.4 + (number + 0.5) * width
            heights = table.iloc[number].to_numpy()
            ax.bar(places, np.nan_to_num(heights), width, color=colour, label=strategy)
            for place in places[np.isnan(heights)]:
                ax.text(place, 0, "×", color=colour, ha="center", va="bottom")
        ax.set_xticks(groups, [f"{share:.0%}" for share in shares])
        goal = f"Share of the target {SCORES[score]}, {self._target(target, score):.3f}"
        missed = " (×: not reached)" if table.isna().to_numpy().any() else ""
        ax.set(xlabel=goal + missed, ylabel=effort.capitalize(), axisbelow=True)
        ax.grid(axis="y", alpha=0.3)
        ax.legend(loc="upper left")
        return ax

    def _runs(self, effort: str, score: str) -> dict[str, list[pd.DataFrame]]:
        require_choice("effort", effort, EFFORTS)
        require_choice("score", score, SCORES)
        return {
            str(strategy): [run.sort_values("sentences") for _, run in rows.groupby("seed")]
            for strategy, rows in self.groupby("strategy", sort=False)
        }

    def _target(self, target: float | None, score: str) -> float:
        if target is not None:
            return target
        return float(
            self.sort_values("sentences").groupby(["strategy", "seed"])[score].last().min()
        )
