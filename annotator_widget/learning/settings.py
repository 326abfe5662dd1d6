"""The settings that a project, a simulation and the commands share."""

from __future__ import annotations

import math
import os
from dataclasses import dataclass, fields, replace
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, Literal, get_args

from annotator_widget.corpus.errors import AnnotatorError, require_choice
from annotator_widget.engines.protocol import Engine

if TYPE_CHECKING:
    from annotator_widget.engines.crf import CrfEngine

Mode = Literal["keep", "confirm", "off"]
ENGINES = ("crf",)
TRAINERS = ("lbfgs", "passive-aggressive")
STRATEGIES = ("default", "paper", "entities", "relations", "random", "in-order", "longest")
LARGEST_BATCH = 500
DEFAULT_ENCODER = "google-bert/bert-base-multilingual-cased"


@dataclass(frozen=True, kw_only=True)
class Settings:
    engine: str | Engine = "crf"
    # An installed spaCy pipeline, or its folder. None is a blank one.
    pipeline: str | None = None
    trainer: str = "lbfgs"
    # A Hugging Face encoder, or its folder.
    encoder: str = DEFAULT_ENCODER
    strategy: str = "default"
    batch_size: int = 10
    beta: float = 1.0
    # The most entropy, in bits, that a suggestion may have. None shows those that save work.
    entity_threshold: float | None = None
    relation_threshold: float | None = None
    suggestions: Mode = "keep"
    # Whether the copy annotator suggests beside the engine.
    copying: bool = True

    def __post_init__(self) -> None:
        if isinstance(self.engine, str):
            require_choice("engine", self.engine, ENGINES)
        elif isinstance(self.engine, type) or not isinstance(self.engine, Engine):
            raise AnnotatorError(
                "An engine is a name, or an instance with the methods learn, entities, relations "
                "and vectors."
            )
        require_choice("trainer", self.trainer, TRAINERS)
        require_choice("strategy", self.strategy, STRATEGIES)
        require_choice("suggestions setting", self.suggestions, get_args(Mode))
        if not isinstance(self.pipeline, str | os.PathLike | None):
            raise AnnotatorError("pipeline must be the name or the folder of a spaCy pipeline.")
        if not isinstance(self.copying, bool):
            raise AnnotatorError("copying must be True or False.")
        size: object = self.batch_size
        if not isinstance(size, Integral) or not 1 <= int(size) <= LARGEST_BATCH:
            raise AnnotatorError(f"batch_size must be a whole number from 1 to {LARGEST_BATCH}.")
        object.__setattr__(self, "batch_size", int(size))
        object.__setattr__(self, "pipeline", os.fspath(self.pipeline) if self.pipeline else None)
        for name in ("beta", "entity_threshold", "relation_threshold"):
            value = getattr(self, name)
            if value is None and name != "beta":
                continue
            if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
                raise AnnotatorError(f"{name} must be a number from 0 up, not {value!r}.")
            object.__setattr__(self, name, float(value))

    @property
    def engine_name(self) -> str:
        return self.engine if isinstance(self.engine, str) else type(self.engine).__name__

    def changed(self, **changes: Any) -> Settings:
        for name in changes:
            require_choice("setting", name, SETTING_NAMES)
        return replace(self, **changes)


SETTING_NAMES = tuple(field.name for field in fields(Settings))


def engine_class() -> type[CrfEngine]:
    # Not at the top: spaCy, gensim and scikit-learn take seconds to import.
    from annotator_widget.engines.crf import CrfEngine

    return CrfEngine


def build_engine(settings: Settings, language: str, seed: int = 0) -> Engine:
    if not isinstance(settings.engine, str):
        return settings.engine
    return engine_class()(
        language=language, pipeline=settings.pipeline, trainer=settings.trainer, seed=seed
    )
