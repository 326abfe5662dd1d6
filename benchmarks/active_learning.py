"""The first paper's experiment on eHealth-KD: its Figures 3, 4 and 5, in four units of effort.

    python -m benchmarks.active_learning CORPORA
    python -m benchmarks.active_learning CORPORA --sentences 30 --seeds 1 --pipeline blank

Each finished run is kept in the results folder, and is not run again. Delete the folder after
changing the code.
"""

from __future__ import annotations

import argparse
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import annotator_widget as aw
from annotator_widget.evaluation.curves import EFFORTS
from annotator_widget.evaluation.thresholds import THRESHOLDS, ThresholdCosts
from annotator_widget.learning.settings import LARGEST_BATCH, STRATEGIES
from benchmarks.results import RESULTS, kept

PAPERS_TARGET = 0.531
ALONE = [name for name in STRATEGIES if name != "committee"]
SHARES = (0.8, 0.85, 0.9, 0.95, 0.98, 1.0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--pipeline", default="es_core_news_md", help="or 'blank'")
    parser.add_argument("--sentences", type=int, default=600)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--strategies", nargs="+", choices=STRATEGIES, default=ALONE)
    parser.add_argument("--results", type=Path, default=RESULTS / "active_learning")
    options = parser.parse_args()
    folder = options.results / f"{Path(options.pipeline).name}-{options.sentences}"
    folder.mkdir(parents=True, exist_ok=True)
    common: dict[str, Any] = {
        "pool": options.corpora / "ehealthkd-2020" / "pool",
        "test": options.corpora / "ehealthkd-2020" / "test",
        "engine": "crf",
        "stages": 1,
        "language": "es",
        "split": "lines",
        "pipeline": None if options.pipeline == "blank" else options.pipeline,
    }
    simulate = partial(aw.simulate, **common, metric="ehealthkd")
    seeds = range(options.seeds)

    run = partial(simulate, sentences=options.sentences)
    runs = aw.Simulation(
        pd.concat(
            kept(folder / f"{name}-{seed}.csv", partial(run, strategy=name, seed=seed))
            for seed in seeds
            for name in options.strategies
        ).reset_index(drop=True)
    )
    whole_pool = partial(simulate, strategy="in-order", batch_size=LARGEST_BATCH)
    ends = pd.concat(
        kept(folder / f"whole-pool-{seed}.csv", partial(whole_pool, seed=seed)).tail(1)
        for seed in seeds
    )
    grid = (*THRESHOLDS, None)
    price = partial(aw.threshold_costs, **common, entity_thresholds=grid, relation_thresholds=grid)
    costs = ThresholdCosts(kept(folder / "thresholds.csv", partial(price, copying=False)))
    costs.columns = pd.to_numeric(costs.columns, errors="coerce")

    print("The whole pool\n", ends.drop(columns=["strategy", "seconds"]).round(3), sep="")
    print_tables(runs, ends["f1"].mean())
    print("\nCost ratio by u_e and u_r, without copies; NaN is the default rule")
    print(costs.round(3).to_string())
    draw(runs, ends["f1"].mean(), costs, folder)
    print(f"\nThe figures are in {folder}")


def print_tables(runs: aw.Simulation, target: float) -> None:
    to_papers = {e: runs.effort_to_reach(PAPERS_TARGET, e, shares=[1])[1] for e in EFFORTS}
    print(f"\nEffort to reach the paper's {PAPERS_TARGET}\n{pd.DataFrame(to_papers).round()}")
    for effort in EFFORTS:
        print(f"\n{effort.capitalize()} to reach shares of the whole pool's F1, {target:.3f}")
        print(runs.effort_to_reach(target, effort, shares=SHARES).round())
        print(f"\nF1 at equal {effort}, and the widest gap between a strategy's seeds")
        print(at_equal_effort(runs, effort).round(3))
    totals = runs.groupby(["strategy", "seed"], sort=False).last().groupby(level=0, sort=False)
    last = totals.mean().assign(cost_ratio=lambda table: table["cost"] / table["annotations"])
    print(f"\nAfter the last batch\n{last.round(3).to_string()}")


def at_equal_effort(runs: aw.Simulation, effort: str) -> pd.DataFrame:
    curves = runs.curves(effort)
    reach = curves.reset_index().groupby("strategy")[effort].max().min()
    marks = [int(reach * share) for share in (1 / 6, 1 / 3, 1 / 2, 2 / 3, 1)]
    rows = {}
    for name in runs["strategy"].unique():
        curve = curves.xs(name)
        scores, gaps = (
            np.interp(marks, curve.index, values, left=np.nan)
            for values in (curve["mean"], curve["highest"] - curve["lowest"])
        )
        rows[name] = [*scores, np.nanmax(gaps)]
    return pd.DataFrame.from_dict(rows, orient="index", columns=[*marks, "gap"])


def draw(runs: aw.Simulation, target: float, costs: ThresholdCosts, folder: Path) -> None:
    curves, efforts = (Figure(figsize=(12, 8), layout="constrained") for _ in range(2))
    for place, effort in enumerate(EFFORTS, 1):
        runs.plot_curves(effort, target=target, ax=curves.add_subplot(2, 2, place))
        runs.plot_effort(target, effort, shares=SHARES, ax=efforts.add_subplot(2, 2, place))
    heat = Figure(figsize=(7, 4.8), layout="constrained")
    costs.plot_costs(ax=heat.add_subplot())
    for name, figure in (("curves", curves), ("effort", efforts), ("costs", heat)):
        figure.savefig(folder / f"simulation-{name}.png", dpi=90)


if __name__ == "__main__":
    main()
