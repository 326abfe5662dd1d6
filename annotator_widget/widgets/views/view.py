"""What the views share: a panel that Python fills, a thread for slow work, and an editor below."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import Any, ClassVar, cast

import anywidget
import ipywidgets
import traitlets

from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.widgets.annotator import Annotator
from annotator_widget.widgets.assets import module_source, stylesheet
from annotator_widget.widgets.shapes import Json, schema_json
from annotator_widget.workflow.routes import Picks
from annotator_widget.workflow.team import checked_name
from annotator_widget.workflow.workspace import Workspace

# Each live view follows every new model, so of each kind a project's oldest are closed.
_MOST_LIVE = 3
_LIVE: list[View] = []
_SECONDS_BETWEEN_REFRESHES = 0.3


class _Closed(Exception):
    """Ends the work of a view that nobody can see any more."""


class _WhileOpen:
    """A workspace for a view's threads, which must not start a closed project's worker again."""

    def __init__(self, workspace: Workspace, closed: threading.Event) -> None:
        self._workspace, self._closed, self._lock = workspace, closed, threading.Lock()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._workspace, name)

    @property
    def background(self) -> Any:
        with self._lock:
            if self._closed.is_set():
                raise _Closed
            return self._workspace.background

    def close(self) -> None:
        """Ends the view's use of it; the project stays open."""
        with self._lock:
            self._closed.set()


class View(ipywidgets.VBox):  # type: ignore[misc]
    """Subclasses give `_state`, an `_on_…` method for each message, and their slow work."""

    entry: ClassVar[str]

    def __init__(self, workspace: Workspace, annotator: str | None) -> None:
        self._annotator = checked_name(workspace.annotator if annotator is None else annotator)
        self._lock = threading.RLock()
        self._changed, self._ready, self._closed = (threading.Event() for _ in range(3))
        self._whole = workspace
        self._workspace = cast(Workspace, _WhileOpen(workspace, self._closed))
        self._activity: dict[int, Json] = {}
        self._failure: AnnotatorError | None = None
        self._notice: str | None = None
        self.editor: Annotator | None = None
        self.panel = _panel_class(self.entry)()
        super().__init__([self.panel])

    def close(self) -> None:
        if self in _LIVE:
            _LIVE.remove(self)
            self._unwatch()
            self._workspace.close()
            self._changed.set()
            self._on_close_editor()
            self.panel.close()
        super().close()

    def wait(self) -> None:
        """Block until the first results are all there."""
        self._ready.wait()
        if self._failure:
            raise self._failure

    def annotate(self, sentences: Iterable[int]) -> None:
        """Open the editor below the view. After these sentences it goes on with the queue."""
        earlier = self.editor
        self.editor = Annotator(self._whole, Picks.of(sentences), self._annotator)
        self.children = [self.panel, self.editor]
        if earlier:
            earlier.close()
        self._publish()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self._workspace.folder.name!r}>"

    def _state(self) -> Json:
        raise NotImplementedError

    def _prepare(self) -> None:
        """The slow part of opening."""

    def _follow(self) -> None:
        """Take in a change to the project or its models."""

    def _start(self) -> None:
        self.panel.on_msg(self._receive)
        self._unwatch = self._workspace.watch(self._changed.set, self.close)
        _LIVE.append(self)
        alike = [v for v in _LIVE if type(v) is type(self) and v._whole is self._whole]
        for old in alike[:-_MOST_LIVE]:
            old.close()
        self._publish()
        self._run(self._prepare_once)
        threading.Thread(target=self._keep_following, daemon=True).start()

    def _run(self, work: Callable[[], None]) -> None:
        def run() -> None:
            with self._reporting():
                work()

        threading.Thread(target=run, daemon=True).start()

    def _prepare_once(self) -> None:
        self._failure = None
        try:
            self._prepare()
            self._activity.pop(threading.get_ident(), None)
            self._publish()
        except Exception as error:
            self._failure = AnnotatorError(_told(error))
            raise
        finally:
            self._ready.set()

    def _keep_following(self) -> None:
        while self._changed.wait() and not self._closed.wait(_SECONDS_BETWEEN_REFRESHES):
            self._changed.clear()
            with self._reporting():
                self._follow()

    def _tell(self, note: str, share: float | None) -> None:
        if self._closed.is_set():
            raise _Closed
        self._activity[threading.get_ident()] = {"note": note, "share": share}
        self._publish_status()

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        """Jupyter shows nothing of an exception in a handler or a thread, so the view must."""
        try:
            try:
                yield
            finally:
                self._activity.pop(threading.get_ident(), None)
                self._publish()
        except Exception as error:
            self._notice = _told(error)
            self._publish_status()

    def _publish(self) -> None:
        with self._lock, self.panel.hold_sync():
            if not self._closed.is_set():
                self.panel.view = self._state() | {"schema": schema_json(self._workspace.schema)}
                self._publish_status()

    def _publish_status(self) -> None:
        with self._lock:
            self.panel.status = {
                "activity": list(self._activity.values()),
                "notice": self._notice,
                "editing": self.editor is not None,
            }

    def _receive(self, _widget: object, message: Json, _buffers: Sequence[Any]) -> None:
        arguments = dict(message)
        kind, seq = arguments.pop("type"), arguments.pop("seq", None)
        with self._reporting():
            self._notice = None
            getattr(self, f"_on_{kind}")(**arguments)
        self.panel.send({"type": "ack", "seq": seq})

    def _on_annotate(self, sentences: list[int]) -> None:
        self.annotate(sentences)

    def _on_close_editor(self) -> None:
        editor, self.editor, self.children = self.editor, None, [self.panel]
        if editor:
            editor.close()


@cache
def _panel_class(entry: str) -> Any:
    class Panel(anywidget.AnyWidget):
        _esm = module_source(entry, comments=False)
        _css = stylesheet("base", "page", "header", "stage", "views", "explore")

        view = traitlets.Dict().tag(sync=True)
        status = traitlets.Dict().tag(sync=True)

    return Panel


def _told(error: Exception) -> str:
    if isinstance(error, _Closed):
        return "The view was closed."
    return str(error) if isinstance(error, AnnotatorError) else f"That failed: {error!r}"
