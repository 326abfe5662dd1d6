"""Annotate entities and relations in JupyterLab while models learn in the background."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from annotator_widget.corpus.annotations import Annotations, Entity, Relation
    from annotator_widget.corpus.cost import Costs
    from annotator_widget.corpus.errors import AnnotatorError, AnnotatorWarning
    from annotator_widget.corpus.schema import Schema
    from annotator_widget.engines.protocol import Engine, EntityGuesses, RelationGuesses
    from annotator_widget.evaluation.curves import Simulation
    from annotator_widget.evaluation.evaluating import evaluate
    from annotator_widget.evaluation.simulation import simulate
    from annotator_widget.evaluation.thresholds import threshold_costs
    from annotator_widget.formats.sources import read
    from annotator_widget.project import Project
    from annotator_widget.widgets.editor import Editor
    from annotator_widget.widgets.showing import show
    from annotator_widget.workflow.models import load_model

# Each name is imported on first use, so that importing the package takes no time.
_MODULES = {
    "Annotations": "corpus.annotations",
    "AnnotatorError": "corpus.errors",
    "AnnotatorWarning": "corpus.errors",
    "Costs": "corpus.cost",
    "Editor": "widgets.editor",
    "Engine": "engines.protocol",
    "Entity": "corpus.annotations",
    "EntityGuesses": "engines.protocol",
    "Project": "project",
    "Relation": "corpus.annotations",
    "RelationGuesses": "engines.protocol",
    "Schema": "corpus.schema",
    "Simulation": "evaluation.curves",
    "evaluate": "evaluation.evaluating",
    "load_model": "workflow.models",
    "read": "formats.sources",
    "show": "widgets.showing",
    "simulate": "evaluation.simulation",
    "threshold_costs": "evaluation.thresholds",
}
__all__ = [
    "Annotations",
    "AnnotatorError",
    "AnnotatorWarning",
    "Costs",
    "Editor",
    "Engine",
    "Entity",
    "EntityGuesses",
    "Project",
    "Relation",
    "RelationGuesses",
    "Schema",
    "Simulation",
    "evaluate",
    "load_model",
    "read",
    "show",
    "simulate",
    "threshold_costs",
]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
