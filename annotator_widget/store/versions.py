"""Each annotator's version of a sentence, which of them counts, and whether they agree."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal

from sqlalchemy import Connection, select

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.claims import claims
from annotator_widget.corpus.documents import Status
from annotator_widget.store.annotations import read_annotations, replace_annotations
from annotator_widget.store.properties import read_schema
from annotator_widget.store.sentences import StoredSentence, read_sentences
from annotator_widget.store.tables import sentences, statuses

# In place of an annotator's name, on the version that stands above two or more readings.
SETTLED = "(settled)"
# own: made without sight of another finished version. second: the same, and it must agree with
# the one that counts, or else the sentence is disputed. correction: made from another version.
Role = Literal["own", "second", "correction"]


@dataclass(frozen=True)
class Standing:
    """Where one annotator is with a sentence. No standing means open."""

    status: Status = "open"
    action: str | None = None
    client: str | None = None
    seq: int | None = None
    revision: int = 0
    role: Role = "own"


def read_standings(connection: Connection, sentence_id: int) -> dict[str, Standing]:
    columns = statuses.c["annotator", "status", "action", "client", "seq", "revision", "role"]
    query = select(*columns).filter_by(sentence_id=sentence_id).order_by(statuses.c.annotator)
    return {name: Standing(*rest) for name, *rest in connection.execute(query)}


def write_standing(connection: Connection, sentence_id: int, name: str, standing: Standing) -> None:
    key = {"sentence_id": sentence_id, "annotator": name}
    connection.execute(statuses.delete().filter_by(**key))
    connection.execute(statuses.insert(), key | vars(standing))


def read_version(connection: Connection, sentence: StoredSentence, name: str) -> Annotations:
    found = read_annotations(connection, sentences.c.id == sentence.id, name)
    return found.get(sentence.id, Annotations()).by_range([(sentence.start, sentence.end)])[0]


def read_for(
    connection: Connection, annotator: str, ids: Collection[int], blind: Collection[int] = ()
) -> dict[int, StoredSentence]:
    """What an annotator sees: what counts, but their own version if blind or in dispute."""
    found = read_sentences(connection, ids)
    for id_, sentence in found.items():
        if sentence.disputed or id_ in blind:
            own = read_standings(connection, id_).get(annotator, Standing())
            found[id_] = replace(
                sentence,
                annotations=read_version(connection, sentence, annotator),
                status=own.status,
                revision=own.revision,
                action=own.action,
                client=own.client,
                seq=own.seq,
                apart=True,
            )
    return found


def write_version(
    connection: Connection,
    sentence: StoredSentence,
    annotator: str,
    annotations: Annotations,
    *,
    status: Status,
    action: str,
    client: str | None = None,
    seq: int | None = None,
) -> None:
    """Store what the annotator made of `sentence`, as they saw it. No reading is overwritten."""
    standings = read_standings(connection, sentence.id)
    name, role, counts = _place(sentence, annotator, standings, status)
    placed = annotations.shifted(sentence.start)
    replace_annotations(
        connection, name, sentence.document_id, (sentence.start, sentence.end), placed
    )
    standings[name] = Standing(status, action, client, seq, sentence.revision + 1, role)
    write_standing(connection, sentence.id, name, standings[name])
    own_row = sentences.update().filter_by(id=sentence.id)
    if counts:
        revision = sentences.c.revision + 1
        connection.execute(
            own_row.values(annotator=name, status=status, revision=revision, incomplete=False)
        )
    if name == SETTLED:
        seconds = statuses.update().filter_by(sentence_id=sentence.id, role="second", status="done")
        connection.execute(seconds.values(role="own"))
        connection.execute(own_row.values(disputed=False))
    elif any(standing.role == "second" for standing in standings.values()):
        check_agreement(connection, [sentence.id])


def _place(
    sentence: StoredSentence, annotator: str, standings: dict[str, Standing], status: Status
) -> tuple[str, Role, bool]:
    """Whose version a write becomes, its role, and whether it is now the one that counts."""
    counting = standings.get(sentence.annotator or "")
    if sentence.apart:
        if counting is None:
            return annotator, "second", True
        if sentence.annotator == annotator:
            return annotator, "correction" if counting.role == "correction" else "second", True
        is_in_hand = counting.action == "draft" and counting.role != "second"
        return annotator, "second", status == "done" != counting.status and not is_in_hand
    others = [s.role for name, s in standings.items() if s.status == "done" and name != annotator]
    readings = [s.role for s in standings.values() if s.status == "done"]
    is_agreed = sentence.status == "done" and len(readings) > 1 and "second" in readings
    if SETTLED in (annotator, sentence.annotator) or is_agreed:
        return SETTLED, "correction", True
    is_from_another = counting and counting.status == "done" and sentence.annotator != annotator
    return annotator, "correction" if is_from_another or {*others} - {"second"} else "own", True


def seconded(connection: Connection, ids: Collection[int]) -> list[int]:
    """Those of the sentences that have a second reading which nobody has settled."""
    query = select(statuses.c.sentence_id).where(statuses.c.sentence_id.in_(ids)).distinct()
    return list(connection.scalars(query.filter_by(role="second")))


def check_agreement(connection: Connection, ids: Collection[int]) -> None:
    """Bring `disputed` up to date. Reopening one's own version does not end a dispute."""
    schema = read_schema(connection)
    for sentence in read_sentences(connection, ids).values():
        standings = read_standings(connection, sentence.id)
        parties = [n for n, s in standings.items() if s.role == "second" or n == sentence.annotator]
        finished = [name for name in parties if standings[name].status == "done"]
        said = {frozenset(claims(read_version(connection, sentence, n), schema)) for n in finished}
        disputed = len(said) > 1 or (sentence.disputed and len(finished) < len(parties))
        if disputed != sentence.disputed:
            own_row = sentences.update().filter_by(id=sentence.id)
            connection.execute(own_row.values(disputed=disputed))
