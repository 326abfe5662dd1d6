"""The settings that a project, a simulation and the commands share."""

from __future__ import annotations

import math
import os
from dataclasses import dataclass, field, fields, replace
from importlib.util import find_spec
from numbers import Integral, Real
from pathlib import Path
from typing import Any, Literal, get_args

from annotator_widget.corpus.errors import AnnotatorError, require_choice
from annotator_widget.engines.protocol import Engine, StorableEngine

Mode = Literal["keep", "confirm", "off"]
ENGINES = ("crf", "neural")
TRAINERS = ("lbfgs", "passive-aggressive")
STRATEGIES = (
    *("default", "paper", "entities", "relations", "committee"),
    *("random", "in-order", "longest"),
)
LARGEST_BATCH = 500
_LARGEST_WORKING_SET = 100_000
DEFAULT_ENCODER = "google-bert/bert-base-multilingual-cased"
NEURAL_IS_MISSING = (
    "The neural engine needs torch and transformers: install annotator-widget with its "
    "[neural] extra."
)


def neural_is_installed() -> bool:
    return all(map(find_spec, ("torch", "transformers")))


def _default_engine() -> str:
    return os.environ.get("ANNOTATOR_WIDGET_ENGINE") or (
        "neural" if neural_is_installed() else "crf"
    )


def _default_encoder() -> str:
    return os.environ.get("ANNOTATOR_WIDGET_ENCODER") or DEFAULT_ENCODER


@dataclass(frozen=True, kw_only=True)
class Settings:
    engine: str | Engine = field(default_factory=_default_engine)
    # An installed spaCy pipeline, or its folder. None is a blank one.
    pipeline: str | None = None
    trainer: str = "lbfgs"
    # A Hugging Face encoder, or its folder.
    encoder: str = field(default_factory=_default_encoder)
    strategy: str = "default"
    batch_size: int = 10
    # The most open sentences that one step ranks. Of more, a window that moves with each batch.
    working_set: int = 5_000
    beta: float = 1.0
    # The most entropy, in bits, that a suggestion may have. None shows those that save work.
    entity_threshold: float | None = None
    relation_threshold: float | None = None
    suggestions: Mode = "keep"
    # Whether the copy annotator suggests beside the engine.
    copying: bool = True
    # The most gigabytes that encoded sentences take up on disk.
    cache_size: float = 4.0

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
        if not isinstance(self.encoder, str | os.PathLike) or not os.fspath(self.encoder):
            raise AnnotatorError("encoder must be the name or the folder of a Hugging Face model.")
        folder = Path(self.encoder).expanduser()
        encoder = folder.resolve() if folder.is_dir() else self.encoder
        object.__setattr__(self, "encoder", os.fspath(encoder))
        if not isinstance(self.copying, bool):
            raise AnnotatorError("copying must be True or False.")
        for name, most in (("batch_size", LARGEST_BATCH), ("working_set", _LARGEST_WORKING_SET)):
            size = getattr(self, name)
            if not isinstance(size, Integral) or not 1 <= int(size) <= most:
                raise AnnotatorError(f"{name} must be a whole number from 1 to {most:,}.")
            object.__setattr__(self, name, int(size))
        if self.working_set < self.batch_size:
            raise AnnotatorError("working_set must be at least batch_size.")
        object.__setattr__(self, "pipeline", os.fspath(self.pipeline) if self.pipeline else None)
        for name in ("beta", "cache_size", "entity_threshold", "relation_threshold"):
            value = getattr(self, name)
            if value is None and name.endswith("threshold"):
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


SETTING_NAMES = tuple(setting.name for setting in fields(Settings))


def engine_class(name: str) -> type[StorableEngine]:
    # Not at the top: torch, spaCy, gensim and scikit-learn take seconds to import.
    if name == "crf":
        from annotator_widget.engines.crf import CrfEngine

        return CrfEngine
    if not neural_is_installed():
        raise AnnotatorError(NEURAL_IS_MISSING)
    from annotator_widget.engines.neural import NeuralEngine

    return NeuralEngine


def engine_options(settings: Settings, language: str, cache: Path | None) -> dict[str, Any]:
    """The settings that the engine is built from: it starts afresh if one of them changes."""
    if settings.engine == "neural":
        return {"encoder": settings.encoder, "cache": cache, "cache_size": settings.cache_size}
    return {"language": language, "pipeline": settings.pipeline, "trainer": settings.trainer}


def build_engine(
    settings: Settings, language: str, seed: int = 0, cache: Path | None = None
) -> Engine:
    """`cache` is a folder in which the neural engine keeps encoded text."""
    if not isinstance(settings.engine, str):
        return settings.engine
    options = engine_options(settings, language, cache) | {"seed": seed}
    return engine_class(settings.engine)(**options)
