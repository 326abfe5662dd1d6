"""A fix: one change to a sentence's annotations."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

from annotator_widget.corpus.annotations import Annotations, Entity, Relation, Spans
from annotator_widget.corpus.documents import Sentence

Kind = Literal[
    "missed entity",
    "entity label",
    "boundary",
    "extra entity",
    "missed relation",
    "relation label",
    "direction",
]


@dataclass(frozen=True)
class Fix:
    """Equal for the same change, whoever proposes it."""

    kind: Kind
    # The id of the annotation that is changed or deleted; None if one is added.
    subject: str | None = None
    # What it becomes: an entity has spans, a relation has ends, and a deletion has no label.
    label: str | None = None
    spans: Spans = ()
    ends: tuple[str, ...] = ()

    def applied(self, annotations: Annotations, new_id: str) -> Annotations:
        """What is added is a suggestion, with the id `new_id`."""
        if self.label is None:
            return annotations.where(lambda one: one.id != self.subject)
        entities, relations = annotations.entities, annotations.relations
        if self.spans and self.subject is None:
            entities += (Entity(new_id, self.label, self.spans, origin="suggested"),)
        elif self.spans:
            entities = tuple(
                replace(e, label=self.label, spans=self.spans) if e.id == self.subject else e
                for e in entities
            )
        elif self.subject is None:
            relations += (Relation(new_id, self.label, self.ends[0], self.ends[1], "suggested"),)
        else:
            relations = tuple(
                replace(r, label=self.label, source=self.ends[0], target=self.ends[1])
                if r.id == self.subject
                else r
                for r in relations
            )
        return Annotations(entities, relations)

    def places(self, annotations: Annotations) -> tuple[Spans, ...]:
        """The text that it is about, as it is annotated now."""
        spans = {entity.id: entity.spans for entity in annotations.entities}
        if self.ends:
            return tuple(sorted(spans[end] for end in self.ends))
        return (spans[self.subject] if self.subject else self.spans,)

    def described(self, sentence: Sentence) -> str:
        own = sentence.annotations
        entities = {entity.id: entity for entity in own.entities}
        was = next((one.label for one in own if one.id == self.subject), None)
        old = quoted(sentence.text, self.places(own)[0])
        link = f" {self.label} → ".join(quoted(sentence.text, entities[e].spans) for e in self.ends)
        return {
            "missed entity": f"Label {old} as {self.label}",
            "entity label": f"Change {old} from {was} to {self.label}",
            "boundary": f"Resize {old} to {quoted(sentence.text, self.spans)}",
            "extra entity": f"Delete the {was} on {old}",
            "missed relation": f"Add {link}",
            "relation label": f"Change {was} to {link}",
            "direction": f"Turn it round: {link}",
        }[self.kind]


def quoted(text: str, spans: Spans) -> str:
    return f"“{' … '.join(text[start:end] for start, end in spans)}”"


def overlap(first: Spans, second: Spans) -> bool:
    return any(a < d and c < b for a, b in first for c, d in second)


def entity_fix(given: tuple[Entity, ...], label: str, spans: Spans, free: set[str]) -> Fix | None:
    """What would put that entity among the `given`, changing only one with its id in `free`."""
    touched = [entity for entity in given if overlap(entity.spans, spans)]
    if not touched:
        return Fix("missed entity", None, label, spans)
    if same := [entity for entity in touched if entity.spans == spans]:
        is_new = same[0].id in free and all(entity.label != label for entity in same)
        return Fix("entity label", same[0].id, label, spans) if is_new else None
    near = [entity for entity in touched if entity.id in free]
    # Joining entities, or one that differs in label and bounds, is no single slip.
    if len(near) == 1 and near[0].label == label:
        return Fix("boundary", near[0].id, label, spans)
    return None
