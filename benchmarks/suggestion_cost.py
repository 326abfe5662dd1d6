"""The cost of correcting the default suggestions, over the cost of annotating with none.

    python -m benchmarks.suggestion_cost CORPORA [--development]
    python -m benchmarks.suggestion_cost CORPORA --only ehealthkd --sizes 10 40 --seeds 1

Below 1, suggestions save work. Models learn from random done sentences. Test sentences come in
batches of consecutive ones, and the copy annotator learns from each sentence of its batch.
"""

from __future__ import annotations

import argparse
import random
from pathlib import Path

import pandas as pd
from tqdm import tqdm

from annotator_widget.corpus.cost import PAPER_COSTS
from annotator_widget.evaluation.replay import Experiment
from annotator_widget.evaluation.thresholds import cost_ratios
from annotator_widget.learning.settings import Settings
from benchmarks.corpora import LOADERS, Benchmark

POOL_SENTENCES = 2_000
TEST_BATCHES = 100
DEFAULT = Settings()
VARIANTS = {"default": DEFAULT, "without copies": DEFAULT.changed(copying=False)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--only", nargs="+", choices=LOADERS, default=list(LOADERS))
    parser.add_argument("--sizes", nargs="+", type=int, default=[10, 40, 100, 1_000])
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--development", action="store_true")
    options = parser.parse_args()
    rows = []
    for name in tqdm(options.only, unit="corpus"):
        experiment = sampled(LOADERS[name](options.corpora, development=options.development))
        for size in options.sizes:
            for seed in range(options.seeds):
                ratios = cost_ratios(experiment, DEFAULT, VARIANTS.values(), size, seed)
                rows += [(name, size, *both) for both in zip(VARIANTS, ratios, strict=True)]
    table = pd.DataFrame(rows, columns=["corpus", "done", "variant", "ratio"])
    for variant, how in (("default", "mean"), ("default", "max"), ("without copies", "mean")):
        own = table[table["variant"] == variant]
        print(f"\n{variant}: the {how} of {options.seeds} seeds")
        print(own.pivot_table("ratio", "corpus", "done", how, sort=False).round(3))


def sampled(benchmark: Benchmark) -> Experiment:
    train, test, size = benchmark.train, benchmark.test, DEFAULT.batch_size
    draw = random.Random(0)
    pool = draw.sample(train, min(POOL_SENTENCES, len(train)))
    starts = range(0, len(test), size)
    starts_drawn = sorted(draw.sample(starts, min(TEST_BATCHES, len(starts))))
    test = [sentence for start in starts_drawn for sentence in test[start : start + size]]
    return Experiment(pool, test, benchmark.schema, benchmark.language, PAPER_COSTS)


if __name__ == "__main__":
    main()
