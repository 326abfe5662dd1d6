"""The JSON that passes between the kernel and the browser. `frontend/` has the same shapes."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from annotator_widget.corpus.annotations import Annotations, Entity, Origin, Relation
from annotator_widget.corpus.schema import Schema
from annotator_widget.corpus.words import word_spans
from annotator_widget.learning.settings import Mode
from annotator_widget.workflow.edits import Edit
from annotator_widget.workflow.screen import Card, Screen

Json = dict[str, Any]


def schema_json(schema: Schema) -> Json:
    names = [label.name for label in schema.entities]
    return {
        "entities": [{"name": label.name, "color": label.color} for label in schema.entities],
        "relations": [
            {
                "name": label.name,
                "symmetric": label.symmetric,
                "pairs": [[a, b] for a in names for b in names if label.allows(a, b)]
                if label.pairs and (None, None) not in label.pairs
                else None,
            }
            for label in schema.relations
        ],
        "attributes": [
            {"name": label.name, "values": list(label.values), "labels": list(label.labels) or None}
            for label in schema.attributes
        ],
    }


def batch_json(screen: Screen, mode: Mode) -> Json:
    return {
        "number": screen.number,
        "mode": mode,
        "first": len(screen.earlier),
        "position": screen.position,
        "items": [_item_json(card, mode) for card in (*screen.earlier, *screen.cards)],
    }


def read_edit(message: Mapping[str, Any]) -> Edit:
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
        )
        for e in message["entities"]
    )
    relations = tuple(
        Relation(
            str(r["id"]), r["label"], r["source"], r["target"], origin(r), "", r.get("confidence")
        )
        for r in message["relations"]
    )
    return Edit(
        action=message["type"],
        sentence_id=int(message["sentence"]),
        on_screen=Annotations(entities, relations),
        offer=read_offer(message),
        mode=message["mode"],
        seconds=float(message["seconds"]),
        revision=int(message["revision"]),
        client=str(message["client"]),
        seq=int(message["seq"]),
    )


def read_offer(message: Mapping[str, Any]) -> Annotations:
    return Annotations.from_json(message["offer"]) if message.get("offer") else Annotations()


def _item_json(card: Card, mode: Mode) -> Json:
    sentence, item = card.sentence, card.item
    offers = mode != "off" and sentence.status != "done" and bool(item.offer)
    own = sentence.annotations
    taken = {annotation.id for annotation in own}
    undecided = item.undecided if offers else Annotations()
    shown = Annotations.linked(
        (*own.entities, *(e for e in undecided.entities if e.id not in taken)),
        (*own.relations, *(r for r in undecided.relations if r.id not in taken)),
    ).to_json()
    for annotation in (*shown["entities"], *shown["relations"]):
        annotation["suggested"] = annotation.pop("origin") == "suggested"
        del annotation["author"]
    return {
        "id": sentence.id,
        "document": sentence.document,
        "text": sentence.text,
        "words": word_spans(sentence.text),
        "before": card.before,
        "after": card.after,
        "status": card.status,
        "revision": sentence.revision,
        **shown,
        "offer": item.offer.to_json() if offers else None,
        "links": card.dependents,
        "reason": asdict(item.reason),
    }
