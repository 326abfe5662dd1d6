"""What the serving model makes of one sentence, and why its density is what it is."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from annotator_widget.corpus.annotations import Span
from annotator_widget.corpus.documents import Sentence
from annotator_widget.corpus.words import word_spans
from annotator_widget.engines.prediction import guess
from annotator_widget.engines.protocol import Engine, WordDoubter
from annotator_widget.learning.informativeness import Guesses, densities, entropy
from annotator_widget.workflow.retraining import LastStep, last_step
from annotator_widget.workflow.workspace import Workspace

_NEIGHBOURS = 4
_PATIENCE_SECONDS = 20


@dataclass(frozen=True)
class Neighbour:
    id: int
    sentence: Sentence
    similarity: float


@dataclass(frozen=True)
class Insight:
    model: str
    guesses: Guesses
    # For each word, the entropy in bits of its entity label.
    heat: list[tuple[Span, float]]
    nearest: list[Neighbour]


def insight(workspace: Workspace, sentence_id: int, text: str) -> Insight | None:
    """None while no model can answer."""
    return workspace.background.ask(partial(_consult, sentence_id, text), _PATIENCE_SECONDS)


def _consult(sentence_id: int, text: str, memory: dict[str, Any]) -> Insight | None:
    step = last_step(memory)
    return step.studio.consult(partial(_insight, step, sentence_id, text)) if step else None


def _insight(step: LastStep, sentence_id: int, text: str, engine: Engine) -> Insight:
    guesses = Guesses(*guess(engine, [text])[0])
    ids = [id_ for id_ in step.done if id_ != sentence_id]
    done_vectors = engine.vectors([step.done[id_].text for id_ in ids])
    likeness = densities(done_vectors, engine.vectors([text]), 1)
    nearest = [
        Neighbour(ids[index], step.done[ids[index]], float(likeness[index]))
        for index in np.argsort(-likeness, kind="stable")[:_NEIGHBOURS]
    ]
    return Insight(step.edition.model, guesses, _heat(engine, text, guesses), nearest)


def _heat(engine: Engine, text: str, guesses: Guesses) -> list[tuple[Span, float]]:
    """An engine without `word_doubts` tells only of the entities that it finds."""
    if isinstance(engine, WordDoubter):
        doubts = engine.word_doubts(text)
    else:
        found = zip(guesses.entities.entities, guesses.entities.distributions, strict=True)
        doubts = [(span, entropy(shares)) for entity, shares in found for span in entity.spans]
    return [
        ((start, end), max((bits for (a, b), bits in doubts if a < end and start < b), default=0))
        for start, end in word_spans(text)
    ]
