"""Gold annotations in the annotator's chair, with the step and the suggestions of the widget."""

from __future__ import annotations

import copy
import random
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, count, islice
from numbers import Integral
from typing import Any

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.cost import Costs, corrections
from annotator_widget.corpus.documents import Sentence
from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.corpus.matching import Match, without_repeats
from annotator_widget.corpus.schema import Schema
from annotator_widget.corpus.scoring import score
from annotator_widget.corpus.words import word_spans
from annotator_widget.engines.prediction import predict
from annotator_widget.engines.protocol import RelationGuesses
from annotator_widget.learning.settings import Settings
from annotator_widget.learning.step import Learner, Ranking
from annotator_widget.learning.suggestions import suggest, suggest_links


@dataclass(frozen=True)
class Experiment:
    """What the runs of a simulation have in common."""

    pool: list[Sentence]
    test: list[Sentence]
    schema: Schema
    language: str
    costs: Costs
    # 2: relations are suggested once the entities are corrected. 1: all at once, as in the paper.
    stages: int = 2

    def __post_init__(self) -> None:
        if not isinstance(self.costs, Costs):
            raise AnnotatorError("costs must be a Costs, such as Costs(spurious=1).")
        if self.stages not in (1, 2):
            raise AnnotatorError(f"stages must be 1 or 2, not {self.stages!r}.")

    def budget(self, sentences: int | None) -> int:
        if sentences is None:
            return len(self.pool)
        return min(whole_number("sentences", sentences, least=1), len(self.pool))

    def run(
        self, settings: Settings, seed: int, budget: int, metric: str, first_strategy: str
    ) -> Iterator[dict[str, str | float]]:
        """A row for each batch: the effort so far, and the scores of the models that it bought."""
        settings = with_own_engine(settings)
        learner = Learner(self.language, seed)
        waiting = {id_: sentence.text for id_, sentence in enumerate(self.pool)}
        done: list[Sentence] = []
        tokens, annotations, cost = 0, 0, 0.0
        windows = _working_sets(waiting, settings, seed)
        first = settings.changed(strategy=first_strategy)
        ranking = learner.step(first, self.schema, [], next(windows))
        while size := min(settings.batch_size, budget - len(done)):
            batch = {id_: self.pool[id_] for id_ in ranking.queue[:size]}
            links = learner.engine(settings).relations(
                list(map(with_settled_entities, batch.values()))
            )
            made = self.corrections(batch, ranking, dict(zip(batch, links, strict=True)), settings)
            cost += sum(self.costs.of(match.outcome) for match in made)
            for id_, sentence in batch.items():
                del waiting[id_]
                done.append(sentence)
                tokens += len(word_spans(sentence.text))
                annotations += len(sentence.annotations)
            started = time.perf_counter()
            ranking = learner.step(settings, self.schema, done, next(windows))
            seconds = time.perf_counter() - started
            found = predict(learner.engine(settings), [sentence.text for sentence in self.test])
            scores = score(self.test, found, self.schema, metric)
            yield {
                "strategy": settings.strategy,
                "seed": seed,
                "sentences": len(done),
                "tokens": tokens,
                "annotations": annotations,
                "cost": cost,
                "entity_f1": scores.entities.f1,
                "relation_f1": scores.relations.f1,
                "f1": scores.overall.f1,
                "seconds": seconds,
            }

    def corrections(
        self,
        batch: Mapping[int, Sentence],
        ranking: Ranking,
        links: Mapping[int, RelationGuesses],
        settings: Settings,
    ) -> Iterator[Match[Any]]:
        """What becomes of each suggestion, and what is missing.

        `links` are the engine's guesses for the gold entities. The engine is as it was before the
        batch; the copy annotator learns from each sentence.
        """
        memory = ranking.memory
        for id_, sentence in batch.items():
            given, gold = (memory, settings, self.schema), sentence.annotations
            shown = suggest(sentence.text, ranking.guesses[id_], *given, at_once=self.stages == 1)
            if self.stages == 1:
                yield from chain(*corrections(gold, shown, self.schema))
            else:
                yield from corrections(gold, Annotations(shown.entities), self.schema)[0]
                arcs = suggest_links(with_settled_entities(sentence), links[id_], *given)
                settled = without_repeats(Annotations(gold.entities, arcs), self.schema)
                yield from corrections(gold, settled, self.schema)[1]
            memory = memory.with_done([sentence], self.schema)


def with_settled_entities(sentence: Sentence) -> Sentence:
    return Sentence(
        sentence.text, Annotations(sentence.annotations.entities).credited(confidence=None)
    )


def with_own_engine(settings: Settings) -> Settings:
    """A user's engine may remember what it has learned, so each run gets a copy."""
    try:
        return settings.changed(engine=copy.deepcopy(settings.engine))
    except TypeError as error:
        raise AnnotatorError(f"A simulation needs an engine it can copy: {error}.") from error


def whole_number(name: str, value: object, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise AnnotatorError(f"{name} must be a whole number from {least} up, not {value!r}.")
    return int(value)


def _working_sets(
    waiting: Mapping[int, str], settings: Settings, seed: int
) -> Iterator[Mapping[int, str]]:
    """What each step is handed of what is still `waiting`, as in a project."""
    size, order = settings.working_set, random.Random(seed).sample(list(waiting), len(waiting))
    for turn in count():
        if len(waiting) <= size or settings.strategy == "in-order":
            yield waiting
        else:
            start = turn * size // 10 % len(order)
            window = islice(filter(waiting.__contains__, order[start:] + order[:start]), size)
            yield {id_: waiting[id_] for id_ in sorted(window)}
