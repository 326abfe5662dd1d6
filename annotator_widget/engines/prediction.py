"""Annotating new text with an engine."""

from __future__ import annotations

from collections.abc import Sequence

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.documents import Sentence
from annotator_widget.engines.protocol import Engine, EntityGuesses, RelationGuesses


def guess(engine: Engine, texts: Sequence[str]) -> list[tuple[EntityGuesses, RelationGuesses]]:
    """The entities of each text, and the relations between those entities."""
    entities = engine.entities(texts)
    found = [Sentence(t, Annotations(e.entities)) for t, e in zip(texts, entities, strict=True)]
    return list(zip(entities, engine.relations(found), strict=True))


def predict(engine: Engine, texts: Sequence[str]) -> list[Annotations]:
    """What `guess` finds, without the distributions."""
    return [Annotations(e.entities, r.relations) for e, r in guess(engine, texts)]
