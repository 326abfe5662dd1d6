"""Which done sentences can measure a model fairly, and which it learns from."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any

from annotator_widget.corpus.documents import Sentence
from annotator_widget.store.database import Database
from annotator_widget.store.documents import fingerprint
from annotator_widget.store.overview import done_places, first_saves
from annotator_widget.workflow.checks import CHECK
from annotator_widget.workflow.done import DoneSentences

# Imported sentences were neither chosen nor prompted by these models, so some can be checks.
_IMPORTED_ONE_IN, _MOST_IMPORTED_CHECKS = 5, 1_000
# With this many, whole documents are held out: their sentences give each other's terms away.
_ENOUGH_DOCUMENTS = 25


@dataclass(frozen=True)
class Sample:
    done: Mapping[int, Sentence]
    # The save that first finished each sentence, where that was done in this project.
    saves: Mapping[int, Any]
    # Each with the group that it was drawn with.
    checks: Mapping[int, Hashable]
    # In the order in which they were done.
    lessons: list[Sentence]

    @property
    def imported_checks(self) -> int:
        return len(self.checks.keys() - self.saves.keys())


def read_sample(database: Database) -> Sample:
    done, _ = DoneSentences().read(database)
    saves = {id_: save for id_, save in first_saves(database).items() if id_ in done}
    with database.reading() as connection:
        document_of = {row.id: row.document_id for row in done_places(connection)}
    imported = [id_ for id_ in done if id_ not in saves and id_ in document_of]
    by_document = len({document_of[id_] for id_ in imported}) >= _ENOUGH_DOCUMENTS
    groups: dict[str, list[int]] = {}
    for id_ in imported:
        groups.setdefault(str(document_of[id_]) if by_document else done[id_].text, []).append(id_)
    shuffled = sorted(groups, key=fingerprint)
    checks: dict[int, Hashable] = {}
    for group in shuffled[: len(shuffled) // _IMPORTED_ONE_IN]:
        if len(checks) < _MOST_IMPORTED_CHECKS:
            checks |= dict.fromkeys(groups[group], group)
    checks |= {id_: id_ for id_, save in saves.items() if _is_check(save)}
    held_out = {done[id_].text for id_ in checks}
    order = [*(id_ for group in shuffled for id_ in groups[group]), *saves]
    return Sample(done, saves, checks, [done[i] for i in order if done[i].text not in held_out])


def _is_check(save: Any) -> bool:
    return (save.reason or {}).get("strategy") == CHECK and not save.suggestions
