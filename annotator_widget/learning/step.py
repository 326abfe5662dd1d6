"""One synchronous step: update the models, score the candidates, select the next ones."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType

from annotator_widget.corpus.documents import Sentence
from annotator_widget.corpus.schema import Schema
from annotator_widget.engines.prediction import guess
from annotator_widget.engines.protocol import Engine
from annotator_widget.learning.committee import Committee, with_disagreement
from annotator_widget.learning.copying import Memory
from annotator_widget.learning.informativeness import (
    Guesses,
    Informativeness,
    densities,
    informativeness,
)
from annotator_widget.learning.lexicon import Lexicon
from annotator_widget.learning.settings import Settings, build_engine, engine_options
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
    # For each of `scored`, the labels of its predicted entities and relations.
    labels: tuple[tuple[str, ...], ...] = ()


class Learner:
    """Keeps an engine, and so its caches, from one step to the next."""

    def __init__(self, language: str = "en", seed: int = 0, cache: Path | None = None) -> None:
        self._language, self._seed, self._cache = language, seed, cache
        self._built: dict[str, tuple[object, Engine]] = {}
        self._committee = Committee()
        # The committee of the last step, if it had one.
        self.members: list[Engine] = []

    def engine(self, settings: Settings) -> Engine:
        name = settings.engine_name
        recipe = (settings.engine, engine_options(settings, self._language, self._cache))
        if name not in self._built or self._built[name][0] != recipe:
            self._built[name] = (recipe, self.new_engine(settings))
        return self._built[name][1]

    def keep_only(self, name: str) -> None:
        """Free the memory of the other engines."""
        self._built = {name: self._built[name]}

    def new_engine(self, settings: Settings) -> Engine:
        """One that has learned nothing, but shares the encoded text of the one that serves."""
        return build_engine(settings, self._language, self._seed, self._cache)

    def step(
        self,
        settings: Settings,
        schema: Schema,
        done: Sequence[Sentence],
        candidates: Mapping[int, str],
        *,
        in_hand: Mapping[int, str] = _NOTHING,
        by_annotator: Mapping[str, Sequence[Sentence]] | None = None,
    ) -> Ranking:
        """Rank `candidates`, given in pool order. `in_hand` are scored but not queued.

        Strategies that need no model score only what they queue.
        `by_annotator` is what each annotator has done, for the committee.
        """
        engine, strategy = self.engine(settings), settings.strategy
        waiting = [id_ for id_ in candidates if id_ not in in_hand]
        waiting_texts = [candidates[id_] for id_ in waiting]
        text_of = {**candidates, **in_hand}
        done_texts = [sentence.text for sentence in done]
        pool = [*done_texts, *text_of.values()]
        engine.learn(done, pool, schema)

        count = settings.batch_size * BATCHES_AHEAD
        informed = any(sentence.annotations.entities for sentence in done)
        chosen: list[int] | None = None
        if strategy in NEEDING_NO_MODEL or not informed:
            chosen = without_model(strategy, waiting_texts, count, hash((self._seed, len(done))))
        to_score = waiting if chosen is None else [waiting[index] for index in chosen]
        scored = (*to_score, *in_hand)
        texts = [text_of[id_] for id_ in scored]
        guesses = [Guesses(*both) for both in guess(engine, texts)]
        density = densities(engine.vectors(texts), engine.vectors(done_texts), settings.batch_size)
        lexicon = Lexicon(list(text_of.values()), done_texts)
        scores = informativeness(strategy, texts, guesses, density, settings.beta, lexicon)
        self.members = []
        if strategy == "committee" and by_annotator:
            self.members = self._committee.members(
                engine, lambda: self.new_engine(settings), by_annotator, pool, schema
            )
            scores = with_disagreement(scores, self.members, texts)
        if chosen is None:
            values = scores.values[: len(waiting)]
            chosen = most_informative(
                strategy, waiting_texts, values, count, [*in_hand.values()], lexicon, settings.beta
            )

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
            labels=tuple(own.labels for own in guesses),
        )
