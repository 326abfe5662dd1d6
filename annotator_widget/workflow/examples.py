"""Where a suggestion came from, and the done annotation that is most like it."""

from __future__ import annotations

from dataclasses import dataclass

from sqlalchemy import Connection

from annotator_widget.corpus.annotations import Annotations, Entity, Relation
from annotator_widget.corpus.documents import Sentence
from annotator_widget.learning.copying import COPY
from annotator_widget.store.holds import in_hand_blind
from annotator_widget.store.late import done_with_label
from annotator_widget.store.search import has_text
from annotator_widget.store.sentences import read_sentences
from annotator_widget.workflow.reports import counted

_SOURCES = {
    "terms": "The term list",
    "patterns": "The patterns",
    "predictions": "The predictions",
    "model": "Your model",
}
_WITH_THE_TERM, _WITH_THE_LABEL = 20, 100
_CONTEXT = 30


@dataclass(frozen=True)
class Example:
    sentence: int
    document: str
    text: str
    # Just the like entity, or the like relation with its two ends.
    annotations: Annotations


def describe_source(author: str) -> str:
    """A suggestion's author, in words."""
    kind, _, name = author.partition(":")
    engine, _, size = author.rpartition("@")
    if name and kind in _SOURCES:
        return _SOURCES[kind] + f" “{name}”" * (name != kind)
    if engine and size.isdigit():
        return f"The {engine} model, from {counted(int(size), 'sentence')}"
    return "Your earlier labels" if author == COPY else author or "The model"


def find_example(
    connection: Connection, annotator: str, sentence_id: int, shown: Sentence, annotation_id: str
) -> Example | None:
    """Of done annotations with the same label, the nearest in its words and in those around it."""
    wanted = next((one for one in shown.annotations if one.id == annotation_id), None)
    if wanted is None:
        return None
    part = _with_ends(shown.annotations, wanted)
    if not part.entities:
        return None
    term = has_text(connection, part.entities[0].text_in(shown.text))
    ids = {
        *done_with_label(connection, wanted.label, _WITH_THE_TERM, term),
        *done_with_label(connection, wanted.label, _WITH_THE_LABEL),
    } - {sentence_id, *in_hand_blind(connection, annotator)}
    examples = (
        Example(s.id, s.document, s.text, _with_ends(s.annotations, one))
        for _, s in sorted(read_sentences(connection, ids).items())
        for one in s.annotations
        if one.label == wanted.label and type(one) is type(wanted)
    )
    own = _pieces(shown.text, part)

    def likeness(example: Example) -> float:
        pairs = zip(own, _pieces(example.text, example.annotations), strict=True)
        around, *terms = (len(a & b) / (len(a | b) or 1) for a, b in pairs)
        return around + 2 * sum(terms)

    return max(examples, key=likeness, default=None)


def _with_ends(annotations: Annotations, one: Entity | Relation) -> Annotations:
    if isinstance(one, Entity):
        return Annotations((one,))
    by_id = {entity.id: entity for entity in annotations.entities}
    if one.source not in by_id or one.target not in by_id:
        return Annotations()
    return Annotations((by_id[one.source], by_id[one.target]), (one,))


def _pieces(text: str, part: Annotations) -> list[set[str]]:
    """Character trigrams, which need no language: of the stretch around it, and of each entity."""
    start, end = min(e.start for e in part.entities), max(e.end for e in part.entities)
    texts = [
        text[max(0, start - _CONTEXT) : end + _CONTEXT],
        *(e.text_in(text) for e in part.entities),
    ]
    padded = (f" {one.lower()} " for one in texts)
    return [{one[i : i + 3] for i in range(len(one) - 2)} for one in padded]
