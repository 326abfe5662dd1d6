import os
import resource
import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

import annotator_widget as aw
from tests import faults
from tests.databases import server
from tests.support import User, WordListEngine, mark


def test_a_kill_in_mid_save_loses_nothing_acknowledged(study, address):
    faults.add_pool(study, 300)
    assert faults.kill_while_saving(study, address, kills=4) >= 4


def test_a_killed_import_adds_all_or_nothing(study, address, sample_corpus):
    assert faults.kill_while_importing(study, address, sample_corpus, kills=4) > 0


def test_a_killed_export_tears_no_file(project, sample_corpus, tmp_path):
    project.add(sample_corpus)
    assert faults.kill_while_exporting(project, None, tmp_path / "out", kills=4) > 0


def test_eight_processes_lose_nothing_and_share_nothing(study, address):
    study.batch_size = 2
    faults.add_pool(study, 80)
    faults.save_at_once(study, address, processes=8, saves=5)


def assert_the_edit_outlives(fault, project, told):
    """The browser keeps an edit that is answered with `retry`, and sends it again."""
    project.add(["Aspirin helps."])
    user = User(project)
    user.wait_for_models()
    item = user.item()
    mark(item, "Aspirin", "Drug")
    with fault:
        answer = user.edit("save", item)
    assert (answer["type"], answer["retry"], project.status()["done"]) == ("error", True, 0)
    assert told in answer["message"]
    assert user.repeat(user.last)["type"] == "ack"
    assert list(project.entities().text) == ["Aspirin"]


def test_a_full_disk(project):
    @contextmanager
    def no_room():
        limits = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (4096, limits[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    assert_the_edit_outlives(no_room(), project, "full")


@contextmanager
def read_only(folder):
    """Permissions do not bind root, so root becomes another user meanwhile."""
    user = os.geteuid()
    (folder / "project.sqlite").chmod(0o444), folder.chmod(0o555)
    os.seteuid(user or 65534)
    try:
        yield
    finally:
        os.seteuid(user)
        folder.chmod(0o755), (folder / "project.sqlite").chmod(0o644)


def test_a_read_only_folder_can_be_read_and_refuses_edits():
    folder = Path(tempfile.mkdtemp())
    try:
        with aw.Project(folder, engine=WordListEngine()) as project:
            assert_the_edit_outlives(read_only(folder), project, "must be writable")
            with read_only(folder):
                assert aw.Project(folder).status()["done"] == 1
                with pytest.raises(aw.AnnotatorError, match="must be writable"):
                    project.add(["More text."])
    finally:
        shutil.rmtree(folder)


def test_a_lost_connection(open_project):
    @contextmanager
    def outage():
        server().stop()
        try:
            yield
        finally:
            server().start()

    project = open_project(database=server().new_database())
    assert_the_edit_outlives(outage(), project, "Check the server")
