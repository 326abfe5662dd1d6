"""The accuracy of the crf engine, beside the papers' figures.

python -m benchmarks.accuracy CORPORA {ehealthkd,jnlpba,bionlp,ceiling}
"""

from __future__ import annotations

import argparse
import random
import time
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from statistics import mean

from annotator_widget.corpus.documents import Sentence
from annotator_widget.corpus.scoring import Scores, score
from annotator_widget.engines.crf import CrfEngine
from annotator_widget.engines.crf.cuts import apply_cuts, learn_cuts
from annotator_widget.engines.crf.entities import MOST_LAYERS, mentions_in
from annotator_widget.engines.crf.tags import decode, encode
from annotator_widget.engines.crf.tokens import Reader, spans_of
from annotator_widget.engines.prediction import predict
from annotator_widget.formats.sources import read
from benchmarks import corpora
from benchmarks.corpora import LOADERS, Benchmark, sentences_of

Row = Sequence[object]
TRAINERS = ("lbfgs", "passive-aggressive")
SEEDS = range(3)
# Yimam et al. (2016), Table 2: F1 by training sentences.
TABLE_2 = {40: 32.11, 120: 40.63, 280: 48.92, 600: 54.05, 1240: 57.78, 2520: 60.29}
TABLE_2_LARGE = {5080: 63.16, 10200: 66.96, 18555: 69.32}
# Its Table 3: the F1 of the automation, and of the expert.
TABLE_3 = {"Entity": (54.91, 25.63), "Protein": (53.95, 65.00)}


def ehealthkd(folder: Path) -> Iterator[Row]:
    data = corpora.ehealthkd(folder)
    yield "Pipeline", "Trainer", "Entities", "Relations", "Overall", "CPU seconds"
    yield "The first paper", "", 0.78, 0.27, 0.531, ""
    for pipeline in ("es_core_news_md", None):
        for trainer in TRAINERS:
            start = time.process_time()
            engine = CrfEngine(language="es", pipeline=pipeline, trainer=trainer)
            scores = measure(engine, data, data.train)
            figures = (f"{s.f1:.3f}" for s in (scores.entities, scores.relations, scores.overall))
            yield pipeline or "blank", trainer, *figures, f"{time.process_time() - start:.0f}"


def jnlpba(folder: Path) -> Iterator[Row]:
    data = corpora.jnlpba(folder)
    engines = [CrfEngine(trainer=trainer) for trainer in TRAINERS]
    yield "Sentences", "The second paper", *TRAINERS, "Samples"
    for size, published in (TABLE_2 | TABLE_2_LARGE).items():
        seeds = SEEDS if size in TABLE_2 else SEEDS[:1]
        samples = [random.Random(seed).sample(data.train, size) for seed in seeds]
        means = (mean(measure(e, data, done).entities.f1 for done in samples) for e in engines)
        yield f"{size:,}", f"{published:.1f}", *(f"{100 * f1:.1f}" for f1 in means), len(samples)


def bionlp(folder: Path) -> Iterator[Row]:
    data = corpora.bionlp(folder)
    samples = [sentences_of(random.Random(s).sample(data.train_documents, 20)) for s in SEEDS]
    engines = [CrfEngine(trainer=trainer) for trainer in TRAINERS]
    runs = [[measure(engine, data, done) for done in samples] for engine in engines]
    yield "Label", "The paper's automation", "The paper's expert", *TRAINERS
    for label, published in TABLE_3.items():
        means = (100 * mean(scores.entities.labels[label].f1 for scores in run) for run in runs)
        yield label, *(f"{f1:.1f}" for f1 in (*published, *means))


def ceiling(folder: Path) -> Iterator[Row]:
    """The share of the training entities that come back from their tags."""
    sets = {name: LOADERS[name](folder).train for name in ("ehealthkd", "chia")}
    sets["sample_corpus"] = read(Path(__file__).parents[1] / "sample_corpus").sentences()
    yield "Corpus", *(f"Up to layer {depth + 1}" for depth in range(MOST_LAYERS))
    for name, sentences in sets.items():
        tokenised = Reader("xx", None).read([sentence.text for sentence in sentences])
        cuts = learn_cuts(sentences, tokenised)
        labels = sorted({e.label for s in sentences for e in s.annotations.entities})
        back, total = [0] * MOST_LAYERS, 0
        for sentence, uncut in zip(sentences, tokenised, strict=True):
            tokens = apply_cuts(uncut, cuts)
            gold = {(e.spans, labels.index(e.label)) for e in sentence.annotations.entities}
            total += len(gold)
            layers = encode(mentions_in(sentence, tokens, labels), len(tokens), MOST_LAYERS)
            for depth, tags in enumerate(layers):
                found = {(spans_of(tokens, m.tokens, sentence.text), m.label) for m in decode(tags)}
                back[depth] += len(gold & found)
        yield name, *(f"{count / total:.2%}" for count in accumulate(back))


def measure(engine: CrfEngine, data: Benchmark, done: Sequence[Sentence]) -> Scores:
    """The pool is the training text: the engine never reads the test text before it predicts."""
    engine.learn(done, [sentence.text for sentence in data.train], data.schema)
    predicted = predict(engine, [sentence.text for sentence in data.test])
    return score(data.test, predicted, data.schema, data.metric)


def main() -> None:
    tables = {table.__name__: table for table in (ehealthkd, jnlpba, bionlp, ceiling)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds the corpora")
    parser.add_argument("table", choices=tables)
    arguments = parser.parse_args()
    for number, row in enumerate(tables[arguments.table](arguments.corpora)):
        print("|", " | ".join(map(str, row)), "|", flush=True)
        if number == 0:
            print("|---" * len(row) + "|")


if __name__ == "__main__":
    main()
