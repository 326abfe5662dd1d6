"""A trained engine as data files. Nothing in them is ever run."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.corpus.schema import Schema
from annotator_widget.engines.crf.chain import Chain
from annotator_widget.engines.crf.entities import EntityModel
from annotator_widget.engines.crf.logistic import Logistic
from annotator_widget.engines.crf.relations import RelationModel
from annotator_widget.engines.crf.word_classes import WordClasses

# Raise this with any change to the features: older weights would be read as nonsense.
FORMAT = 1
_CHECKSUMS = "crf-checksums.json"
_DESCRIPTION = "crf.json"
_LAYER = "crf-entities-{}.crfsuite"
_REGRESSIONS = ("crf-relations-linked.npz", "crf-relations-kind.npz")


@dataclass(frozen=True)
class Stored:
    settings: dict[str, Any]
    entities: EntityModel | None
    relations: RelationModel | None


def write(folder: Path, stored: Stored) -> None:
    files: dict[str, bytes] = {}
    description: dict[str, Any] = {"format": FORMAT, "settings": stored.settings}
    if entities := stored.entities:
        files |= {_LAYER.format(i): layer.model for i, layer in enumerate(entities.layers)}
        plain = {"layers": len(entities.layers), "classes": entities.classes.by_word}
        description["entities"] = vars(entities) | plain
    if relations := stored.relations:
        for name, regression in zip(_REGRESSIONS, (relations.linked, relations.kind), strict=True):
            np.savez_compressed(buffer := BytesIO(), **asdict(regression))
            files[name] = buffer.getvalue()
        description["relations"] = {
            "schema": relations.schema.to_json(),
            "kinds": relations.kinds,
            "examples": relations.examples,
        }
    files[_DESCRIPTION] = json.dumps(description).encode()
    checksums = {name: sha256(data).hexdigest() for name, data in files.items()}
    files[_CHECKSUMS] = json.dumps(checksums, indent=1).encode()
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (folder / name).write_bytes(data)


def read(folder: Path) -> Stored:
    try:
        return _read(folder)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise AnnotatorError(
            f"The model in {folder} is missing or damaged ({error}). Copy or train it again."
        ) from error


def _read(folder: Path) -> Stored:
    checksums = json.loads((folder / _CHECKSUMS).read_bytes())

    # crfsuite trusts its file, and a damaged one can crash the interpreter.
    def checked(name: str) -> bytes:
        data = (folder / name).read_bytes()
        if sha256(data).hexdigest() != checksums[name]:
            raise ValueError(f"{name} has changed since it was saved")
        return data

    description = json.loads(checked(_DESCRIPTION))
    if description["format"] != FORMAT:
        raise AnnotatorError(
            f"The model in {folder} was saved by another version of annotator-widget. "
            "Train it again, or use that version."
        )
    entities = relations = None
    if part := description.get("entities"):
        layers = [Chain(checked(_LAYER.format(i))) for i in range(part["layers"])]
        classes = WordClasses({word: tuple(found) for word, found in part["classes"].items()})
        entities = EntityModel(**part | {"layers": layers, "classes": classes})
    if part := description.get("relations"):
        linked, kind = (
            Logistic(**np.load(BytesIO(checked(name)), allow_pickle=False)) for name in _REGRESSIONS
        )
        kinds = [(label, backwards) for label, backwards in part["kinds"]]
        schema = Schema.from_json(part["schema"])
        relations = RelationModel(schema, kinds, linked, kind, part["examples"])
    return Stored(description["settings"], entities, relations)
