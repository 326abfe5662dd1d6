"""Mending a wrong sentence boundary."""

from __future__ import annotations

from typing import Literal

from sqlalchemy import Connection

from annotator_widget.corpus.errors import AnnotatorError, require_choice
from annotator_widget.store.boundaries import join_sentences, neighbour, split_sentence
from annotator_widget.store.history import log_version
from annotator_widget.store.holds import held_by_others, in_hand_blind
from annotator_widget.store.properties import next_epoch
from annotator_widget.store.sentences import StoredSentence
from annotator_widget.workflow.editing import require_sentence

Side = Literal["before", "after"]
# In characters. Drawing, and the pairs that a model weighs, grow faster than a sentence does.
LONGEST_JOINED = 10_000


def join(connection: Connection, annotator: str, sentence_id: int, side: Side) -> int:
    """Join a sentence to its neighbour. Gives the id of the whole."""
    require_choice("side", side, ("before", "after"))
    sentence = require_sentence(connection, sentence_id)
    other = neighbour(connection, sentence, side == "before")
    if other is None:
        raise AnnotatorError(f"The document has no sentence {side} this one.")
    first, second = sorted((sentence, require_sentence(connection, other)), key=lambda s: s.start)
    _require_free(connection, annotator, first, second)
    if second.end - first.start > LONGEST_JOINED:
        raise AnnotatorError(f"Joined, they would have over {LONGEST_JOINED:,} characters.")
    join_sentences(connection, first, second, annotator)
    _log(connection, annotator, "join", first.id)
    return first.id


def split(connection: Connection, annotator: str, sentence_id: int, offset: int) -> int:
    """Split a sentence at an offset into it. Gives the id of the second part."""
    sentence = require_sentence(connection, sentence_id)
    _require_free(connection, annotator, sentence)
    text = sentence.text
    end, start = len(text[:offset].rstrip()), len(text) - len(text[offset:].lstrip())
    if offset <= 0 or end == 0 or start == len(text):
        raise AnnotatorError("Split between words: each part needs some text.")
    for entity in sentence.annotations.entities:
        if entity.start < start and end < entity.end:
            raise AnnotatorError(f"That would cut the {entity.label} {entity.text_in(text)!r}.")
    second = split_sentence(connection, sentence, (end, start))
    for id_ in (sentence.id, second):
        _log(connection, annotator, "split", id_)
    return second


def _require_free(connection: Connection, annotator: str, *sentences: StoredSentence) -> None:
    held, blind = held_by_others(connection, annotator), in_hand_blind(connection, annotator)
    for sentence in sentences:
        told = f"The bounds of {sentence.text!r:.50} are fixed"
        if sentence.disputed:
            raise AnnotatorError(f"{told} until `project.review()` settles its versions.")
        if sentence.id in blind:
            raise AnnotatorError(f"{told} while it has a second reading.")
        if sentence.id in held:
            raise AnnotatorError(f"{told} while {held[sentence.id]} has it in hand.")


def _log(connection: Connection, annotator: str, action: str, sentence_id: int) -> None:
    sentence = require_sentence(connection, sentence_id)
    log_version(connection, sentence, annotator, action, sentence.annotations)
    next_epoch(connection)
