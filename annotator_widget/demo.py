"""The demo: a copy of the sample corpus and the notebooks, opened in JupyterLab."""

from __future__ import annotations

import os
import shutil
from collections.abc import Sequence
from importlib.metadata import distribution
from pathlib import Path

from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.formats.sources import read
from annotator_widget.workflow.importing import add_corpus
from annotator_widget.workflow.sitting import Sitting
from annotator_widget.workflow.waiting import progress_bar, up_to_date
from annotator_widget.workflow.workspace import open_workspace

NOTEBOOK = "demo.ipynb"
# Forty sentences, so that there are suggestions from the start.
_ANNOTATED = (
    "asthma-in-children",
    "blood-pressure-advice",
    "diabetes-leaflet",
    "kidney-clinic-note",
    "pain-relief-guide",
)


def prepare_demo(folder: Path) -> None:
    """Fill the folder, keeping whatever an earlier demo left in it."""
    shipped = Path(str(distribution("annotator-widget").locate_file("annotator_widget_demo")))
    copies = {folder / path.name: path for path in (shipped / "notebooks").glob("*.ipynb")}
    for path in (shipped / "sample_corpus").iterdir():
        copies[folder / "sample_corpus" / path.name] = path
        if path.stem in _ANNOTATED or path.suffix == ".conf":
            copies[folder / "annotated" / path.name] = path
        elif path.suffix == ".txt":
            copies[folder / "texts" / path.name] = path
    try:
        for copy, original in copies.items():
            copy.parent.mkdir(parents=True, exist_ok=True)
            if not copy.exists():
                shutil.copyfile(original, copy)
    except OSError as error:
        raise AnnotatorError(f"Cannot write {error.filename}: {error.strerror}.") from error

    workspace = open_workspace(folder / "study", "en", {})
    try:
        add_corpus(workspace, read(folder / "annotated", folder / "texts"))
        # Rank once now, so that the first batch comes with its suggestions.
        with progress_bar() as tell:
            up_to_date(workspace, tell, own_engine=True)
        Sitting(workspace)
    finally:
        workspace.close()


def open_lab(folder: Path, options: Sequence[str]) -> None:
    from jupyterlab.labapp import LabApp

    as_root = ["--allow-root"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    start = f"--LabApp.default_url=/lab/tree/{NOTEBOOK}"
    arguments = [f"--ServerApp.root_dir={folder.absolute()}", start, *as_root, *options]
    LabApp.launch_instance(arguments)  # type: ignore[no-untyped-call]
