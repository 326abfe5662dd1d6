import os
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import annotator_widget as aw
from annotator_widget.demo import prepare_demo
from tests.support import User, suggested

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("ANNOTATOR_WIDGET_ENGINE")
        prepare_demo(folder)
    return folder


def test_the_demo_opens_on_suggestions_and_keeps_its_work(demo):
    with aw.Project(demo / "study") as project:
        assert project.status()["done"] == 40
        user = User(project)
        assert sum(map(bool, map(suggested, user.items))) > 5
        assert user.item()["reason"]["informativeness"] > 0
        assert user.item()["reason"]["model"] == "neural@40"
        user.save()
    (demo / "texts/note.txt").write_text("Mine.")
    prepare_demo(demo)
    assert (project.status()["done"], project.status()["documents"]) == (41, 52)


@pytest.mark.parametrize("name", sorted(path.stem for path in NOTEBOOKS.glob("*.ipynb")))
def test_the_notebooks_run(demo, name):
    notebook = nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": demo}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert any("application/vnd.jupyter.widget-view+json" in o.get("data", ()) for o in outputs)
    assert not any("Warning" in output.get("text", "") for output in outputs)


def test_a_wheel_holds_all_that_the_demo_needs(tmp_path, pytestconfig):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path]
    subprocess.run(build, cwd=pytestconfig.rootpath, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("*.whl")
    install = ["-m", "pip", "install", "--no-index", "--no-deps", "--target", tmp_path / "site"]
    subprocess.run([sys.executable, *install, wheel], check=True, capture_output=True)
    code = """
import pathlib, annotator_widget as aw, annotator_widget.demo
annotator_widget.demo.prepare_demo(pathlib.Path("demo"))
print(aw.__file__, len(aw.Project("demo/study").annotate().batch["items"]))
"""
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment)
    assert printed.decode().split() == [str(tmp_path / "site/annotator_widget/__init__.py"), "10"]
