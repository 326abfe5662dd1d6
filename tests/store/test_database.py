import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

import annotator_widget as aw
from annotator_widget.store.tables import REVISION, metadata


def test_the_migrations_give_the_tables_that_the_code_expects(study):
    with study._workspace.database.reading() as connection:
        context = MigrationContext.configure(connection)
        assert context.get_current_revision() == REVISION
        assert compare_metadata(context, metadata) == []


def test_a_project_from_a_newer_version_is_refused(study, address):
    with study._workspace.database.writing() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(aw.AnnotatorError, match="newer annotator-widget"):
        aw.Project(study.folder, database=address)


def test_a_damaged_database_is_named(tmp_path):
    (tmp_path / "project.sqlite").write_text("not a database, and long enough to tell" * 9)
    with pytest.raises(aw.AnnotatorError, match=r"project\.sqlite: file is not a database"):
        aw.Project(tmp_path)
