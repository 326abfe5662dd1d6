"""The job that the worker runs: read the store, and take one learning step."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from annotator_widget.corpus.documents import Sentence
from annotator_widget.corpus.schema import Schema
from annotator_widget.learning.settings import Settings, engine_options
from annotator_widget.learning.step import Ranking
from annotator_widget.store import holds
from annotator_widget.store.batches import read_batches
from annotator_widget.store.database import Database
from annotator_widget.store.documents import fingerprint
from annotator_widget.store.pool import read_candidates
from annotator_widget.store.properties import read_schema
from annotator_widget.store.sentences import read_texts
from annotator_widget.workflow.checks import without_checks
from annotator_widget.workflow.scores import Edition, Rows, score_rows
from annotator_widget.workflow.studio import Studio, open_studio

_KEY = "last step"


@dataclass(frozen=True)
class Update:
    ranking: Ranking
    strategy: str
    # The last save that the models have seen.
    history_entry: int
    edition: Edition
    # None if the step scored only its queue.
    scores: Rows | None


@dataclass(frozen=True)
class LastStep:
    """What the worker's jobs between steps go by."""

    studio: Studio
    edition: Edition
    schema: Schema
    done: Mapping[int, Sentence]
    working_set: Sequence[str]


@dataclass(frozen=True)
class Retraining:
    database: Database
    language: str
    annotator: str
    settings: Settings
    # Tells a user's own engine from the one before it: each job carries a fresh copy.
    engine_token: int

    def __call__(self, memory: dict[str, Any]) -> Update:
        token = (self.language, self.engine_token)
        studio = open_studio(memory, token, self.database.folder, self.language, self.settings)
        strategy, database = self.settings.strategy, self.database
        done, entry = studio.done.read(database)
        by_annotator = studio.done.by_annotator(database) if strategy == "committee" else None
        with database.reading() as connection:
            schema = read_schema(connection)
            batches = read_batches(connection, self.annotator, 1)
            in_hand = read_texts(connection, holds.in_hand(connection, self.annotator))
            size, turn = self.settings.working_set, batches[0].number if batches else 0
            pool = read_candidates(connection, strategy, size, turn, self.annotator)
            pool = without_checks(connection, self.settings, pool)
        needed = [*in_hand.values(), *(sentence.text for sentence in done.values())]
        settings, candidates = studio.stand_in(self.settings, needed, pool)
        with studio.stepping:
            ranking = studio.learner.step(
                settings,
                schema,
                list(done.values()),
                candidates,
                in_hand=in_hand,
                by_annotator=by_annotator,
            )
            studio.serve(settings)
        text_of = {**candidates, **in_hand}
        edition = Edition(ranking.model, self._stamp(settings, schema, done))
        memory[_KEY] = LastStep(studio, edition, schema, done, list(text_of.values()))
        scores = None
        if len(ranking.scored) == len(text_of):
            texts = [text_of[id_] for id_ in ranking.scored]
            scores = score_rows(texts, ranking.informativeness, ranking.labels, edition)
        return Update(ranking, strategy, entry, edition, scores)

    def ensured(self, memory: dict[str, Any]) -> LastStep:
        """The last step, which is taken now if the worker has just been restarted."""
        if _KEY not in memory:
            self(memory)
        step: LastStep = memory[_KEY]
        return step

    def _stamp(self, settings: Settings, schema: Schema, done: Mapping[int, Sentence]) -> int:
        """Of all that the parts of I(s) depend on. β is applied later, so it is not among them."""
        engine = (settings.engine_name, engine_options(settings, self.language, None))
        scoring = (settings.strategy, settings.batch_size)
        lessons = (hash(tuple(done.values())), [link.pairs for link in schema.relations])
        return fingerprint(ascii((engine, self.engine_token, scoring, lessons)))


def last_step(memory: dict[str, Any]) -> LastStep | None:
    return memory.get(_KEY)
