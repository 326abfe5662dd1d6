"""A process that is killed during an import or an export leaves everything whole."""

import signal
import subprocess
import sys

import pytest

import annotator_widget as aw
from tests.support import User, mark, read_files

# Kills itself on the given call of a function.
PROGRAM = """
import itertools, os, pathlib, signal
import annotator_widget as aw
from annotator_widget.store import arrivals

def fatal(function, number):
    calls = itertools.count(1)
    def wrapped(*arguments):
        if next(calls) == number:
            os.kill(os.getpid(), signal.SIGKILL)
        return function(*arguments)
    return wrapped

project = aw.Project("study")
"""


def killed(tmp_path, function, number, call):
    program = f"{PROGRAM}\n{function} = fatal({function}, {number})\nproject.{call}"
    result = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True)
    assert result.returncode == -signal.SIGKILL, result.stderr


def test_a_killed_import_adds_nothing(project, tmp_path):
    project.add({"a": "Rest."})
    killed(tmp_path, "arrivals.insert_documents", 2, "add([f'Text {n}.' for n in range(6000)])")
    assert list(project.sentences().text) == ["Rest."]


def test_a_killed_first_export_leaves_no_folder(project, tmp_path):
    project.add({"a": "Rest.", "b": "Drink."}, status="done")
    killed(tmp_path, "pathlib.Path.write_bytes", 5, "export('out')")
    assert not (tmp_path / "out").exists()
    project.export(tmp_path / "out")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out", "study"]


@pytest.mark.parametrize("number", [2, 3])
def test_a_killed_later_export_mismatches_no_pair_and_can_be_run_again(project, tmp_path, number):
    project.add({"a": "Rest well. Drink tea. Sleep."})
    user = User(project)
    for word in ("tea", "well"):
        project.export(tmp_path / "out")
        item = user.item(word)
        mark(item, word, "Word")
        user.save(item)
    killed(tmp_path, "pathlib.Path.replace", number, "export('out')")
    assert "a.excerpt.txt" not in read_files(tmp_path / "out")
    project.export(tmp_path / "out")
    corpus = aw.read(tmp_path / "out")
    assert (len(corpus.documents[0].annotations), corpus.notes) == (2, [])


def test_an_export_that_was_killed_half_way_is_not_read_as_whole(project, tmp_path):
    project.add({"a": "Rest."}, status="done")
    project.export(tmp_path / "out")
    project.add({"b": "Drink."}, status="done")
    killed(tmp_path, "pathlib.Path.replace", 2, "export('out')")
    with pytest.raises(aw.AnnotatorError, match=r"was interrupted\. Run it again"):
        aw.read(tmp_path / "out")
