"""Gold annotations in the annotator's chair, with the step and the suggestions of the widget."""

from __future__ import annotations

import copy
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from numbers import Integral

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.cost import Costs, correction_cost
from annotator_widget.corpus.documents import Sentence
from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.corpus.schema import Schema
from annotator_widget.corpus.scoring import score
from annotator_widget.corpus.words import word_spans
from annotator_widget.engines.prediction import predict
from annotator_widget.learning.settings import Settings
from annotator_widget.learning.step import Learner, Ranking
from annotator_widget.learning.suggestions import suggest


@dataclass(frozen=True)
class Experiment:
    """What the runs of a simulation have in common."""

    pool: list[Sentence]
    test: list[Sentence]
    schema: Schema
    language: str
    costs: Costs

    def __post_init__(self) -> None:
        if not isinstance(self.costs, Costs):
            raise AnnotatorError("costs must be a Costs, such as Costs(spurious=1).")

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
        ranking = learner.step(settings.changed(strategy=first_strategy), self.schema, [], waiting)
        while size := min(settings.batch_size, budget - len(done)):
            batch = {id_: self.pool[id_] for id_ in ranking.queue[:size]}
            cost += self.cost_of(batch, ranking, settings)
            for id_, sentence in batch.items():
                del waiting[id_]
                done.append(sentence)
                tokens += len(word_spans(sentence.text))
                annotations += len(sentence.annotations)
            started = time.perf_counter()
            ranking = learner.step(settings, self.schema, done, waiting)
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

    def cost_of(self, batch: Mapping[int, Sentence], ranking: Ranking, settings: Settings) -> float:
        return sum(
            correction_cost(sentence.annotations, suggested, self.schema, self.costs)
            for sentence, suggested in _suggestions(batch, ranking, settings, self.schema)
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


def _suggestions(
    batch: Mapping[int, Sentence], ranking: Ranking, settings: Settings, schema: Schema
) -> Iterator[tuple[Sentence, Annotations]]:
    """The engine is as it was before the batch; the copy annotator learns from each sentence."""
    memory = ranking.memory
    for id_, sentence in batch.items():
        yield sentence, suggest(sentence.text, ranking.guesses[id_], memory, settings, schema)
        memory = memory.with_done([sentence], schema)
