"""The neural engine in the live loop: what selection saves, and what learning online loses.

python -m benchmarks.selection CORPORA area
python -m benchmarks.selection CORPORA online
python -m benchmarks.selection CORPORA tokens --corpus jnlpba --whole-pool 0.73
"""

from __future__ import annotations

import argparse
import random
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

from annotator_widget.corpus.cost import PAPER_COSTS
from annotator_widget.corpus.scoring import score
from annotator_widget.engines.prediction import predict
from annotator_widget.evaluation.replay import Experiment
from annotator_widget.learning.settings import Settings, build_engine
from benchmarks.corpora import LOADERS, Benchmark, ehealthkd
from benchmarks.results import RESULTS, kept

NEURAL = Settings(engine="neural", cache_size=20)
PAPERS_TARGET, ANNOTATIONS = 0.531, 2_400
FOLDER = RESULTS / "selection"


def run_until(
    data: Benchmark, settings: Settings, seed: int, column: str, goal: float, every: int = 1
) -> pd.DataFrame:
    """The live loop, from a random first batch. It is scored on one test sentence in `every`."""
    experiment = Experiment(data.train, data.test[::every], data.schema, data.language, PAPER_COSTS)
    rows = []
    for row in experiment.run(settings, seed, len(experiment.pool), data.metric, "random"):
        rows.append(row)
        if float(row[column]) >= goal:
            break
    return pd.DataFrame(rows)


def effort_at(run: pd.DataFrame, effort: str, f1: float) -> float:
    """Where the curve first reaches `f1`, on a straight line between two batches."""
    reached = np.flatnonzero(run["f1"] >= f1)
    if not len(reached):
        return np.nan
    around = run.iloc[max(reached[0] - 1, 0) : reached[0] + 1]
    return float(np.interp(f1, around["f1"], around[effort]))


def area(options: argparse.Namespace) -> None:
    """Mean F1 from the first batch to 2,400 annotations on eHealth-KD, by paired seeds."""
    data, rows = ehealthkd(options.corpora), []
    for seed in range(options.seeds or 5):
        for strategy in ("default", "random"):
            settings = NEURAL.changed(strategy=strategy)
            task = partial(run_until, data, settings, seed, "annotations", ANNOTATIONS)
            run = kept(FOLDER / f"area-{strategy}-{seed}.csv", task)
            grid = np.linspace(run["annotations"].iloc[0], ANNOTATIONS, 500)
            rows.append(
                {
                    "strategy": strategy,
                    "seed": seed,
                    "area": np.interp(grid, run["annotations"], run["f1"]).mean(),
                    "annotations to 0.531": effort_at(run, "annotations", PAPERS_TARGET),
                    "at a batch's end": run["annotations"][run["f1"] >= PAPERS_TARGET].min(),
                    **run[["sentences", "tokens", "cost", "f1"]].iloc[-1],
                }
            )
    table = pd.DataFrame(rows).set_index(["strategy", "seed"])
    print(table.groupby("strategy").mean().round(4).to_string())
    gains = table["area"]["default"] - table["area"]["random"]
    low, high = stats.ttest_1samp(gains, 0).confidence_interval()
    print(f"Gain in area: {gains.mean():+.4f}, 95% interval {low:+.4f} to {high:+.4f}")


def online(options: argparse.Namespace) -> None:
    """A model that was updated after each ten sentences, beside one trained on them all at once."""
    data = ehealthkd(options.corpora)

    def compare(seed: int) -> pd.DataFrame:
        pool, test = random.Random(seed).sample(data.train, len(data.train)), data.test
        texts = [sentence.text for sentence in pool]
        live, rows = build_engine(NEURAL, data.language, seed), []
        for size in [*range(NEURAL.batch_size, len(pool), NEURAL.batch_size), len(pool)]:
            live.learn(pool[:size], texts, data.schema)
            if size in (100, 300, len(pool)):
                fresh = build_engine(NEURAL, data.language, seed)
                fresh.learn(pool[:size], texts, data.schema)
                found = (predict(engine, [s.text for s in test]) for engine in (live, fresh))
                f1s = (score(test, own, data.schema, data.metric).overall.f1 for own in found)
                rows.append((size, *f1s))
        return pd.DataFrame(rows, columns=["sentences", "live", "from scratch"])

    seeds = range(options.seeds or 3)
    runs = pd.concat(kept(FOLDER / f"online-{seed}.csv", partial(compare, seed)) for seed in seeds)
    print(runs.groupby("sentences").mean().round(3))


def tokens(options: argparse.Namespace) -> None:
    """The reading that it takes to reach 95% of the whole pool's F1."""
    data, goal, rows = LOADERS[options.corpus](options.corpora), 0.95 * options.whole_pool, []
    common = NEURAL.changed(batch_size=options.batch_size)
    variants = {"random": common.changed(strategy="random")} | {
        f"default-{size}": common.changed(working_set=size) for size in options.working_sets
    }
    for seed in range(options.seeds or 3):
        for name, settings in variants.items():
            task = partial(run_until, data, settings, seed, "f1", goal, options.every)
            run = kept(FOLDER / f"{options.corpus}-{name}-{seed}.csv", task)
            efforts = ("sentences", "tokens", "annotations")
            rows.append({"run": name, "seed": seed} | {e: effort_at(run, e, goal) for e in efforts})
    table = pd.DataFrame(rows).set_index(["run", "seed"])
    means = table.groupby("run", sort=False).mean()
    print(table.round(), means.round(), (1 - means / means.loc["random"]).round(3), sep="\n\n")


def main() -> None:
    tables = {table.__name__: table for table in (area, online, tokens)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpora", type=Path)
    parser.add_argument("table", choices=tables)
    parser.add_argument("--seeds", type=int)
    group = parser.add_argument_group("tokens")
    group.add_argument("--corpus", choices=LOADERS, default="jnlpba")
    group.add_argument("--whole-pool", type=float, help="its F1, from benchmarks.quality")
    group.add_argument("--batch-size", type=int, default=100)
    group.add_argument("--every", type=int, default=1, help="score one test sentence in so many")
    group.add_argument("--working-sets", type=int, nargs="+", default=[NEURAL.working_set])
    options = parser.parse_args()
    if options.table == "tokens" and options.whole_pool is None:
        parser.error("tokens needs --whole-pool")
    tables[options.table](options)


if __name__ == "__main__":
    main()
