"""The job that the worker runs: read the store, and take one learning step."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from annotator_widget.corpus.documents import Sentence
from annotator_widget.learning.settings import Settings
from annotator_widget.learning.step import Learner, Ranking
from annotator_widget.store.batches import read_batches
from annotator_widget.store.bulk import chunks
from annotator_widget.store.database import Database
from annotator_widget.store.history import last_entry
from annotator_widget.store.listings import list_sentences
from annotator_widget.store.pool import read_candidates
from annotator_widget.store.properties import read_schema
from annotator_widget.store.sentences import done_revisions, read_sentences

# The most sentences that one step ranks.
WORKING_SET = 5_000
# A save waits for a read in progress, so reads are kept small.
_SENTENCES_A_READ = 100


@dataclass(frozen=True)
class Update:
    ranking: Ranking
    strategy: str
    # The last save that the models have seen.
    history_entry: int


class DoneSentences:
    """Reads only the done sentences that have changed since the last time."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[int, Sentence]] = {}

    def read(self, database: Database) -> tuple[list[Sentence], int]:
        """The done sentences, and the last save that is sure to be among them."""
        with database.reading() as connection:
            revisions, entry = done_revisions(connection), last_entry(connection)
        known = {id_: kept for id_, kept in self._known.items() if revisions.get(id_) == kept[0]}
        for ids in chunks((id_ for id_ in revisions if id_ not in known), _SENTENCES_A_READ):
            with database.reading() as connection:
                fresh = read_sentences(connection, ids).values()
            known |= {s.id: (s.revision, s.content) for s in fresh if s.status == "done"}
        self._known = known
        return [known[id_][1] for id_ in revisions if id_ in known], entry


@dataclass
class _Kept:
    learner: Learner
    settings: Settings
    done: DoneSentences = field(default_factory=DoneSentences)


@dataclass(frozen=True)
class Retraining:
    folder: Path
    language: str
    annotator: str
    settings: Settings
    # Tells a user's own engine from the one before it: each job carries a fresh copy.
    engine_token: int
    # Score every open and draft sentence, not just the working set.
    everything: bool = False

    def __call__(self, memory: dict[str, Any]) -> Update:
        key = f"{self.language} {self.engine_token}"
        if key not in memory:
            memory.clear()
            memory[key] = _Kept(Learner(self.language), self.settings)
        kept: _Kept = memory[key]
        settings = self.settings
        if not isinstance(settings.engine, str):
            settings = replace(settings, engine=kept.settings.engine)

        database = Database(self.folder)
        done, entry = kept.done.read(database)
        with database.reading() as connection:
            schema = read_schema(connection)
            batches = read_batches(connection, self.annotator, 1)
            unfinished = read_sentences(connection, batches[0].unfinished if batches else [])
            if self.everything:
                candidates = {s.id: s.text for s in list_sentences(connection, ("open", "draft"))}
            else:
                turn = batches[0].number if batches else 0
                candidates = read_candidates(connection, settings.strategy, WORKING_SET, turn)
        in_hand = {id_: sentence.text for id_, sentence in unfinished.items()}
        ranking = kept.learner.step(
            settings, schema, done, candidates, in_hand=in_hand, score_all=self.everything
        )
        return Update(ranking, settings.strategy, entry)
