"""The neural engine's speed, beside its peers in the same run.

python -m benchmarks.neural_speed CORPORA [--only encoding|training|steps]
"""

from __future__ import annotations

import argparse
import random
import statistics
from collections.abc import Iterator
from pathlib import Path

import spacy
import torch
from spacy.training import Example
from spacy.util import filter_spans, fix_random_seed, minibatch
from transformers import AutoModel, AutoTokenizer

from annotator_widget.corpus.annotations import Annotations, Entity
from annotator_widget.corpus.scoring import score
from annotator_widget.engines.neural.encoder import Encoder
from annotator_widget.engines.prediction import predict
from annotator_widget.learning.settings import Settings, build_engine
from benchmarks.corpora import Benchmark, ehealthkd, jnlpba
from benchmarks.speed import PROTOTYPE_STEP, Row, ehealthkd_open, print_table, step_times, timed

NEURAL = Settings(engine="neural", cache_size=20)
SPACY_EPOCHS = 15


def encoding(corpora: Path) -> Iterator[Row]:
    texts = [sentence.text for sentence in ehealthkd(corpora).train]
    tokenizer = AutoTokenizer.from_pretrained(NEURAL.encoder)
    whole, ours = (
        AutoModel.from_pretrained(NEURAL.encoder, dtype="float32"),
        Encoder(NEURAL.encoder),
    )

    @torch.inference_mode()
    def plainly() -> None:
        ids = sorted(tokenizer(texts)["input_ids"], key=len)
        for start in range(0, len(ids), 32):
            whole(**tokenizer.pad({"input_ids": ids[start : start + 32]}, return_tensors="pt"))

    rounds = [(timed(plainly), timed(lambda: ours.encode(texts))) for _ in range(3)]
    peer, own = map(statistics.median, zip(*rounds, strict=True))
    yield "Encoding 999 sentences", "Seconds", "Sentences a second", "Times faster"
    for name, seconds in (("The whole encoder in float32", peer), ("`neural`", own)):
        yield name, f"{seconds:.1f}", f"{len(texts) / seconds:.0f}", f"{peer / seconds:.1f}"


def spacys_ner(data: Benchmark) -> tuple[float, list[Annotations]]:
    fix_random_seed(0)
    nlp = spacy.blank(data.language)
    nlp.add_pipe("ner")
    examples = []
    for sentence in data.train:
        gold = nlp.make_doc(sentence.text)
        spans = (
            gold.char_span(e.start, e.end, e.label, alignment_mode="expand")
            for e in sentence.annotations.entities
            if len(e.spans) == 1
        )
        gold.ents = filter_spans(spans)
        examples.append(Example(nlp.make_doc(sentence.text), gold))

    def train() -> None:
        optimiser = nlp.initialize(lambda: examples)
        for _ in range(SPACY_EPOCHS):
            random.shuffle(examples)
            for batch in minibatch(examples, 16):
                nlp.update(batch, sgd=optimiser, drop=0.1)

    return timed(train), [
        Annotations(
            tuple(Entity(str(e.start), e.label_, ((e.start_char, e.end_char),)) for e in doc.ents)
        )
        for doc in nlp.pipe(sentence.text for sentence in data.test)
    ]


def training(corpora: Path) -> Iterator[Row]:
    data = ehealthkd(corpora)
    done, test = data.train, data.test
    texts, times = [sentence.text for sentence in done], []
    for seed in range(3):
        engine = build_engine(NEURAL, data.language, seed)
        engine.vectors(texts)
        times.append(timed(lambda engine=engine: engine.learn(done, texts, data.schema)))
    ours = statistics.median(times), predict(engine, [sentence.text for sentence in test])
    yield "Training on 999 sentences", "Seconds", "Entity F1"
    for name, (seconds, found) in (("spaCy's NER", spacys_ner(data)), ("`neural`", ours)):
        yield (
            name,
            f"{seconds:.1f}",
            f"{score(test, found, data.schema, data.metric).entities.f1:.3f}",
        )


def steps(corpora: Path) -> Iterator[Row]:
    yield "One step, encoded", "Seconds", "Against the prototype's 55 s"
    spanish, english = ehealthkd(corpora), jnlpba(corpora)
    _, later = step_times(spanish.train, ehealthkd_open(spanish), spanish, NEURAL)
    yield "eHealth-KD, 999 done, 1,000 open", f"{later:.2f}", f"{PROTOTYPE_STEP / later:.0f} times"
    sentences = english.train
    for done, waiting in ((500, 500), (5_000, 500), (5_000, 5_000)):
        texts = [sentence.text for sentence in sentences[-waiting:]]
        _, later = step_times(sentences[:done], texts, english, NEURAL)
        yield f"JNLPBA, {done:,} done, {waiting:,} open", f"{later:.2f}", ""


def main() -> None:
    tables = {table.__name__: table for table in (encoding, training, steps)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--only", choices=tables)
    arguments = parser.parse_args()
    for name in [arguments.only] if arguments.only else tables:
        print_table(tables[name](arguments.corpora))


if __name__ == "__main__":
    main()
