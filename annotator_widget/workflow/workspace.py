"""An open project folder: its database, its settings and its background learning."""

from __future__ import annotations

import atexit
import getpass
import os
import threading
import warnings
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, nullcontext
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from annotator_widget.corpus.errors import AnnotatorError, AnnotatorWarning
from annotator_widget.corpus.schema import Schema
from annotator_widget.learning.background import Background
from annotator_widget.learning.serving import Serving
from annotator_widget.learning.settings import (
    ENGINES,
    NEURAL_IS_MISSING,
    SETTING_NAMES,
    Settings,
    neural_is_installed,
)
from annotator_widget.store.addresses import holds_project
from annotator_widget.store.opening import move_project, open_database
from annotator_widget.store.properties import (
    read_property,
    read_schema,
    write_property,
)
from annotator_widget.workflow.retraining import Retraining, Update
from annotator_widget.workflow.scores import ScoreBook
from annotator_widget.workflow.studio import prepare

# Running a notebook cell again must not start a second thread and worker for the same folder.
_OPEN: dict[Path, Workspace] = {}


def is_project(folder: Path) -> bool:
    return holds_project(folder)


def open_workspace(
    folder: Path, language: str | None, changes: dict[str, Any], address: str | None = None
) -> Workspace:
    """Open the folder, or create a project in it. Nothing is created if an argument is wrong."""
    _require_installed(Settings().changed(**changes), changes)
    if language is not None:
        require_language(language)
    folder = folder.expanduser().resolve()
    workspace = Workspace(folder, address)
    if earlier := _OPEN.get(folder):
        if earlier.id == workspace.id:
            earlier.database = workspace.database
            earlier.load_settings()
            workspace = earlier
        else:
            earlier.close()
    _OPEN[folder] = workspace
    workspace.configure(changes, language)
    if workspace.missing_engine:
        told = f"This project last used the engine {workspace.missing_engine}; crf stands in."
        warnings.warn(f"{told} Pass it as `engine` to use it.", AnnotatorWarning, stacklevel=3)
    return workspace


def require_language(language: str) -> None:
    # Looked up in spaCy's files, since importing it takes a second.
    spec = find_spec("spacy")
    assert spec and spec.origin
    codes = sorted(path.parent.name for path in Path(spec.origin).parent.glob("lang/*/__init__.py"))
    if language not in codes:
        raise AnnotatorError(
            f"Unknown language {language!r}. Use 'xx' for any other than: {', '.join(codes)}."
        )


def _require_installed(settings: Settings, changed: Collection[str]) -> None:
    if "engine" in changed and settings.engine == "neural" and not neural_is_installed():
        raise AnnotatorError(NEURAL_IS_MISSING)
    name = settings.pipeline if "pipeline" in changed else None
    if name and not Path(name).is_dir() and not (name.isidentifier() and find_spec(name)):
        raise AnnotatorError(
            f"The spaCy pipeline {name!r} is not installed. Try `python -m spacy download {name}`."
        )


class Workspace:
    def __init__(self, folder: Path, address: str | None = None) -> None:
        self.folder = folder
        self.annotator = _login_name()
        # The name that was last annotated under here. The models serve that annotator's batch.
        self.acting = self.annotator
        self.database, self.id = open_database(folder, address)
        self.settings = Settings()
        self.scores = ScoreBook()
        self._watchers: dict[object, tuple[Callable[[], None], Callable[[], None]]] = {}
        self._background: Background[Update] | None = None
        self._starting = threading.Lock()
        self._engine_token = 0
        self.missing_engine: str | None = None
        self.load_settings()

    @property
    def schema(self) -> Schema:
        with self.database.reading() as connection:
            return read_schema(connection)

    @property
    def background(self) -> Background[Update]:
        """Starts on first use: adding and exporting need no model."""
        with self._starting:
            if self._background is None:
                self._background = Background(self.retraining, prepare, self._learned)
                atexit.register(self.close)
            return self._background

    def background_paused(self) -> AbstractContextManager[object]:
        """Two trainings at once spin on each other's cores, and take many times as long."""
        return self._background.turn if self._background else nullcontext()

    @property
    def serving(self) -> Serving:
        known = self._background.serving if self._background else None
        return known or Serving(self.settings.engine_name)

    def retraining(self) -> Retraining:
        return Retraining(
            self.database,
            self.language,
            self.acting,
            self.settings,
            self._engine_token,
        )

    def load_settings(self) -> None:
        with self.database.reading() as connection:
            self.language: str = read_property(connection, "language", "en")
            stored = read_property(connection, "settings", {})
        # Only the name of a user's own engine is stored: opening a project runs no code from it.
        if stored.get("engine", ENGINES[0]) not in ENGINES:
            name = stored.pop("engine")
            self.missing_engine = None if name == self.settings.engine_name else name
        self.settings = self.settings.changed(**stored)
        self._is_recorded = bool(stored)

    def configure(self, changes: dict[str, Any], language: str | None = None) -> None:
        settings = self.settings.changed(**changes)
        _require_installed(settings, changes)
        language = language or self.language
        if "engine" in changes and (self.missing_engine or settings.engine != self.settings.engine):
            self._engine_token, self.missing_engine = self._engine_token + 1, None
        elif self._is_recorded and (settings, language) == (self.settings, self.language):
            return
        stored = {name: getattr(settings, name) for name in SETTING_NAMES}
        stored["engine"] = self.missing_engine or settings.engine_name
        with self.database.writing() as connection:
            write_property(connection, "settings", stored)
            write_property(connection, "language", language)
        self.settings, self.language, self._is_recorded = settings, language, True
        self.changed()

    def move(self, address: str | None) -> None:
        self.database = move_project(self.database, address)
        self.changed()

    def changed(self) -> None:
        """Bring the models and the widget up to date, if they are running."""
        if self._background:
            self._background.request()
        self.notify()

    def watch(
        self, on_change: Callable[[], None], on_close: Callable[[], None]
    ) -> Callable[[], None]:
        """Be told, perhaps from another thread, when settings, documents or the models change.

        Returns the function that ends it.
        """
        key = object()
        self._watchers[key] = (on_change, on_close)

        def unwatch() -> None:
            self._watchers.pop(key, None)

        return unwatch

    def notify(self) -> None:
        """Tell the widgets of a change that needs no retraining."""
        for on_change, _ in list(self._watchers.values()):
            on_change()

    def _learned(self) -> None:
        if self._background and (update := self._background.result):
            self.scores.enter(update.scores)
        self.notify()

    def close(self) -> None:
        watchers, self._watchers = self._watchers, {}
        for _, on_close in watchers.values():
            on_close()
        with self._starting:
            background, self._background = self._background, None
        if background:
            atexit.unregister(self.close)
            background.close()
        self.database.close()


def _login_name() -> str:
    try:
        return os.environ.get("JUPYTERHUB_USER") or getpass.getuser()
    except (KeyError, OSError):
        # Containers often run under a user id that has no name.
        return "annotator"
