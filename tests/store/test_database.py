import random
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

import annotator_widget as aw
from annotator_widget.store.database import Database
from annotator_widget.store.tables import REVISION, metadata

SAVER = """
import sys
import annotator_widget as aw
from tests.support import User, WordListEngine, mark
user = User(aw.Project(sys.argv[1], engine=WordListEngine(), suggestions="off"))
while True:
    item = user.item()
    mark(item, "Dose", "Word"), mark(item, "given", "Word")
    user.save(item)
    print(item["id"], flush=True)
"""


def test_the_migrations_give_the_tables_that_the_code_expects(project):
    with Database(project.folder).reading() as connection:
        context = MigrationContext.configure(connection)
        assert context.get_current_revision() == REVISION
        assert compare_metadata(context, metadata) == []


def test_a_kill_in_mid_save_loses_nothing_acknowledged(project, pytestconfig):
    project.add([f"Dose {number} was given." for number in range(1_000)])
    moments, acknowledged = random.Random(0), set()
    command = [sys.executable, "-c", SAVER, project.folder]
    for _ in range(4):
        with subprocess.Popen(command, cwd=pytestconfig.rootpath, stdout=subprocess.PIPE) as saver:
            acknowledged |= {int(saver.stdout.readline()) for _ in range(3)}
            time.sleep(moments.uniform(0, 0.03))
            saver.kill()
            acknowledged |= set(map(int, saver.stdout))
        done = set(project.sentences().query("status == 'done'").sentence)
        assert done >= acknowledged
        assert project.entities().sentence.value_counts().to_dict() == dict.fromkeys(done, 2)


def test_a_project_from_a_newer_version_is_refused(project):
    with closing(sqlite3.connect(project.folder / "project.sqlite")) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(aw.AnnotatorError, match="newer annotator-widget"):
        aw.Project(project.folder)


def test_a_damaged_database_is_named(tmp_path):
    (tmp_path / "project.sqlite").write_text("not a database, and long enough to tell" * 9)
    with pytest.raises(aw.AnnotatorError, match=r"project\.sqlite: file is not a database"):
        aw.Project(tmp_path)
