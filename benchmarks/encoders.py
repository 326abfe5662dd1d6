"""What the choice of encoder, and running only part of it in a low precision, do to F1.

    python -m benchmarks.encoders CORPORA [--encoders NAME ...]

Scores are by cross-validation on eHealth-KD's pool, so the test set plays no part in the choice.
"""

from __future__ import annotations

import argparse
import tempfile
from functools import partial
from itertools import product
from pathlib import Path
from unittest.mock import patch

import pandas as pd
import torch

from annotator_widget.corpus.scoring import score
from annotator_widget.engines.neural import NeuralEngine, encoder
from annotator_widget.engines.prediction import predict
from annotator_widget.learning.settings import Settings
from benchmarks.corpora import Benchmark, ehealthkd
from benchmarks.results import RESULTS, kept

FOLDS, SEEDS = 4, 2


def cross_validated(data: Benchmark, name: str) -> pd.DataFrame:
    pool, rows = data.train, []
    texts = [sentence.text for sentence in pool]
    with tempfile.TemporaryDirectory() as cache:
        for seed, fold in product(range(SEEDS), range(FOLDS)):
            engine = NeuralEngine(encoder=name, cache=Path(cache), seed=seed * FOLDS + fold)
            engine.learn([s for at, s in enumerate(pool) if at % FOLDS != fold], texts, data.schema)
            found = predict(engine, texts[fold::FOLDS])
            scores = score(pool[fold::FOLDS], found, data.schema, data.metric)
            rows.append({k: getattr(scores, k).f1 for k in ("entities", "relations", "overall")})
    return pd.DataFrame(rows)


def whole_in_float32(data: Benchmark, name: str) -> pd.DataFrame:
    with patch.multiple(encoder, _DEPTH=1, precision=lambda: torch.float32):
        return cross_validated(data, name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--encoders", nargs="*", default=["FacebookAI/xlm-roberta-base"])
    options = parser.parse_args()
    data, default = ehealthkd(options.corpora), Settings().encoder
    tasks = {Path(n).name: partial(cross_validated, data, n) for n in (default, *options.encoders)}
    tasks["the default, whole, in float32"] = partial(whole_in_float32, data, default)
    runs = {name: kept(RESULTS / "encoders" / f"{name}.csv", task) for name, task in tasks.items()}
    print(pd.concat(runs).groupby(level=0, sort=False).mean().round(4))


if __name__ == "__main__":
    main()
