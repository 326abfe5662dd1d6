"""Whether audit() finds mistakes that were planted among real annotations.

    python -m benchmarks.audit CORPORA ehealthkd|jnlpba [--engine crf] [--seeds 6] [--corrupted 50]

In a project of 1,000 random sentences, 50 have one annotation corrupted. Enrichment is the share of
corrupted sentences among the top 50, over their share in the project.
"""

from __future__ import annotations

import argparse
import random
from collections import Counter
from dataclasses import replace
from pathlib import Path

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.documents import Sentence
from annotator_widget.corpus.schema import Schema
from annotator_widget.corpus.words import word_spans
from annotator_widget.evaluation.audit.judging import Judge
from annotator_widget.evaluation.audit.opinions import FOLDS, fold_of, opinions
from annotator_widget.learning.settings import Settings
from annotator_widget.learning.step import Learner
from benchmarks.corpora import LOADERS

TOP = 50


def corruptions(sentence: Sentence, kind: str, schema: Schema) -> list[Annotations]:
    """Every way to make one mistake of that kind. A dropped entity takes its relations along."""
    own = sentence.annotations

    def swapped(new):
        entities, links = ([new if a.id == new.id else a for a in part] for part in parts)
        return Annotations(tuple(entities), tuple(links))

    parts, words = (own.entities, own.relations), word_spans(sentence.text)
    if kind == "drop":
        return [own.where(lambda one, gone=gone: one != gone) for gone in own]
    if kind == "reverse":
        directed = [r for r in own.relations if not schema.relation(r.label).symmetric]
        return [swapped(replace(r, source=r.target, target=r.source)) for r in directed]
    if kind == "relabel":
        return [
            swapped(replace(one, label=label.name))
            for part, labels in zip(parts, (schema.entities, schema.relations), strict=True)
            for one in part
            for label in labels
            if label.name != one.label
        ]
    shifted = []
    for entity in (entity for entity in own.entities if len(entity.spans) == 1):
        inside = [i for i, (a, b) in enumerate(words) if a < entity.end and entity.start < b]
        first, last = inside[0], inside[-1]
        for a, b in ((first - 1, last), (first + 1, last), (first, last - 1), (first, last + 1)):
            if 0 <= a <= b < len(words):
                shifted.append(swapped(replace(entity, spans=((words[a][0], words[b][1]),))))
    return shifted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("name", choices=LOADERS)
    parser.add_argument("--engine", default="crf")
    parser.add_argument("--seeds", type=int, default=6)
    parser.add_argument("--sentences", type=int, default=1_000)
    parser.add_argument("--corrupted", type=int, default=50)
    options = parser.parse_args()
    corpus = LOADERS[options.name](options.corpora)
    schema, pool = corpus.schema, corpus.train
    settings = Settings(engine=options.engine, cache_size=20)
    kinds = ["drop", "relabel", "boundary", *(["reverse"] if schema.relations else [])]
    planted, caught = Counter[str](), Counter[str]()
    for seed in range(options.seeds):
        chance = random.Random(seed)
        done = dict(enumerate(chance.sample(pool, min(options.sentences, len(pool)))))
        kind_in: dict[int, str] = {}
        for id_ in chance.sample(list(done), len(done)):
            kind = kinds[len(kind_in) % len(kinds)]
            if len(kind_in) < options.corrupted and (ways := corruptions(done[id_], kind, schema)):
                done[id_], kind_in[id_] = Sentence(done[id_].text, chance.choice(ways)), kind
        held_out, learner = {}, Learner(corpus.language, seed)
        for fold in range(FOLDS):
            held = {id_: one for id_, one in done.items() if fold_of(one) == fold}
            engine = learner.new_engine(settings)
            rest = [one for id_, one in done.items() if id_ not in held]
            engine.learn(rest, [one.text for one in done.values()], schema)
            held_out |= zip(held, opinions(engine, list(held.values())), strict=True)
        judge = Judge(done, {id_: (done[id_], own) for id_, own in held_out.items()}, schema)
        findings = [entry.finding for entry in judge.entries(done)]
        top = list(dict.fromkeys(finding.sentence_id for finding in findings))[:TOP]
        planted.update(kind_in.values())
        caught.update(kind_in[id_] for id_ in top if id_ in kind_in)
        print(
            f"seed {seed}: {len(kind_in.keys() & top)} of {len(kind_in)} among the top {TOP} of "
            f"{len(done):,}; {len(findings)} findings",
            flush=True,
        )
    planted["all"], caught["all"] = planted.total(), caught.total()
    for kind, count in planted.items():
        enrichment = caught[kind] / count / (TOP / len(done))
        print(f"{kind:9} {caught[kind]:3} of {count:3} caught, {enrichment:.1f} times chance")


if __name__ == "__main__":
    main()
