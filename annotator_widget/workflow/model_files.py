"""A model's folder: a description in JSON, and the engine's own data files."""

from __future__ import annotations

import json
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.corpus.schema import Schema
from annotator_widget.engines.protocol import Engine, StorableEngine
from annotator_widget.formats.text import read_text
from annotator_widget.learning.settings import ENGINES, engine_class

_DESCRIPTION = "annotator-widget-model.json"
_ENGINE_FOLDER = "engine"
_FORMAT = 1


def require_room(folder: Path) -> None:
    is_taken = folder.is_file() or any(folder.glob("[!.]*"))
    if is_taken and not (folder / _DESCRIPTION).is_file():
        raise AnnotatorError(f"{folder} exists and is not a model. Choose another folder.")


def write_model(folder: Path, engine: Engine, name: str, schema: Schema, language: str) -> None:
    if name not in ENGINES or not isinstance(engine, StorableEngine):
        raise AnnotatorError(f"Only built-in engines can be saved, not {name}.")
    require_room(folder)
    description = {"format": _FORMAT, "engine": name, "language": language}
    content = json.dumps({**description, "schema": schema.to_json()})
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".", dir=folder) as staging:
            engine.save(Path(staging, _ENGINE_FOLDER))
            Path(staging, _DESCRIPTION).write_text(content, encoding="utf-8")
            Path(staging, _DESCRIPTION).replace(folder / _DESCRIPTION)
            shutil.rmtree(folder / _ENGINE_FOLDER, ignore_errors=True)
            Path(staging, _ENGINE_FOLDER).replace(folder / _ENGINE_FOLDER)
    except OSError as error:
        raise AnnotatorError(f"Cannot write the model to {folder}: {error.strerror}.") from error


def read_model(folder: Path, moved: Mapping[str, str]) -> tuple[Engine, str, Schema, str]:
    """What `write_model` was given. `moved` has the encoder's new place, if it has one."""
    path = folder / _DESCRIPTION
    if not path.is_file():
        raise AnnotatorError(f"{folder} is not a model: it has no {_DESCRIPTION}.")
    try:
        description = json.loads(read_text(path).text)
        name, language = description["engine"], description["language"]
        if description["format"] > _FORMAT or name not in ENGINES:
            raise AnnotatorError(f"{folder} is from a newer annotator-widget. Upgrade to load it.")
        schema = Schema.from_json(description["schema"])
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise AnnotatorError(f"{path} is damaged ({error}). Train the model again.") from error
    if moved and name != "neural":
        raise AnnotatorError(f"{folder} is a {name} model, which has no encoder.")
    return engine_class(name).load(folder / _ENGINE_FOLDER, **moved), name, schema, language
