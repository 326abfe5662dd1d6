"""The done sentences, kept up to date by reading only those that have changed."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial

from sqlalchemy import Connection

from annotator_widget.corpus.documents import Sentence
from annotator_widget.store.bulk import chunks
from annotator_widget.store.database import Database
from annotator_widget.store.history import last_entry
from annotator_widget.store.readings import done_by_annotator, read_own
from annotator_widget.store.sentences import done_revisions, read_sentences

# A save waits for a read in progress, so reads are kept small.
_SENTENCES_A_READ = 100
_Reader = Callable[[Connection, list[int]], Mapping[int, Sentence]]


class DoneSentences:
    def __init__(self) -> None:
        # By whose versions they are; None for the versions that count.
        self._known: dict[str | None, dict[int, tuple[int, Sentence]]] = defaultdict(dict)

    def read(self, database: Database) -> tuple[dict[int, Sentence], int]:
        """The done sentences by id, and the last save that is sure to be among them."""
        with database.reading() as connection:
            revisions, entry = done_revisions(connection), last_entry(connection)
        return self._refreshed(database, None, revisions, _counting), entry

    def by_annotator(self, database: Database) -> dict[str, list[Sentence]]:
        with database.reading() as connection:
            everyone = done_by_annotator(connection)
        return {
            name: [*self._refreshed(database, name, revisions, partial(_own, name)).values()]
            for name, revisions in everyone.items()
        }

    def _refreshed(
        self, database: Database, whose: str | None, revisions: Mapping[int, int], read: _Reader
    ) -> dict[int, Sentence]:
        earlier = self._known[whose].items()
        known = {id_: kept for id_, kept in earlier if revisions.get(id_) == kept[0]}
        for ids in chunks([id_ for id_ in revisions if id_ not in known], _SENTENCES_A_READ):
            with database.reading() as connection:
                known |= {id_: (revisions[id_], one) for id_, one in read(connection, ids).items()}
        self._known[whose] = known
        return {id_: known[id_][1] for id_ in revisions if id_ in known}


def _counting(connection: Connection, ids: list[int]) -> dict[int, Sentence]:
    return {s.id: s.content for s in read_sentences(connection, ids).values() if s.status == "done"}


def _own(annotator: str, connection: Connection, ids: list[int]) -> dict[int, Sentence]:
    return read_own(connection, annotator, ids)
