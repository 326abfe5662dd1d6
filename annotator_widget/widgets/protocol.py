"""The JSON between a project and the browser. `frontend/types.js` has the same shapes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.learning.settings import Mode
from annotator_widget.learning.suggestions import BREAK_EVEN
from annotator_widget.widgets.shapes import Json, annotations_json, read_annotations, text_json
from annotator_widget.workflow.edits import Edit
from annotator_widget.workflow.examples import describe_source
from annotator_widget.workflow.screen import Card, Screen

_LONGEST_QUOTE = 24


def batch_json(screen: Screen, mode: Mode) -> Json:
    return {
        "number": screen.number,
        "mode": mode,
        "first": len(screen.earlier),
        "position": screen.position,
        "items": [_item_json(card) for card in (*screen.earlier, *screen.cards)],
        "route": screen.route,
        "left": screen.left,
        "epoch": screen.epoch,
    }


def status_json(screen: Screen, learning: bool, error: str | None) -> Json:
    return {
        "done": screen.done,
        "total": screen.total,
        "learning": learning,
        "next_ready": screen.next_is_ranked,
        "serving": asdict(screen.serving),
        "least": BREAK_EVEN if screen.least is None else screen.least,
        "undoable": screen.undoable,
        "late": dict(screen.late),
        "error": error,
    }


def shown_json(annotations: Annotations) -> Json:
    """Each suggestion says where it came from."""
    shown = annotations_json(annotations)
    for one, fields in zip(annotations, shown["entities"] + shown["relations"], strict=True):
        if fields["suggested"]:
            fields["by"] = describe_source(one.author)
    return shown


def read_edit(message: Mapping[str, Any]) -> Edit:
    return Edit(
        action=message["type"],
        sentence_id=int(message["sentence"]),
        on_screen=read_annotations(message),
        offer=read_offer(message),
        mode=message["mode"],
        seconds=float(message["seconds"]),
        revision=int(message["revision"]),
        client=str(message["client"]),
        seq=int(message["seq"]),
    )


def read_offer(message: Mapping[str, Any]) -> Annotations:
    return Annotations.from_json(message["offer"]) if message.get("offer") else Annotations()


def offer_json(offer: Annotations) -> Json | None:
    return offer.to_json() if offer else None


def _item_json(card: Card) -> Json:
    sentence = card.sentence
    return {
        "id": sentence.id,
        "document": sentence.document,
        **text_json(sentence.text),
        **shown_json(card.shown),
        "fixed": list(_fixed_arcs(card)),
        "before": card.before,
        "after": card.after,
        "status": card.status,
        "revision": sentence.revision,
        "writer": sentence.client,
        "apart": sentence.apart,
        "note": card.note,
        "flagged": card.flagged,
        "offer": offer_json(card.offer),
        "links": card.dependents,
        "reason": asdict(card.item.reason),
    }


def _fixed_arcs(card: Card) -> Iterator[Json]:
    """Links that leave the sentence, and events as arcs from each trigger to its arguments."""

    def arc(id_: str, label: str, source: str | None, target: str | None) -> Json:
        plain = {"suggested": False, "confidence": None, "fixed": True}
        return {"id": f"fixed {id_}", "label": label, "source": source, "target": target, **plain}

    for link in card.outside:
        other = f"{_quoted(link.other_text)} {'↑' if link.other_is_before else '↓'}"
        if link.outgoing:
            yield arc(link.id, f"{link.label} → {other}", link.entity, None)
        else:
            yield arc(link.id, f"{other} → {link.label}", None, link.entity)
    for event in card.events:
        for index, argument in enumerate(event.arguments):
            label = (
                argument.role if argument.entity else f"{argument.role} → {_quoted(argument.text)}"
            )
            yield arc(f"{event.id} {index}", label, event.trigger, argument.entity)


def _quoted(text: str) -> str:
    return f"“{text}”" if len(text) <= _LONGEST_QUOTE else f"“{text[: _LONGEST_QUOTE - 1]}…”"
