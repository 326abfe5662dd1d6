"""Changing annotation rows of many sentences at once, and taking that back."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, select

from annotator_widget.store.bulk import chunks, insert_rows
from annotator_widget.store.history import history_row
from annotator_widget.store.properties import next_epoch
from annotator_widget.store.sentences import read_sentences
from annotator_widget.store.tables import entities, history, relations, sentences, statuses
from annotator_widget.store.versions import Standing, check_agreement, seconded, write_standing

Row = dict[str, Any]
TABLES = {table.name: table for table in (entities, relations)}
_KEY = ("document_id", "annotator", "id")


class Change(NamedTuple):
    """A row that is added, altered or removed."""

    table: str
    before: Row | None
    after: Row | None
    # Whether it was part of the version that counted.
    counted: bool = False

    @property
    def row(self) -> Row:
        return self.before or self.after or {}


@dataclass(frozen=True)
class Home:
    """The sentence that a row starts in, and whose version of it counts."""

    id: int
    start: int
    end: int
    annotator: str | None


class Homes:
    def __init__(self, connection: Connection, rows: Iterable[Row]) -> None:
        self._of: dict[int, list[Home]] = defaultdict(list)
        query = select(*sentences.c["document_id", "id", "start", "end", "annotator"])
        for ids in chunks({row["document_id"] for row in rows}, 5_000):
            some = query.where(sentences.c.document_id.in_(ids))
            for document_id, *home in connection.execute(some.order_by(sentences.c.start)):
                self._of[document_id].append(Home(*home))

    def of(self, row: Row) -> Home | None:
        """None if its document has been removed."""
        homes = self._of[row["document_id"]]
        index = bisect_right(homes, row["start"], key=lambda home: home.start)
        return homes[max(index - 1, 0)] if homes else None


def read_rows(connection: Connection, table: str, *which: Any) -> list[Row]:
    rows = connection.execute(select(TABLES[table]).where(*which)).mappings()
    return [dict(row) for row in rows]


def key_of(row: Row) -> tuple[Any, ...]:
    return tuple(row[name] for name in _KEY)


def rewrite(
    connection: Connection, annotator: str, action: str, changes: Sequence[Change]
) -> list[Change]:
    """Apply the changes and log them. An open sentence that gains a row becomes a draft."""
    homes = Homes(connection, (change.row for change in changes))
    by_sentence: dict[int, list[Change]] = defaultdict(list)
    for change in changes:
        if home := homes.of(change.row):
            counted = home.annotator in (None, change.row["annotator"])
            by_sentence[home.id].append(change._replace(counted=counted))
    for ids in chunks(by_sentence, 500):
        _rewrite_some(connection, annotator, action, {id_: by_sentence[id_] for id_ in ids})
    next_epoch(connection)
    return [change for own in by_sentence.values() for change in own]


def _rewrite_some(
    connection: Connection, annotator: str, action: str, changes: dict[int, list[Change]]
) -> None:
    before = read_sentences(connection, changes)
    for name, table in TABLES.items():
        own = [change for some in changes.values() for change in some if change.table == name]
        if gone := [{part: c.before[part] for part in _KEY} for c in own if c.before]:
            keyed = (table.c[part] == bindparam(part) for part in _KEY)
            connection.execute(table.delete().where(*keyed), gone)
        insert_rows(connection, table, (change.after for change in own if change.after))

    def set_status(ids: list[int], name: str | None, status: str) -> None:
        rows = sentences.update().where(sentences.c.id.in_(ids))
        connection.execute(rows.values(annotator=name, status=status))

    begun = [id_ for id_, sentence in before.items() if sentence.annotator is None]
    for id_ in begun:
        standing = Standing("draft", "everywhere", revision=before[id_].revision)
        write_standing(connection, id_, annotator, standing)
    set_status(begun, annotator, "draft")
    after = read_sentences(connection, changes)
    emptied = [i for i, s in after.items() if s.action == "everywhere" and not s.annotations]
    marks = statuses.delete().filter_by(action="everywhere")
    connection.execute(marks.where(statuses.c.sentence_id.in_(emptied)))
    set_status(emptied, None, "open")

    # A window that still shows the old version must not save over the new one.
    rows = sentences.update().where(sentences.c.id.in_(changes))
    connection.execute(rows.values(revision=sentences.c.revision + 1))
    rows = statuses.update().where(statuses.c.sentence_id.in_(changes))
    connection.execute(rows.values(revision=statuses.c.revision + 1, client=None, seq=None))
    entries = (
        history_row(sentence, annotator, action, after[id_].annotations)
        for id_, sentence in before.items()
        if sentence.annotations != after[id_].annotations
    )
    insert_rows(connection, history, entries)
    check_agreement(connection, seconded(connection, changes))


def inverse(connection: Connection, changes: Sequence[Change]) -> list[Change]:
    """The changes that take `changes` back. What has been edited since stays as it is."""
    homes = Homes(connection, (change.row for change in changes))
    present: dict[tuple[Any, ...], Row] = {}
    for name, table in TABLES.items():
        for ids in chunks({c.row["document_id"] for c in changes if c.table == name}, 5_000):
            rows = read_rows(connection, name, table.c.document_id.in_(ids))
            present |= {(name, *key_of(row)): row for row in rows}
    drawn = {_content(key[0], row) for key, row in present.items()}
    found: dict[tuple[Any, ...], Change] = {}
    for change in changes:
        if (home := homes.of(change.row)) is None:
            continue
        # Whoever has edited the sentence since took the change into a version of their own.
        heir = home.annotator if change.counted and change.row["end"] <= home.end else None
        for owner in {change.row["annotator"], heir} - {None}:
            key = (change.table, *key_of(change.row | {"annotator": owner}))
            before, after, now = change.before, change.after, present.get(key)
            if before and after and now:
                back = {k: v for k, v in before.items() if v != after[k] == now[k]}
                found[key] = Change(change.table, now, now | back)
            elif after and now and _content("", now)[3:] == _content("", after)[3:]:
                found[key] = Change(change.table, now, None)
            elif before and not after and not now:
                row = before | {"annotator": owner}
                # The copy that a merge dropped comes back; what was drawn again does not.
                if _content(change.table, row) not in drawn:
                    found[key] = Change(change.table, None, row)
    return [change for change in found.values() if change.before != change.after]


def _content(table: str, row: Row) -> tuple[Any, ...]:
    place = (row["source"], row["target"]) if "source" in row else (row["start"], row["end"])
    return (table, row["document_id"], row["annotator"], row["label"], *place)
