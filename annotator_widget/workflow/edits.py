"""What an edit amounts to: which annotations it stores, and who made them and how."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar

from annotator_widget.corpus.annotations import (
    Annotations,
    Entity,
    Origin,
    Relation,
    normalise_spans,
)
from annotator_widget.corpus.documents import NO_ANNOTATIONS
from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.formats.loaded import require_storable
from annotator_widget.learning.settings import Mode

A = TypeVar("A", Entity, Relation)
LONGEST_NOTE = 100_000
Action = Literal["draft", "save", "skip"]


@dataclass(frozen=True)
class Edit:
    """The whole of a sentence as it stood on screen."""

    action: Action
    sentence_id: int
    # Those with the origin "suggested" are undecided; other origins are worked out here.
    on_screen: Annotations
    offer: Annotations = NO_ANNOTATIONS
    mode: Mode = "keep"
    seconds: float = 0.0
    # The version that was edited, and the view and its count, which tell a repeat or a clash.
    revision: int | None = None
    client: str | None = None
    seq: int | None = None

    @property
    def keeps_suggestions(self) -> bool:
        return self.action == "save" and self.mode == "keep"


def checked(annotations: Annotations, text: str) -> Annotations:
    """The annotations with their spans normalised."""
    if len({one.id for one in annotations}) < len(annotations):
        raise AnnotatorError("Two annotations have the same id. The edit was not saved.")
    entities = []
    for entity in annotations.entities:
        if not entity.spans or not all(
            0 <= start < end <= len(text) and text[start:end].strip() for start, end in entity.spans
        ):
            raise AnnotatorError(
                "An entity covers no text of its sentence. The edit was not saved."
            )
        spans = normalise_spans(entity.spans, text)
        entities.append(replace(entity, spans=spans, note=checked_note(entity.note)))
    links = (replace(link, note=checked_note(link.note)) for link in annotations.relations)
    return Annotations.linked(entities, links)


def checked_note(note: object) -> str:
    if not isinstance(note, str) or len(note) > LONGEST_NOTE:
        raise AnnotatorError(f"A note is a text of at most {LONGEST_NOTE:,} characters.")
    require_storable(note, "The note")
    return note if note.strip() else ""


def labels_and_undecided(
    edit: Edit, earlier: Annotations, annotator: str
) -> tuple[Annotations, Annotations]:
    """Part what is on screen into the annotations to store and the suggestions that remain."""
    known = {one.id: one for one in (*edit.offer, *earlier)}
    # A decided arc needs its entities, even if they were never accepted one by one.
    needed = {
        end
        for link in edit.on_screen.relations
        if link.origin != "suggested"
        for end in (link.source, link.target)
    }

    def is_label(one: A) -> bool:
        return one.origin != "suggested" or edit.keeps_suggestions or one.id in needed

    def credited(one: A) -> A:
        before = known.get(one.id)
        if before and before.claim == one.claim and before.origin != "suggested":
            return replace(
                one, origin=before.origin, author=before.author, confidence=before.confidence
            )
        if (before and before.claim == one.claim) or one.origin == "suggested":
            confidence = (before or one).confidence
            return replace(one, origin="accepted", author=annotator, confidence=confidence)
        is_own = before is None or (before.origin, before.author) == ("drawn", annotator)
        origin: Origin = "drawn" if is_own else "edited"
        return replace(one, origin=origin, author=annotator, confidence=None)

    entities, relations = edit.on_screen.entities, edit.on_screen.relations
    labels = Annotations.linked(
        (credited(e) for e in entities if is_label(e)),
        (credited(r) for r in relations if is_label(r)),
    )
    undecided = Annotations(
        tuple(e for e in entities if not is_label(e)),
        tuple(r for r in relations if not is_label(r)),
    )
    return labels, NO_ANNOTATIONS if edit.action == "save" else undecided


def outcomes(edit: Edit, start: int) -> list[dict[str, Any]]:
    """Each suggestion that was shown, with offsets into the document, and what became of it."""
    now = {one.id: one for one in edit.on_screen}

    def outcome(suggestion: Entity | Relation) -> str:
        one = now.get(suggestion.id)
        if one is None:
            return "rejected"
        if one.origin == "suggested":
            return "kept" if edit.keeps_suggestions else "ignored"
        return "accepted" if one.claim == suggestion.claim else "edited"

    written = edit.offer.shifted(start).to_json()
    return [
        {**fields, "outcome": outcome(suggestion)}
        for suggestion, fields in zip(
            edit.offer, written["entities"] + written["relations"], strict=True
        )
    ]
