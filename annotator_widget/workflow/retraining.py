"""The job that the worker runs: read the store, and take one learning step."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from annotator_widget.learning.settings import Settings
from annotator_widget.learning.step import Ranking
from annotator_widget.store import holds
from annotator_widget.store.batches import read_batches
from annotator_widget.store.database import Database
from annotator_widget.store.listings import list_sentences
from annotator_widget.store.pool import read_candidates
from annotator_widget.store.properties import read_schema
from annotator_widget.store.sentences import read_texts
from annotator_widget.workflow.studio import open_studio

# The most sentences that one step ranks.
WORKING_SET = 5_000


@dataclass(frozen=True)
class Update:
    ranking: Ranking
    strategy: str
    # The last save that the models have seen.
    history_entry: int


@dataclass(frozen=True)
class Retraining:
    database: Database
    language: str
    annotator: str
    settings: Settings
    # Tells a user's own engine from the one before it: each job carries a fresh copy.
    engine_token: int
    # Score every open and draft sentence, not just the working set.
    everything: bool = False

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
            if self.everything:
                pool = {s.id: s.text for s in list_sentences(connection, ("open", "draft"))}
            else:
                turn = batches[0].number if batches else 0
                pool = read_candidates(connection, strategy, WORKING_SET, turn, self.annotator)
        needed = [*in_hand.values(), *(sentence.text for sentence in done.values())]
        settings, candidates = studio.stand_in(self.settings, needed, pool)
        with studio.stepping:
            ranking = studio.learner.step(
                settings,
                schema,
                list(done.values()),
                pool if self.everything else candidates,
                in_hand=in_hand,
                score_all=self.everything,
                by_annotator=by_annotator,
            )
            studio.serve(settings)
        return Update(ranking, strategy, entry)
