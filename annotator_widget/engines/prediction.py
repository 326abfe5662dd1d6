"""Annotating new text with an engine."""

from __future__ import annotations

from collections.abc import Sequence

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.documents import Sentence
from annotator_widget.engines.protocol import Engine


def predict(engine: Engine, texts: Sequence[str]) -> list[Annotations]:
    """The entities of each text, and the relations between those entities."""
    sentences = [
        Sentence(text, Annotations(guesses.entities))
        for text, guesses in zip(texts, engine.entities(texts), strict=True)
    ]
    return [
        Annotations(sentence.annotations.entities, guesses.relations)
        for sentence, guesses in zip(sentences, engine.relations(sentences), strict=True)
    ]
