"""The annotation widget. State goes down as traits; edits come up as numbered messages."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import anywidget
import traitlets

from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.corpus.schema import Schema
from annotator_widget.store.database import StoreError
from annotator_widget.widgets.assets import module_source, stylesheet
from annotator_widget.widgets.protocol import Json, batch_json, read_edit, read_offer, schema_json
from annotator_widget.workflow.reports import counted
from annotator_widget.workflow.sitting import Sitting
from annotator_widget.workflow.workspace import Workspace

_CLASH = (
    "This sentence was changed in another window, and that version is shown. "
    "Yours is kept in project.history()."
)


class Annotator(anywidget.AnyWidget):
    _esm = module_source()
    _css = stylesheet()

    project = traitlets.Unicode().tag(sync=True)
    schema = traitlets.Dict().tag(sync=True)
    batch = traitlets.Dict().tag(sync=True)
    status = traitlets.Dict().tag(sync=True)

    def __init__(self, workspace: Workspace, picks: Iterable[int | str] | None = None) -> None:
        self._workspace = workspace
        self._sitting = Sitting(workspace, picks)
        super().__init__(project=f"{workspace.id}:{workspace.annotator}", **self._state())
        self.on_msg(self._receive)
        # A project has one live widget: the last that was asked for.
        workspace.on_close()
        workspace.on_change, workspace.on_close = self._refresh, self.close
        # A model may have arrived while the widget was being made.
        self._refresh()

    def close(self) -> None:
        if getattr(self, "_workspace", None) and self._workspace.on_close == self.close:
            self._workspace.on_change = self._workspace.on_close = lambda: None
        super().close()

    def _state(self) -> Json:
        screen, workspace = self._sitting.screen(), self._workspace
        return {
            "schema": schema_json(screen.schema),
            "batch": batch_json(screen, workspace.settings.suggestions),
            "status": {
                "done": screen.done,
                "total": screen.total,
                "learning": self._sitting.learning,
                "next_ready": screen.next_is_ranked,
                "engine": workspace.settings.engine_name,
                "error": self._sitting.error,
            },
        }

    def _refresh(self) -> None:
        with self._sitting.lock:
            self._sitting.refresh()
            self._publish()

    def _publish(self) -> None:
        with self.hold_sync():
            for name, value in self._state().items():
                setattr(self, name, value)

    def _receive(self, _widget: object, message: Json, _buffers: object) -> None:
        answer: Json = {"type": "ack", "notice": None, "identical": 0, "reload": False}
        with self._sitting.lock:
            try:
                answer |= self._apply(message)
                self._publish()
            # Jupyter shows nothing of an exception in a handler, so the widget must.
            except Exception as error:
                told = str(error) if isinstance(error, AnnotatorError) else f"Not saved: {error!r}"
                answer = {"type": "error", "message": told, "retry": isinstance(error, StoreError)}
            self.send({**answer, "client": message.get("client"), "seq": message.get("seq")})

    def _apply(self, message: Json) -> dict[str, Any]:
        match message["type"]:
            case "draft" | "save" | "skip":
                stored = self._sitting.edit(read_edit(message))
                if stored.clashed:
                    return {"notice": _CLASH, "reload": True}
                return {"identical": stored.identical}
            case "visit":
                self._sitting.visit(int(message["sentence"]), read_offer(message))
            case "label":
                names = [message["name"]]
                is_entity = message["kind"] == "entity"
                self._sitting.add_labels(Schema(names) if is_entity else Schema(relations=names))
            case "finish_identical":
                count = self._sitting.finish_identical(int(message["sentence"]))
                return {"notice": f"Finished {counted(count, 'identical sentence')}."}
            case "mode":
                self._workspace.configure({"suggestions": message["mode"]})
            case other:
                raise AnnotatorError(f"Unknown message {other!r}. Reload the page.")
        return {}
