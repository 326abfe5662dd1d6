"""Annotators' names, and the share of sentences that two of them read."""

from __future__ import annotations

from numbers import Real

from sqlalchemy import Connection

from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.store.properties import read_property, write_property
from annotator_widget.store.versions import SETTLED

_LONGEST_NAME = 100


def checked_name(name: object) -> str:
    if (
        not isinstance(name, str)
        or not 0 < len(name.strip()) <= _LONGEST_NAME
        or not name.isprintable()
    ):
        raise AnnotatorError(
            f"An annotator's name is a line of 1 to {_LONGEST_NAME} characters, not {name!r:.60}."
        )
    if name.strip() == SETTLED:
        raise AnnotatorError(f"The name {SETTLED!r} is kept for settled versions.")
    return name.strip()


def checked_overlap(share: object) -> float:
    if not isinstance(share, Real) or not 0 <= float(share) <= 1:
        raise AnnotatorError(f"overlap is a share from 0 to 1, such as 0.1, not {share!r}.")
    return float(share)


def read_overlap(connection: Connection) -> float:
    return float(read_property(connection, "overlap", 0))


def write_overlap(connection: Connection, share: float) -> None:
    write_property(connection, "overlap", checked_overlap(share))
