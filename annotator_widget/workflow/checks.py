"""Checks: sentences drawn at random and shown without suggestions, to measure the models by."""

from __future__ import annotations

from collections.abc import Collection
from numbers import Real
from typing import Any

from sqlalchemy import Connection, func, select

from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.learning.settings import Settings
from annotator_widget.store.documents import fingerprint
from annotator_widget.store.pool import still_candidates
from annotator_widget.store.properties import read_property, write_property
from annotator_widget.store.tables import sentences

CHECK = "check"
USUAL_SHARE = 0.1
# The other strategies promise an order, or follow a paper to the letter.
_CHECKED_STRATEGIES = ("default", "committee", "random")
# A smaller project would never have enough checks for an estimate.
_FEWEST_SENTENCES = 100
_SHARES, _AT_ONCE = 10_000, 50


def read_check_share(connection: Connection, settings: Settings) -> float:
    share: float | None = read_property(connection, "check_share")
    if share is not None:
        return share
    is_large = (connection.scalar(select(func.max(sentences.c.id))) or 0) >= _FEWEST_SENTENCES
    return USUAL_SHARE if is_large and settings.strategy in _CHECKED_STRATEGIES else 0.0


def checked_share(share: object) -> float | None:
    if share is None:
        return None
    if not (isinstance(share, Real) and 0 <= float(share) <= 1):
        raise AnnotatorError(f"check_share is a number from 0 to 1, not {share!r}.")
    return float(share)


def write_check_share(connection: Connection, share: float | None) -> None:
    write_property(connection, "check_share", checked_share(share))


def checks_due(share: float, batch_size: int, number: int) -> int:
    """How many of the batch with this number, from 1, so that the share holds in the long run."""
    before, after = (int(n * batch_size * share + 1e-9) for n in (number - 1, number))
    return after - before


def without_checks(
    connection: Connection, settings: Settings, candidates: dict[int, str]
) -> dict[int, str]:
    """A ranking would take the hardest of the checks to come, and leave a sample that flatters."""
    share = read_check_share(connection, settings)
    if not share:
        return candidates
    rest = {i: text for i, text in candidates.items() if not _is_aside(fingerprint(text), share)}
    return rest or candidates


def draw_checks(
    connection: Connection, annotator: str, settings: Settings, number: int, taken: Collection[int]
) -> list[int]:
    """The checks of a batch that has `taken` already. They come in a fixed random order."""
    share = read_check_share(connection, settings)
    count = min(checks_due(share, settings.batch_size, number), settings.batch_size - len(taken))
    # A draft has annotations from elsewhere on it, which are as good as suggestions.
    is_open = sentences.c.status.not_in(("draft", "done", "skipped"))
    query = select(*sentences.c["fingerprint", "id"]).order_by(sentences.c.fingerprint)
    query = query.where(is_open, _is_aside(sentences.c.fingerprint, share)).limit(_AT_ONCE)
    drawn: list[int] = []
    passed = -1
    while len(drawn) < count and (
        rows := connection.execute(query.where(sentences.c.fingerprint > passed)).all()
    ):
        free = still_candidates(connection, annotator, [row.id for row in rows])
        drawn += [row.id for row in rows if row.id in free and row.id not in taken]
        passed = rows[-1].fingerprint
    return drawn[:count]


def _is_aside(text_fingerprint: Any, share: float) -> Any:
    """For a number or for the column. The last digits choose second readings, so not by those."""
    return text_fingerprint // _SHARES % _SHARES < round(share * _SHARES)
