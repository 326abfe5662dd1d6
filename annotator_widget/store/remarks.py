"""A note and a flag on a sentence. All annotators share them."""

from __future__ import annotations

from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, select

from annotator_widget.store.tables import remarks, sentences


@dataclass(frozen=True)
class Remark:
    note: str = ""
    flagged: bool = False


def read_remarks(connection: Connection, which: ColumnElement[bool]) -> dict[int, Remark]:
    """By sentence id, for those of the sentences that `which` selects that have one."""
    rows = connection.execute(select(remarks).join(sentences).where(which))
    return {id_: Remark(note, flagged) for id_, note, flagged in rows}


def read_remark(connection: Connection, sentence_id: int) -> Remark:
    return read_remarks(connection, sentences.c.id == sentence_id).get(sentence_id, Remark())


def write_remark(connection: Connection, sentence_id: int, remark: Remark) -> None:
    connection.execute(remarks.delete().filter_by(sentence_id=sentence_id))
    if remark != Remark():
        connection.execute(remarks.insert(), {"sentence_id": sentence_id, **vars(remark)})
