"""Weights and what goes with them, as one safetensors file. Nothing in it is ever run."""

from __future__ import annotations

import json
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from annotator_widget.corpus.schema import Schema
from annotator_widget.engines.neural.calibration import Calibration
from annotator_widget.engines.neural.encoded import FORMAT
from annotator_widget.engines.neural.lessons import Labels, Studied
from annotator_widget.engines.neural.network import Network, Shape
from annotator_widget.engines.neural.teaching import Progress
from annotator_widget.engines.neural.trained import Trained
from annotator_widget.engines.neural.training import Student

# What `read` raises for a file that is missing, damaged or from another version.
UNREADABLE = (OSError, SafetensorError, ValueError, KeyError, TypeError, RuntimeError)


def write(path: Path, progress: Progress | None, about: dict[str, Any], *, resumable: bool) -> None:
    """Replace the file in one step. Only a `resumable` one has a trace of each sentence."""
    description: dict[str, Any] = {"format": FORMAT, "about": about}
    networks: dict[str, Network] = {}
    if progress:
        trained = progress.trained
        networks = {"average": trained.network}
        networks |= {"moving": progress.student.network} if resumable else {}
        description["model"] = {
            "shape": asdict(trained.network.shape),
            "labels": trained.labels,
            "examples": trained.examples,
            "schema": trained.schema.to_json(),
            "nests": sorted(trained.nests),
            "has_fragments": trained.has_fragments,
            "trials": {kind: own.trials for kind, own in trained.calibrations.items()},
            "studied": {key: vars(one) for key, one in progress.studied.items() if resumable},
        }
    weights = {
        f"{role}.{name}": values.to("cpu", copy=True)
        for role, network in networks.items()
        for name, values in network.state_dict().items()
    }
    path.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=path.parent) as staging:
        Path(staging, path.name).write_bytes(save(weights, {"about": json.dumps(description)}))
        Path(staging, path.name).replace(path)


def read(path: Path) -> tuple[Progress | None, dict[str, Any]]:
    with safe_open(path, "pt") as file:
        description = json.loads(file.metadata()["about"])
        weights = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
    if description["format"] != FORMAT:
        raise ValueError("another version of annotator-widget saved it")
    if not all(values.isfinite().all() for values in weights.values()):
        raise ValueError("its weights are not numbers")
    if (model := description.get("model")) is None:
        return None, description["about"]

    def network(role: str) -> Network:
        loaded = Network(Shape(**model["shape"]), seed=0)
        loaded.load_state_dict({name: weights[f"{role}.{name}"] for name in loaded.state_dict()})
        return loaded

    student = Student(network("moving" if model["studied"] else "average"), network("average"))
    trained = Trained(
        student.average,
        _labels(model["labels"]),
        model["examples"],
        Schema.from_json(model["schema"]),
        frozenset((outer, inner) for outer, inner in model["nests"]),
        model["has_fragments"],
        {kind: Calibration(kind, tuple(map(tuple, own))) for kind, own in model["trials"].items()},
    )
    studied = {
        k: Studied(_labels(one["labels"]), one["times"]) for k, one in model["studied"].items()
    }
    return Progress(trained, student, studied), description["about"]


def _labels(stored: dict[str, list[str]]) -> Labels:
    return {kind: tuple(names) for kind, names in stored.items()}
