"""An engine's F1, the cost of correcting its suggestions, and their calibration.

    python -m benchmarks.quality CORPORA --only ehealthkd --sizes 100 all
    python -m benchmarks.quality CORPORA --engine crf --development

Models learn from random done sentences. F1 is on the whole test set. Suggestions are for up to
1,000 test sentences, in batches of consecutive ones from which the copy annotator learns too.
A cost below 1 saves work.
"""

from __future__ import annotations

import argparse
import random
from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.cost import PAPER_COSTS
from annotator_widget.corpus.documents import Sentence
from annotator_widget.corpus.matching import Match
from annotator_widget.corpus.scoring import score
from annotator_widget.engines.prediction import predict
from annotator_widget.engines.protocol import Engine
from annotator_widget.evaluation.replay import Experiment, with_settled_entities
from annotator_widget.evaluation.thresholds import Trial
from annotator_widget.learning.settings import ENGINES, Settings
from benchmarks.corpora import LOADERS, Benchmark, sentences_of
from benchmarks.results import RESULTS, kept

TEST_BATCHES = 100


def measure(data: Benchmark, settings: Settings, size: str, seed: int) -> pd.DataFrame:
    test = data.test
    shown = some_batches(test, settings.batch_size)
    experiment = Experiment(data.train, shown, data.schema, data.language, PAPER_COSTS)
    trial = Trial(experiment, settings, None if size == "all" else int(size), seed)
    scores = score(test, predict(trial.engine, [s.text for s in test]), data.schema, data.metric)
    row = {name: getattr(scores, name).f1 for name in ("entities", "relations", "overall")}
    row["cost"] = trial.cost_ratio(settings)
    row["calibration error"] = calibration_error(trial.corrections(settings))
    if [document.name[:8] for document in data.test_documents] == ["scenario"] * 3:
        row |= scenarios(trial.engine, data)
    return pd.DataFrame([row])


def scenarios(engine: Engine, data: Benchmark) -> dict[str, float]:
    """eHealth-KD's three: everything, entities, and relations between given entities."""
    first, second, third = (sentences_of([document]) for document in data.test_documents)
    links = engine.relations(list(map(with_settled_entities, third)))
    linked = [
        Annotations(sentence.annotations.entities, found.relations)
        for sentence, found in zip(third, links, strict=True)
    ]
    scored = partial(score, schema=data.schema, metric=data.metric)
    return {
        "scenario 1": scored(first, predict(engine, [s.text for s in first])).overall.f1,
        "scenario 2": scored(second, predict(engine, [s.text for s in second])).entities.f1,
        "scenario 3": scored(third, linked).relations.f1,
    }


def calibration_error(matches: Iterable[Match]) -> float:
    """The mean gap between confidence and the share that is exactly right, over ten bins."""
    shown = [(m.predicted.confidence, m.outcome == "correct") for m in matches if m.predicted]
    confidence, is_right = np.array(shown, dtype=float).reshape(-1, 2).T
    gaps = np.bincount(np.minimum(confidence * 10, 9).astype(int), confidence - is_right)
    return float(np.abs(gaps).sum() / max(len(shown), 1))


def some_batches(test: list[Sentence], size: int) -> list[Sentence]:
    starts = range(0, len(test), size)
    drawn = sorted(random.Random(0).sample(starts, min(TEST_BATCHES, len(starts))))
    return [sentence for start in drawn for sentence in test[start : start + size]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--engine", choices=ENGINES, default="neural")
    parser.add_argument("--encoder", default=Settings().encoder)
    parser.add_argument("--only", nargs="+", choices=LOADERS, default=list(LOADERS))
    parser.add_argument("--sizes", nargs="+", default=["10", "40", "100", "1000"], help="or all")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--development", action="store_true")
    options = parser.parse_args()
    settings = Settings(engine=options.engine, encoder=options.encoder, cache_size=20)
    load = cache(lambda name: LOADERS[name](options.corpora, development=options.development))
    model = Path(options.encoder).name if options.engine == "neural" else options.engine
    folder = RESULTS / "quality" / model / ("development" if options.development else "test")
    runs = pd.concat(
        kept(
            folder / f"{name}-{size}-{seed}.csv",
            lambda n=name, size=size, seed=seed: measure(load(n), settings, size, seed),
        ).assign(corpus=name, done=size)
        for name in options.only
        for size in options.sizes
        for seed in range(options.seeds)
    ).groupby(["corpus", "done"], sort=False)
    print(runs.mean().assign(**{"worst cost": runs["cost"].max()}).round(3).to_string())


if __name__ == "__main__":
    main()
