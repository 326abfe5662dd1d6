"""Whether progress() can be trusted: its interval and its forecast against a test set.

    python -m benchmarks.progress CORPORA ehealthkd|jnlpba [--engine crf] [--seeds 4]

Each run annotates actively with the usual share of checks. At every 100 sentences it sets the
estimate against the test F1 of the model that serves, and the forecast against the test F1 100
sentences later. Scores are by exact match, as in progress().
"""

from __future__ import annotations

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from annotator_widget.corpus.scoring import score
from annotator_widget.engines.prediction import predict
from annotator_widget.evaluation.progress.estimate import AHEAD, Curve, curve_sizes, tallies
from annotator_widget.learning.settings import Settings
from annotator_widget.learning.step import Learner
from annotator_widget.workflow.checks import USUAL_SHARE, checks_due
from benchmarks.corpora import LOADERS, Benchmark


def run(corpus: Benchmark, options: argparse.Namespace, seed: int) -> Iterator[dict[str, float]]:
    chance, schema, pool, test = random.Random(seed), corpus.schema, corpus.train, corpus.test
    pool = chance.sample(pool, min(options.pool, len(pool)))
    settings = Settings(engine=options.engine, batch_size=options.batch_size, cache_size=20)
    learner, texts = Learner(corpus.language, seed), [sentence.text for sentence in pool]
    waiting, done, checks, chosen = dict(enumerate(texts)), [], [], []
    # The pool is shuffled, so these are a random share, and another for each seed.
    aside = [waiting.popitem()[0] for _ in range(round(USUAL_SHARE * len(pool)))]
    ranking = learner.step(settings, schema, done, waiting)
    for number in range(1, options.sentences // options.batch_size + 1):
        due = checks_due(USUAL_SHARE, options.batch_size, number)
        for id_ in ranking.queue[: options.batch_size - due]:
            del waiting[id_]
            chosen.append(pool[id_])
        checks += [pool[aside.pop()] for _ in range(due)]
        done = [*chosen, *checks]
        ranking = learner.step(settings, schema, done, waiting)
        if len(done) % AHEAD:
            continue
        found = predict(learner.engine(settings), [sentence.text for sentence in test])
        row = {"seed": seed, "done": len(done), "true": score(test, found, schema).overall.f1}
        if len(done) < options.sentences:
            engine, sizes, tables = learner.new_engine(settings), curve_sizes(len(chosen)), []
            for size in sizes:
                engine.learn(chosen[:size], texts, schema)
                found = predict(engine, [sentence.text for sentence in checks])
                scores = [
                    score([s], [f], schema).overall for s, f in zip(checks, found, strict=True)
                ]
                tables.append(tallies(scores, range(len(checks))))
            curve = Curve(sizes, tables)
            row |= curve.estimate._asdict() | {"flat": curve.has_flattened(len(done))}
            row |= {"forecast": curve.gain(len(done), AHEAD).value}
        yield row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("name", choices=LOADERS)
    parser.add_argument("--engine", default="crf")
    parser.add_argument("--seeds", type=int, default=4)
    parser.add_argument("--sentences", type=int, default=600)
    parser.add_argument("--batch-size", type=int, default=50)
    parser.add_argument("--pool", type=int, default=2_000)
    parser.add_argument("--development", action="store_true")
    options = parser.parse_args()
    corpus = LOADERS[options.name](options.corpora, development=options.development)
    runs = []
    for seed in range(options.seeds):
        rows = pd.DataFrame(run(corpus, options, seed))
        runs.append(rows.assign(gain=rows["true"].diff().shift(-1)).dropna())
        print(runs[-1].round(3).to_string(index=False), flush=True)
    table = pd.concat(runs)
    held = table["true"].between(table["low"], table["high"])
    error = 100 * (table["forecast"] - table["gain"])
    print(
        f"The 90% interval held the test F1 at {held.sum()} of {len(held)} checkpoints; it was "
        f"{100 * (table['high'] - table['low']).mean():.1f} points wide, and the estimate was off "
        f"by {100 * (table['value'] - table['true']).mean():+.1f} on average.\n"
        f"The forecast's mean absolute error was {error.abs().mean():.1f} points (bias "
        f"{error.mean():+.1f}); forecasting no gain: {100 * table['gain'].abs().mean():.1f}."
    )


if __name__ == "__main__":
    main()
