"""Choosing the next batch. It never waits for a model."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from numbers import Integral
from typing import Any

from sqlalchemy import Connection

from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.learning.settings import LARGEST_BATCH, Settings
from annotator_widget.learning.strategies import COLD_START_SAMPLE, NEEDING_NO_MODEL, without_model
from annotator_widget.store import pool
from annotator_widget.store.batches import Item, Reason
from annotator_widget.store.sentences import read_sentences
from annotator_widget.workflow.retraining import Update

_NOTES = {
    "random": "Chosen at random.",
    "in-order": "Next in order.",
    "longest": "The longest that is left.",
    "representative": "Typical of the pool; chosen without a model.",
    "draft": "You left this unfinished.",
    "repeat": "The same text as a done sentence.",
    "skipped": "Skipped earlier; nothing else is left.",
    "picked": "You picked this sentence.",
}


def next_items(
    connection: Connection, annotator: str, settings: Settings, update: Update | None, number: int
) -> list[Item]:
    """Unfinished edits, then the ranking; when the pool is empty, repeats, then skipped ones."""
    size, strategy = settings.batch_size, settings.strategy
    drafts = pool.own_drafts(connection, annotator, size)
    chosen = {id_: _plain_reason("draft") for id_ in drafts}
    if update and update.strategy == strategy:
        for id_ in ranked_and_waiting(connection, update):
            if len(chosen) < size:
                chosen.setdefault(id_, _ranked_reason(id_, update))
    if len(chosen) < size:
        limit = max(COLD_START_SAMPLE, 2 * size)
        sample = pool.read_candidates(connection, strategy, limit, 10 * number)
        texts = {text: id_ for id_, text in sample.items() if id_ not in chosen}
        ids = list(texts.values())
        reason = _plain_reason(strategy if strategy in NEEDING_NO_MODEL else "representative")
        for index in without_model(strategy, list(texts), size - len(chosen), number):
            chosen[ids[index]] = reason
    if not chosen:
        chosen = dict.fromkeys(pool.repeats_of_done(connection, size), _plain_reason("repeat"))
    if not chosen:
        chosen = dict.fromkeys(pool.leftovers(connection, size), _plain_reason("skipped"))
    return [Item(id_, reason) for id_, reason in chosen.items()]


def ranked_and_waiting(connection: Connection, update: Update) -> list[int]:
    """What is left of a ranking's queue: the user may have got ahead of it."""
    waiting = pool.still_candidates(connection, update.ranking.queue)
    return [id_ for id_ in update.ranking.queue if id_ in waiting]


def as_picks(given: Any) -> list[int | str]:
    if hasattr(given, "columns"):
        columns = [name for name in ("sentence", "text") if name in given.columns]
        if not columns:
            raise AnnotatorError("The table needs a column named sentence or text.")
        given = given[columns[0]]
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def picked_items(connection: Connection, picks: Iterable[int | str]) -> list[Item]:
    """The sentences that the user names, by id or by text."""
    picks = list(picks)
    if not 1 <= len(picks) <= LARGEST_BATCH:
        raise AnnotatorError(f"Pick from 1 to {LARGEST_BATCH} sentences, not {len(picks):,}.")
    ids = []
    for pick in picks:
        id_ = int(pick) if isinstance(pick, Integral) else pool.find_text(connection, str(pick))
        if id_ is None or not read_sentences(connection, [id_]):
            raise AnnotatorError(
                f"The project has no sentence {pick!r:.80}. `sentences()` lists ids and texts."
            )
        ids.append(id_)
    return [Item(id_, _plain_reason("picked")) for id_ in dict.fromkeys(ids)]


def _plain_reason(strategy: str) -> Reason:
    return Reason(strategy, _NOTES[strategy])


def _ranked_reason(sentence_id: int, update: Update) -> Reason:
    ranking, needs_model = update.ranking, update.strategy not in NEEDING_NO_MODEL
    if not ranking.informed:
        return _plain_reason("representative" if needs_model else update.strategy)
    index, scores = ranking.scored.index(sentence_id), ranking.informativeness
    values = scores.values
    reason = Reason(update.strategy) if needs_model else _plain_reason(update.strategy)
    return replace(
        reason,
        model=ranking.model,
        informativeness=float(values[index]),
        entity_uncertainty=float(scores.entity_uncertainty[index]),
        relation_uncertainty=float(scores.relation_uncertainty[index]),
        density=float(scores.density[index]),
        beta=scores.beta,
        top_share=float((values >= values[index]).mean()) if needs_model else None,
    )
