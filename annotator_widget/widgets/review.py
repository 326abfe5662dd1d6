"""The widget that settles disagreements. Python keeps the choices; the browser draws them."""

from __future__ import annotations

import anywidget
import traitlets

from annotator_widget.corpus.annotations import Entity
from annotator_widget.corpus.documents import Sentence
from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.widgets.assets import module_source, stylesheet
from annotator_widget.widgets.shapes import Json, schema_json, sentence_json
from annotator_widget.workflow.reviewing import Dispute, Review
from annotator_widget.workflow.workspace import Workspace


class Reviewer(anywidget.AnyWidget):
    _esm = module_source("review/widget.js")
    _css = stylesheet("base", "page", "body", "stage", "review")

    view = traitlets.Dict().tag(sync=True)

    def __init__(self, workspace: Workspace, reviewer: str | None = None) -> None:
        self._workspace, self._review = workspace, Review(workspace, reviewer)
        super().__init__(view=self._view())
        self.on_msg(self._receive)
        self._unwatch = workspace.watch(lambda: None, self.close)

    def close(self) -> None:
        if hasattr(self, "_unwatch"):
            self._unwatch()
        super().close()

    def _receive(self, _widget: object, message: Json, _buffers: object) -> None:
        notice = None
        try:
            self._apply(message)
        # Jupyter shows nothing of an exception in a handler, so the widget must.
        except Exception as error:
            notice = str(error) if isinstance(error, AnnotatorError) else f"That failed: {error!r}"
        try:
            self.view = self._view(notice)
        except AnnotatorError as error:
            self.view = self.view | {"notice": notice or str(error)}

    def _apply(self, message: Json) -> None:
        review, dispute = self._review, self._review.dispute
        # A key that was pressed while another sentence showed is not meant for this one.
        if message["sentence"] != (dispute.sentence.id if dispute else None):
            return
        match message["type"]:
            case "choose":
                review.choose(message["names"], message.get("point"))
            case "choose_all":
                review.choose_all(message["names"])
            case "move":
                review.move(int(message["by"]))
            case "save" | "skip" | "back" | "toggle_flag" | "refresh":
                getattr(review, message["type"])()

    def _view(self, notice: str | None = None) -> Json:
        review = self._review
        return {
            "schema": schema_json(self._workspace.schema),
            "dispute": _dispute_json(review.dispute) if review.dispute else None,
            "left": review.left,
            "can_go_back": review.can_go_back,
            "notice": notice,
        }


def _dispute_json(dispute: Dispute) -> Json:
    comparison, sentence, waiting = dispute.comparison, dispute.sentence, dispute.open_points
    shown = sentence_json(Sentence(sentence.text, comparison.standing(dispute.choices)))
    undecided = {id_ for index in waiting for id_ in comparison.points[index].ids}
    for one in (*shown["entities"], *shown["relations"]):
        # Drawn as a suggestion is, with who made it after its label.
        one["suggested"], one["confidence"] = one["id"] in undecided, None
        if one["suggested"]:
            by = {"\nby": ", ".join(comparison.holders[one["id"]])}
            one["attributes"] = one.get("attributes", {}) | by
    points = [
        {
            "ids": sorted(point.ids),
            "sides": [[_told(dispute, id_) for id_ in side] for side in point.sides.values()],
            "chosen": dispute.choices.get(index),
            "open": index in waiting,
        }
        for index, point in enumerate(comparison.points)
    ]
    return {
        "id": sentence.id,
        "document": sentence.document,
        "before": dispute.before,
        "after": dispute.after,
        "note": dispute.remark.note,
        "flagged": dispute.remark.flagged,
        "sentence": shown,
        "names": comparison.names,
        "points": points,
        "point": dispute.point,
    }


def _told(dispute: Dispute, id_: str) -> str:
    def quoted(entity_id: str) -> str:
        entity = dispute.comparison.get(entity_id)
        assert isinstance(entity, Entity)
        # Isolated, so that right-to-left text does not turn the arrow round.
        return f"“\u2068{entity.text_in(dispute.sentence.text)}\u2069”"

    one = dispute.comparison.get(id_)
    if isinstance(one, Entity):
        details = (name if value is True else f"{name} {value}" for name, value in one.attributes)
        told = " · ".join([f"{quoted(id_)} {one.label}", *details])
    else:
        told = f"{quoted(one.source)} {one.label} → {quoted(one.target)}"
    return f"{told} ✎ {one.note}" if one.note else told
