"""The annotation widget. State goes down as traits; edits come up as numbered messages."""

from __future__ import annotations

import anywidget
import traitlets
from IPython.core.getipython import get_ipython

from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.store.database import StoreError
from annotator_widget.widgets import questions
from annotator_widget.widgets.assets import module_source, stylesheet
from annotator_widget.widgets.protocol import batch_json, read_edit, read_offer, status_json
from annotator_widget.widgets.shapes import Json, schema_json
from annotator_widget.workflow.reports import counted
from annotator_widget.workflow.routes import Picks, Search
from annotator_widget.workflow.sitting import Sitting
from annotator_widget.workflow.workspace import Workspace

_CLASH = (
    "This sentence was changed in another window, and that version is shown. "
    "Yours is kept in its history."
)
# Each live widget is brought up to date after every model, so a project's oldest are closed.
_MOST_LIVE = 6
_LIVE: list[Annotator] = []


class Annotator(anywidget.AnyWidget):
    _esm = module_source()
    _css = stylesheet()

    project = traitlets.Unicode().tag(sync=True)
    schema = traitlets.Dict().tag(sync=True)
    batch = traitlets.Dict().tag(sync=True)
    status = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        workspace: Workspace,
        route: Search | Picks | None = None,
        annotator: str | None = None,
    ) -> None:
        self._workspace = workspace
        self._sitting = Sitting(workspace, route, annotator)
        self._cell, self._run = _running_cell()
        super().__init__(project=f"{workspace.id}:{self._sitting.annotator}", **self._state())
        self.on_msg(self._receive)
        for age, other in enumerate(reversed(self._others), 1):
            # Running a cell again has taken its earlier widget off the page.
            is_replaced = self._cell and other._cell == self._cell and other._run != self._run
            if is_replaced or age >= _MOST_LIVE:
                other.close()
        self._unwatch = workspace.watch(self._refresh, self.close)
        _LIVE.append(self)
        # A model may have arrived while the widget was being made.
        self._refresh()

    def close(self) -> None:
        if self in _LIVE:
            _LIVE.remove(self)
            self._unwatch()
        super().close()

    @property
    def _others(self) -> list[Annotator]:
        return [one for one in _LIVE if one._workspace is self._workspace and one is not self]

    def _state(self) -> Json:
        screen = self._sitting.screen()
        return {
            "schema": schema_json(screen.schema),
            "batch": batch_json(screen, self._workspace.settings.suggestions),
            "status": status_json(screen, self._sitting.learning, self._sitting.error),
        }

    def _refresh(self) -> None:
        with self._sitting.lock:
            self._sitting.refresh()
            self._publish()

    def _publish(self) -> None:
        with self._sitting.lock, self.hold_sync():
            for name, value in self._state().items():
                setattr(self, name, value)

    def _receive(self, _widget: object, message: Json, _buffers: object) -> None:
        asks = message.get("type") == "ask"
        changes = message.get("question") not in questions.READ_ONLY
        try:
            reply = self._answer(message) if asks else self._apply(message)
            if changes:
                self._publish()
        # Jupyter shows nothing of an exception in a handler, so the widget must.
        except Exception as error:
            lead = "That failed" if asks else "Not saved"
            told = str(error) if isinstance(error, AnnotatorError) else f"{lead}: {error!r}"
            failure = {"type": "error", "message": told, "retry": isinstance(error, StoreError)}
            reply, changes = {"type": "answer", "error": told} if asks else failure, False
        self.send({**reply, "client": message.get("client"), "seq": message.get("seq")})
        if changes and message["type"] != "visit":
            for other in self._others:
                other._publish()

    def _answer(self, message: Json) -> Json:
        value = questions.answer(self._sitting, message["question"], message["about"])
        return {"type": "answer", "value": value}

    def _apply(self, message: Json) -> Json:
        ack: Json = {"type": "ack", "notice": None, "identical": 0, "reload": False}
        sitting = self._sitting
        match message["type"]:
            case "draft" | "save" | "skip":
                stored = sitting.edit(read_edit(message))
                if stored.clashed:
                    return ack | {"notice": _CLASH, "reload": True}
                return ack | {"identical": stored.identical}
            case "visit":
                sitting.visit(int(message["sentence"]), read_offer(message))
            case "label":
                sitting.labels.add(message["name"], message["kind"])
            case "remark":
                sentence = int(message["sentence"])
                sitting.remark(sentence, note=message["note"], flagged=message["flagged"])
            case "finish_identical":
                count = sitting.finish_identical(int(message["sentence"]))
                return ack | {"notice": f"Finished {counted(count, 'identical sentence')}."}
            case "mode":
                self._workspace.configure({"suggestions": message["mode"]})
            case other:
                raise questions.unknown(other)
        return ack


def _running_cell() -> tuple[str | None, str | None]:
    """The ids of the notebook cell that is running, and of this run of it."""
    request = getattr(get_ipython(), "parent_header", {})
    return request.get("metadata", {}).get("cellId"), request.get("msg_id")
