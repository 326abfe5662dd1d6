import os
import signal
import subprocess
import sys
import threading

import psutil
import pytest

import annotator_widget as aw
from tests.support import User, WordListEngine, wait_until


def workers(parent=None):
    children = psutil.Process(parent).children()
    return [child for child in children if "learning.worker" in " ".join(child.cmdline())]


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def threads():
    return [thread for thread in threading.enumerate() if thread.name == "annotator-widget"]


@pytest.fixture
def training(open_project, tmp_path):
    """A project whose worker is in the middle of a job."""
    (tmp_path / "gate").touch()
    project = open_project(engine=WordListEngine(gate=tmp_path / "gate"))
    project.add(["One. Two."])
    user = User(project)
    wait_until((tmp_path / "gate.log").exists)
    return project, user


def test_a_worker_that_dies_is_restarted_and_its_end_is_shown(training, tmp_path):
    _, user = training
    workers()[0].kill()
    (tmp_path / "gate").unlink()
    user.wait_for_models()
    assert "stopped (signal 9)" in user.widget.status["error"]
    assert user.widget.status["next_ready"]
    user.save()
    user.wait_for_models()
    assert user.widget.status["error"] is None


def test_running_the_cell_again_and_closing_leave_nothing_behind(training, tmp_path):
    again = aw.Project(tmp_path / "study")
    again.annotate()
    assert (len(workers()), len(threads())) == (1, 1)
    again.close()
    assert training[1].widget.comm is None
    assert (workers(), threads()) == ([], [])


def test_an_engines_error_is_shown_and_annotating_goes_on(open_project):
    class Broken(WordListEngine):
        def learn(self, done, pool, schema):
            print("noise on the worker's standard output")
            raise ValueError("no good")

    project = open_project(engine=Broken(), batch_size=1)
    project.add(["One. Two."])
    user = User(project)
    user.save()
    user.wait_for_models()
    assert "no good" in user.widget.status["error"]
    assert len(user.items) == 1
    with pytest.raises(aw.AnnotatorError, match="no good"):
        project.uncertainty()


KERNEL = """
import signal, sys, time
import annotator_widget as aw
from tests.support import WordListEngine
signal.signal(signal.SIGINT, lambda *_: print("interrupted", flush=True))
project = aw.Project(sys.argv[1], engine=WordListEngine(gate=sys.argv[2]))
project.annotate()
time.sleep(300)
"""


def test_the_worker_outlives_an_interrupt_but_not_its_parent(tmp_path, pytestconfig):
    (tmp_path / "gate").touch()
    command = [sys.executable, "-c", KERNEL, tmp_path / "study", tmp_path / "gate"]
    options = {"cwd": pytestconfig.rootpath, "stdout": subprocess.PIPE, "start_new_session": True}
    with subprocess.Popen(command, **options) as kernel:
        try:
            wait_until((tmp_path / "gate.log").exists)
            (worker,) = workers(kernel.pid)
            assert os.getpgid(worker.pid) != kernel.pid
            os.killpg(kernel.pid, signal.SIGINT)
            assert kernel.stdout.readline() == b"interrupted\n"
            assert not is_gone(worker)
        finally:
            kernel.kill()
    wait_until(lambda: is_gone(worker))
