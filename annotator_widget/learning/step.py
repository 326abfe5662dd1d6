"""One synchronous step: update the models, score the candidates, select the next ones."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType

from annotator_widget.corpus.documents import Sentence
from annotator_widget.corpus.schema import Schema
from annotator_widget.engines.prediction import guess
from annotator_widget.engines.protocol import Engine
from annotator_widget.learning.copying import Memory
from annotator_widget.learning.informativeness import (
    Guesses,
    Informativeness,
    densities,
    informativeness,
)
from annotator_widget.learning.settings import Settings, build_engine
from annotator_widget.learning.strategies import NEEDING_NO_MODEL, most_informative, without_model

# Enough for a user who finishes batches faster than the models learn.
BATCHES_AHEAD = 3
_NOTHING: Mapping[int, str] = MappingProxyType({})


@dataclass(frozen=True)
class Ranking:
    """What a step leaves behind. Sentences go by the ids that the step was given."""

    # The engine and the number of sentences that it learned from.
    model: str
    # The next sentences, best first.
    queue: tuple[int, ...]
    # False if there was no entity to learn from, so that I(s) says nothing.
    informed: bool
    scored: tuple[int, ...]
    informativeness: Informativeness
    # For the queue and the sentences in hand.
    guesses: Mapping[int, Guesses]
    memory: Memory


class Learner:
    """Keeps an engine, and so its caches, from one step to the next."""

    def __init__(self, language: str = "en", seed: int = 0) -> None:
        self._language, self._seed = language, seed
        self._built: tuple[object, Engine] | None = None

    def engine(self, settings: Settings) -> Engine:
        recipe = (settings.engine, settings.pipeline, settings.trainer)
        if self._built is None or self._built[0] != recipe:
            self._built = (recipe, build_engine(settings, self._language, self._seed))
        return self._built[1]

    def step(
        self,
        settings: Settings,
        schema: Schema,
        done: Sequence[Sentence],
        candidates: Mapping[int, str],
        *,
        in_hand: Mapping[int, str] = _NOTHING,
        score_all: bool = False,
    ) -> Ranking:
        """Rank `candidates`, given in pool order. `in_hand` are scored but not queued.

        Strategies that need no model score only what they queue, unless `score_all`.
        """
        engine, strategy = self.engine(settings), settings.strategy
        waiting = [id_ for id_ in candidates if id_ not in in_hand]
        waiting_texts = [candidates[id_] for id_ in waiting]
        text_of = {**candidates, **in_hand}
        done_texts = [sentence.text for sentence in done]
        engine.learn(done, [*done_texts, *text_of.values()], schema)

        count = settings.batch_size * BATCHES_AHEAD
        informed = any(sentence.annotations.entities for sentence in done)
        chosen: list[int] | None = None
        if strategy in NEEDING_NO_MODEL or not informed:
            chosen = without_model(strategy, waiting_texts, count, hash((self._seed, len(done))))
        to_score = waiting if chosen is None or score_all else [waiting[index] for index in chosen]
        scored = (*to_score, *in_hand)
        texts = [text_of[id_] for id_ in scored]
        guesses = [Guesses(*both) for both in guess(engine, texts)]
        density = densities(engine.vectors(texts), engine.vectors(done_texts), settings.batch_size)
        scores = informativeness(strategy, texts, guesses, density, settings.beta)
        if chosen is None:
            values = scores.values[: len(waiting)]
            chosen = most_informative(strategy, waiting_texts, values, count, [*in_hand.values()])

        queue = tuple(waiting[index] for index in chosen)
        wanted = {*queue, *in_hand}
        return Ranking(
            model=f"{settings.engine_name}@{len(done)}",
            queue=queue,
            informed=informed,
            scored=scored,
            informativeness=scores,
            guesses={id_: g for id_, g in zip(scored, guesses, strict=True) if id_ in wanted},
            memory=Memory().with_done(done, schema).about(text_of[id_] for id_ in wanted),
        )
