"""What the worker process keeps between jobs: a project's models, and which of them serves."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from annotator_widget.engines.protocol import Engine
from annotator_widget.learning.serving import Serving, Warmup
from annotator_widget.learning.settings import NEURAL_IS_MISSING, Settings, neural_is_installed
from annotator_widget.learning.step import Learner
from annotator_widget.learning.strategies import NEEDING_NO_MODEL
from annotator_widget.workflow.done import DoneSentences

if TYPE_CHECKING:
    from annotator_widget.engines.neural import NeuralEngine

R = TypeVar("R")
# Within a project's folder. It can be deleted at any time.
CACHE_FOLDER = "cache"
_KEY = "studio"


class Studio:
    def __init__(self, token: object, folder: Path, language: str, settings: Settings) -> None:
        self.token = token
        self.learner = Learner(language, cache=folder / CACHE_FOLDER)
        self.done = DoneSentences()
        # The settings of the last step, with the engine that served in it.
        self.settings = settings
        # Held during a step. A user's own engine is never called from two threads at once.
        self.stepping = threading.Lock()
        self._engine: Engine | None = None
        self._warmup: Warmup | None = None
        self._note: str | None = None

    def stand_in(
        self, settings: Settings, needed: Iterable[str], candidates: Mapping[int, str]
    ) -> tuple[Settings, Mapping[int, str]]:
        """The settings and the candidates for a step that need not wait for the encoder."""
        self._note = None
        if not isinstance(settings.engine, str):
            # Each job carries a fresh copy of it, and the first is the one that has learned.
            settings = replace(settings, engine=self.settings.engine)
        if settings.engine == "neural" and not neural_is_installed():
            settings, self._note = replace(settings, engine="crf"), NEURAL_IS_MISSING
        if settings.engine != "neural":
            self._warmup = None
            return settings, candidates
        engine = cast("NeuralEngine", self.learner.engine(settings))
        if self._warmup is None or self._warmup.features is not engine.features:
            self._warmup = Warmup(engine.features)
            engine.resume()
        scores_all = settings.strategy not in NEEDING_NO_MODEL
        texts = list(candidates.values())
        ready = self._warmup.plan(needed, texts if scores_all else texts[:1])
        if ready is None:
            return replace(settings, engine="crf"), candidates
        return settings, {
            i: text for i, text in candidates.items() if text in ready or not scores_all
        }

    def serve(self, settings: Settings) -> None:
        self.settings, self._engine = settings, self.learner.engine(settings)
        if self._warmup is None or self._warmup.is_serving:
            self.learner.keep_only(settings.engine_name)

    def consult(self, question: Callable[[Engine], R]) -> R | None:
        """Ask the engine that serves, from any thread."""
        if self._engine is None:
            return None
        if isinstance(self.settings.engine, str):
            return question(self._engine)
        if not self.stepping.acquire(blocking=False):
            return None
        try:
            return question(self._engine)
        finally:
            self.stepping.release()

    def prepare(self) -> Serving:
        if self._warmup:
            return self._warmup.advance()
        return Serving(self.settings.engine_name, self._note)


def studio_in(memory: dict[str, Any]) -> Studio | None:
    return memory.get(_KEY)


def open_studio(
    memory: dict[str, Any], token: object, folder: Path, language: str, settings: Settings
) -> Studio:
    """The worker's studio. Another `token` starts a new one."""
    studio = studio_in(memory)
    if studio is None or studio.token != token:
        studio = memory[_KEY] = Studio(token, folder, language, settings)
    return studio


def prepare(memory: dict[str, Any]) -> Serving | None:
    """The worker's chore between steps. None if it has lost its models and must take a step."""
    studio = studio_in(memory)
    return studio.prepare() if studio else None
