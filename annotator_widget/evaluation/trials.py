"""Training a model apart from the one that serves, to ask it about sentences it has not seen."""

from __future__ import annotations

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from annotator_widget.corpus.documents import Sentence
from annotator_widget.engines.protocol import Engine
from annotator_widget.workflow.retraining import Retraining

R = TypeVar("R")


@dataclass(frozen=True)
class Trial(Generic[R]):
    """A job for the worker. Steps can come between one trial and the next."""

    retraining: Retraining
    lessons: Sequence[Sentence]
    held_out: Sequence[Sentence]
    question: Callable[[Engine, Sequence[Sentence]], R]
    # Trials of one series go on with the same engine, until one that has `more` False.
    series: object = None
    more: bool = False

    def __call__(self, memory: dict[str, Any]) -> R:
        step = self.retraining.ensured(memory)
        series, engine = memory.pop("trial", (None, None))
        if self.series is None or series != self.series:
            given = self.retraining.settings.engine
            built_in = isinstance(given, str)
            new_engine = step.studio.learner.new_engine
            engine = new_engine(step.studio.settings) if built_in else copy.deepcopy(given)
        texts = [*(sentence.text for sentence in step.done.values()), *step.working_set]
        engine.learn(self.lessons, texts, step.schema)
        if self.more:
            memory["trial"] = (self.series, engine)
        return self.question(engine, self.held_out)
