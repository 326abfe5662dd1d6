"""The JSON that any widget needs to draw a sentence. `frontend/types.js` has the same shapes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from annotator_widget.corpus.annotations import Annotations, Entity, Origin, Relation
from annotator_widget.corpus.documents import Sentence
from annotator_widget.corpus.schema import Label, Schema
from annotator_widget.corpus.words import word_spans

Json = dict[str, Any]


def schema_json(schema: Schema) -> Json:
    return {
        "entities": [{**_named(label), "color": label.color} for label in schema.entities],
        "relations": [
            {
                **_named(label),
                "color": label.color,
                "symmetric": label.symmetric,
                "pairs": list(label.pairs) or None,
            }
            for label in schema.relations
        ],
        "attributes": [
            {**_named(label), "values": list(label.values), "labels": list(label.labels) or None}
            for label in schema.attributes
        ],
    }


def sentence_json(sentence: Sentence) -> Json:
    """All that `Stage.draw` takes, as both its sentence and its annotations."""
    return text_json(sentence.text) | annotations_json(sentence.annotations)


def text_json(text: str) -> Json:
    return {"text": text, "words": word_spans(text)}


def annotations_json(annotations: Annotations) -> Json:
    shown = annotations.to_json()
    for annotation in (*shown["entities"], *shown["relations"]):
        annotation["suggested"] = annotation.pop("origin") == "suggested"
        del annotation["author"]
    return shown


def read_annotations(shown: Mapping[str, Any]) -> Annotations:
    def origin(annotation: Json) -> Origin:
        return "suggested" if annotation.get("suggested") else "drawn"

    entities = tuple(
        Entity(
            str(e["id"]),
            e["label"],
            tuple((int(start), int(end)) for start, end in e["spans"]),
            tuple(sorted((name, value) for name, value in e["attributes"].items() if value)),
            origin(e),
            confidence=e.get("confidence"),
            note=e.get("note", ""),
        )
        for e in shown["entities"]
    )
    relations = tuple(
        Relation(
            str(r["id"]),
            r["label"],
            r["source"],
            r["target"],
            origin(r),
            confidence=r.get("confidence"),
            note=r.get("note", ""),
        )
        for r in shown["relations"]
    )
    return Annotations(entities, relations)


def _named(label: Label) -> Json:
    return {"name": label.name, "description": label.description}
