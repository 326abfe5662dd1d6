"""Finding the sentences that wait to be annotated."""

from __future__ import annotations

import heapq
from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, Connection, bindparam, exists, func, select

from annotator_widget.store.documents import fingerprint
from annotator_widget.store.holds import others_holds
from annotator_widget.store.sentences import StoredSentence
from annotator_widget.store.tables import sentences, statuses
from annotator_widget.store.versions import SETTLED

_twin = sentences.alias("twin")
_IS_TWIN = _twin.c.fingerprint == sentences.c.fingerprint
# As "not in", so that the planner walks the index of the ordering and stops at the limit.
_IS_WAITING = sentences.c.status.not_in(("done", "skipped"))
# Of identical sentences only the first is a candidate, and none once one has been dealt with.
_IS_CANDIDATE = (
    _IS_WAITING
    & ~sentences.c.disputed
    & ~exists().where(_IS_TWIN, _twin.c.status.in_(("done", "skipped")))
    & ~exists().where(_IS_TWIN, _twin.c.status == sentences.c.status, _twin.c.id < sentences.c.id)
)
_TWINS = select(sentences.c.id).where(
    *(sentences.c[name] == bindparam(name) for name in ("fingerprint", "text", "status")),
    sentences.c.id != bindparam("id"),
    ~sentences.c.disputed,
)
_FIRST_TWIN = _TWINS.limit(1)
# Finding the very longest of a larger pool would take seconds.
_LONGEST_AMONG = 5_000
_FINGERPRINTS = 2**63
_SHARES = 10_000


def read_candidates(
    connection: Connection, strategy: str, limit: int, turn: int, annotator: str | None = None
) -> dict[int, str]:
    """At most `limit` candidates, in pool order, but none that a colleague of `annotator` has.

    Of a larger pool, a random window that moves on by a tenth with each `turn`.
    """
    if strategy == "longest":
        window = read_candidates(connection, "random", max(limit, _LONGEST_AMONG), turn, annotator)
        return dict(sorted(heapq.nlargest(limit, window.items(), key=lambda item: len(item[1]))))
    query = select(sentences.c.id, sentences.c.text).where(_IS_CANDIDATE).limit(limit)
    if annotator is not None:
        query = query.where(_is_free_for(annotator))
    if strategy == "in-order":
        return dict(connection.execute(query.order_by(sentences.c.id)).all())
    size = connection.scalar(select(func.max(sentences.c.id))) or 1
    start = turn * limit * _FINGERPRINTS // (10 * size) % _FINGERPRINTS
    query = query.order_by(sentences.c.fingerprint)
    rows = [*connection.execute(query.where(sentences.c.fingerprint >= start))]
    rows += connection.execute(
        query.where(sentences.c.fingerprint < start).limit(limit - len(rows))
    )
    return dict(sorted(rows))


def still_candidates(connection: Connection, annotator: str, ids: Collection[int]) -> set[int]:
    return set(_ids(connection, _IS_CANDIDATE, sentences.c.id.in_(ids), _is_free_for(annotator)))


def own_drafts(connection: Connection, annotator: str, limit: int) -> list[int]:
    """Sentences that the annotator edited and left unfinished, and that nobody has taken over."""
    edited = select(statuses.c.sentence_id).where(
        statuses.c.annotator.in_((annotator, SETTLED)),
        statuses.c.action.in_(("draft", "join", "split")),
        statuses.c.status == "draft",
    )
    own = sentences.c.id.in_(edited), sentences.c.annotator.in_((annotator, SETTLED))
    return _ids(connection, *own, _IS_WAITING, _is_free_for(annotator), limit=limit)


def second_readings(connection: Connection, annotator: str, share: float, limit: int) -> list[int]:
    """Of a fixed random share of all sentences, those that just one colleague has saved."""
    other = statuses.alias()
    is_taken = exists().where(
        other.c.sentence_id == statuses.c.sentence_id,
        other.c.annotator != statuses.c.annotator,
        (other.c.status == "done")
        | ((other.c.annotator == annotator) & (other.c.status != "draft")),
    )
    query = select(sentences.c.id).join(statuses).limit(limit)
    query = query.where(
        sentences.c.status == "done",
        sentences.c.fingerprint % _SHARES < round(share * _SHARES),
        sentences.c.annotator.not_in((annotator, SETTLED)),
        statuses.c.annotator == sentences.c.annotator,
        statuses.c.action.in_(("save", "undo")),
        ~is_taken,
        _is_free_for(annotator),
    )
    return list(connection.scalars(query))


def repeats_of_done(connection: Connection, annotator: str, limit: int) -> list[int]:
    has_done_twin = exists().where(_IS_TWIN, _twin.c.status == "done")
    return _ids(connection, _IS_WAITING, has_done_twin, _is_free_for(annotator), limit=limit)


def leftovers(connection: Connection, annotator: str, limit: int) -> list[int]:
    """Whatever is not done, least often skipped first."""
    left = (sentences.c.status != "done", ~sentences.c.disputed, _is_free_for(annotator))
    query = select(sentences.c.id).where(*left).limit(limit)
    return list(connection.scalars(query.order_by(sentences.c.revision, sentences.c.id)))


def open_twins(connection: Connection, sentence: StoredSentence) -> list[int]:
    return list(connection.scalars(_TWINS, _twin_values(sentence, "open")))


def done_twin(connection: Connection, sentence: StoredSentence) -> int | None:
    twin: int | None = connection.scalar(_FIRST_TWIN, _twin_values(sentence, "done"))
    return twin


def find_text(connection: Connection, text: str) -> int | None:
    """A sentence with this text, unfinished if there is one."""
    same = (sentences.c.fingerprint == fingerprint(text), sentences.c.text == text)
    query = select(sentences.c.id).where(*same).limit(1)
    found: int | None = connection.scalar(
        query.order_by(sentences.c.status == "done", sentences.c.id)
    )
    return found


def _is_free_for(annotator: str) -> ColumnElement[bool]:
    return sentences.c.id.not_in(others_holds(annotator))


def _twin_values(sentence: StoredSentence, status: str) -> dict[str, Any]:
    text = sentence.text
    return {"id": sentence.id, "text": text, "fingerprint": fingerprint(text), "status": status}


def _ids(
    connection: Connection, *which: ColumnElement[bool], limit: int | None = None
) -> list[int]:
    query = select(sentences.c.id).where(*which).order_by(sentences.c.id).limit(limit)
    return list(connection.scalars(query))
