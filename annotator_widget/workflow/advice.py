"""What the serving model makes of the user's edits. Answers come at once, even during training."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar

from annotator_widget.corpus.annotations import Relation, Spans
from annotator_widget.corpus.documents import Sentence
from annotator_widget.engines.protocol import (
    Distribution,
    Engine,
    LinkLabeller,
    RelationGuesses,
    SpanLabeller,
)
from annotator_widget.learning.copying import Memory
from annotator_widget.learning.suggestions import suggest_links
from annotator_widget.workflow.studio import studio_in
from annotator_widget.workflow.workspace import Workspace

R = TypeVar("R")
# Later than this, the user has moved on.
_PATIENCE_SECONDS = 1.0


class Advisor:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def links(
        self, sentence: Sentence, least: float | None = None, memory: Memory | None = None
    ) -> tuple[Relation, ...] | None:
        """The arcs to suggest between the sentence's entities; None if no model could answer."""
        # Arcs follow the entities, so they are judged as if those were right.
        sentence = Sentence(sentence.text, sentence.annotations.credited(confidence=None))
        found = self._ask(partial(_relations, sentence))
        if found is None:
            return None
        settings, schema = self._workspace.settings, self._workspace.schema
        return suggest_links(sentence, found, memory or self._memory, settings, schema, least)

    def entity_labels(self, text: str, spans: Spans) -> dict[str, float]:
        """The likely labels of a drawn span, likeliest first."""
        copies = self._memory.entities(text)
        for copy, distribution in zip(copies.entities, copies.distributions, strict=True):
            if copy.spans == spans and self._memory.is_recent(copy.text_in(text)):
                return _ranked(distribution)
        return _ranked(self._ask(partial(_entity_labels, text, spans)) or {})

    def relation_labels(self, sentence: Sentence, source: str, target: str) -> dict[str, float]:
        """The likely labels of an arc drawn between the entities with these ids."""
        return _ranked(self._ask(partial(_relation_labels, sentence, source, target)) or {})

    @property
    def _memory(self) -> Memory:
        update = self._workspace.background.result
        return update.ranking.memory if update else Memory()

    def _ask(self, question: Callable[[Engine], R]) -> R | None:
        background = self._workspace.background
        if background.result is None:
            return None
        return background.ask(partial(_consult, question), _PATIENCE_SECONDS)


def _consult(question: Callable[[Engine], R], memory: dict[str, Any]) -> R | None:
    studio = studio_in(memory)
    return studio.consult(question) if studio else None


def _relations(sentence: Sentence, engine: Engine) -> RelationGuesses:
    return engine.relations([sentence])[0]


def _entity_labels(text: str, spans: Spans, engine: Engine) -> Mapping[Any, float]:
    if isinstance(engine, SpanLabeller):
        return engine.entity_labels(text, spans)
    found = engine.entities([text])[0]
    shared = [min(e.end, spans[-1][1]) - max(e.start, spans[0][0]) for e in found.entities]
    return found.distributions[shared.index(max(shared))] if max(shared, default=0) > 0 else {}


def _relation_labels(
    sentence: Sentence, source: str, target: str, engine: Engine
) -> Mapping[Any, float]:
    if isinstance(engine, LinkLabeller):
        return engine.relation_labels(sentence, source, target)
    found = _relations(sentence, engine)
    ends = [(link.source, link.target) for link in found.relations]
    return found.distributions[ends.index((source, target))] if (source, target) in ends else {}


def _ranked(distribution: Distribution) -> dict[str, float]:
    chances = {label: p for label, p in distribution.items() if label is not None and p > 0}
    total = sum(chances.values())
    return {label: p / total for label, p in sorted(chances.items(), key=lambda item: -item[1])}
