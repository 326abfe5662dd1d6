"""Choosing the next batch. It never waits for a model."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from sqlalchemy import Connection

from annotator_widget.learning.settings import Settings
from annotator_widget.learning.strategies import COLD_START_SAMPLE, NEEDING_NO_MODEL, without_model
from annotator_widget.store import pool
from annotator_widget.store.batches import Item, Reason
from annotator_widget.workflow.checks import CHECK, draw_checks
from annotator_widget.workflow.retraining import Update
from annotator_widget.workflow.team import read_overlap

# When the user is ahead of the ranking, a save waits for this choice.
_LATER_SAMPLE = 100
_NOTES = {
    "random": "Chosen at random.",
    "in-order": "Next in order.",
    "longest": "The longest that is left.",
    "representative": "Typical of the pool; chosen without a model.",
    "draft": "You left this unfinished.",
    "repeat": "The same text as a done sentence.",
    "skipped": "Skipped earlier; nothing else is left.",
    "overlap": "A second reading, to measure agreement: no other version or suggestion shows.",
    CHECK: "A check: drawn at random and shown without suggestions, to measure the model.",
}


def next_items(
    connection: Connection, annotator: str, settings: Settings, update: Update | None, number: int
) -> list[Item]:
    """Unfinished edits, second readings, the ranking, checks; in the end repeats and skips."""
    size, strategy = settings.batch_size, settings.strategy
    drafts = pool.own_drafts(connection, annotator, size)
    chosen = {id_: _plain_reason("draft") for id_ in drafts}
    share = read_overlap(connection)
    seconds = pool.second_readings(connection, annotator, share, size) if share else []
    # At most half a batch, so that someone who joins late also brings in new sentences.
    chosen |= dict.fromkeys(seconds[: (size - len(chosen) + 1) // 2], _plain_reason("overlap"))
    checks = draw_checks(connection, annotator, settings, number, chosen)
    chosen |= dict.fromkeys(checks, _plain_reason(CHECK))
    if update and update.strategy == strategy:
        for id_ in _ranked_and_waiting(connection, annotator, update):
            if len(chosen) < size:
                chosen.setdefault(id_, _ranked_reason(id_, update))
    if len(chosen) < size:
        limit = max(COLD_START_SAMPLE if number == 1 else _LATER_SAMPLE, 2 * size)
        sample = pool.read_candidates(connection, strategy, limit, 10 * number, annotator)
        texts = {text: id_ for id_, text in sample.items() if id_ not in chosen}
        ids = list(texts.values())
        reason = _plain_reason(strategy if strategy in NEEDING_NO_MODEL else "representative")
        for index in without_model(strategy, list(texts), size - len(chosen), number):
            chosen[ids[index]] = reason
    for id_ in seconds:
        if len(chosen) < size:
            chosen.setdefault(id_, _plain_reason("overlap"))
    chosen = dict(sorted(chosen.items(), key=lambda item: item[0] in checks))
    for why, rest in (("repeat", pool.repeats_of_done), ("skipped", pool.leftovers)):
        chosen = chosen or dict.fromkeys(rest(connection, annotator, size), _plain_reason(why))
    return [Item(id_, why, blind=why.strategy == "overlap") for id_, why in chosen.items()]


def next_is_ranked(
    connection: Connection, annotator: str, update: Update | None, in_hand: Collection[int]
) -> bool:
    """Whether the batch after this one can come from a ranking."""
    if update is None or not in_hand:
        return False
    waiting = _ranked_and_waiting(connection, annotator, update)
    return not update.ranking.queue or any(id_ not in in_hand for id_ in waiting)


def _ranked_and_waiting(connection: Connection, annotator: str, update: Update) -> list[int]:
    """What is left of a ranking's queue: the user, or a colleague, may have got ahead of it."""
    waiting = pool.still_candidates(connection, annotator, update.ranking.queue)
    return [id_ for id_ in update.ranking.queue if id_ in waiting]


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
