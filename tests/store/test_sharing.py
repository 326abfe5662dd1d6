import traceback

import pytest
from pandas.testing import assert_frame_equal

import annotator_widget as aw
from annotator_widget.store.addresses import parse_address
from annotator_widget.store.database import Database
from tests.databases import PASSWORD, server
from tests.people import Person
from tests.support import read_files

SECRET = "s3cret"


def tables(project):
    return [project.sentences(), project.entities(), project.relations(), project.history()]


def test_a_project_moves_to_a_server_and_back_twice(open_project, sample_corpus, tmp_path):
    project, address = open_project(beta=2), server().new_database() + "&options=-cTimeZone%3DJapan"
    project.add(sample_corpus / "gout-leaflet.txt", {"more": "One. Two. Three. Four. Five."})
    person = Person(project, document="more")
    person.save("One", {"One": "Number"})
    for target in (address, None, address, None):
        before, batch = tables(project), person.texts
        project.move(target)
        for old, new in zip(before, tables(project), strict=True):
            assert_frame_equal(old, new)
        assert project.database.startswith("postgresql://") == bool(target)
        assert (person.texts, open_project(database=target).beta) == (batch, 2)
        # New rows must find free ids, and the worker must find the database.
        person.save(labels={})
        person.wait_for_models()
        assert person.sitting.error is None
    project.export(tmp_path / "out")
    written = read_files(tmp_path / "out")["gout-leaflet.ann"]
    assert written == (sample_corpus / "gout-leaflet.ann").read_bytes()


def test_colleagues_share_a_database_and_hear_when_it_has_moved(open_project):
    address = server().new_database()
    first, second = (open_project(name, database=address) for name in ("ann", "bob"))
    first.add({"a": "One. Two."})
    Person(second, "bob").save("One", {"One": "Number"})
    assert list(first.entities().author) == ["bob"]
    first.move(None)
    with pytest.raises(aw.AnnotatorError, match=r"has moved to .*project\.sqlite"):
        second.add({"b": "Lost?"})


def test_no_project_is_overwritten_or_hidden(open_project):
    address, empty = server().new_database(), server().new_database()
    shared, local = open_project("shared", database=address), open_project("local")
    shared.add(["Theirs."]), local.add(["Mine."])
    for call, told in [
        (lambda: local.move(address), "holds a project already"),
        (lambda: shared.move(f"{address}&application_name=x"), "holds a project already"),
        (lambda: open_project("local", database=empty), "holds a project of its own"),
        (lambda: open_project("shared", database=empty), "does not hold it"),
    ]:
        with pytest.raises(aw.AnnotatorError, match=told):
            call()
    assert [list(p.sentences().text) for p in (shared, local)] == [["Theirs."], ["Mine."]]


def test_a_database_with_other_tables_is_left_alone(open_project, tmp_path):
    address = server().new_database()
    with Database(tmp_path, parse_address(address)).unchecked(writes=True) as connection:
        connection.exec_driver_sql("CREATE TABLE documents (title text)")
    with pytest.raises(aw.AnnotatorError, match="has other tables"):
        open_project(database=address)


def test_the_password_is_neither_stored_nor_shown(open_project, monkeypatch):
    project = open_project()
    project.add(["One."])
    project.move(server().new_database())
    Person(project).save()
    shown = f"{project!r} {project.database} {project._workspace.retraining()!r}"
    files = [path.read_bytes() for path in project.folder.rglob("*") if path.is_file()]
    assert not any(SECRET.encode() in content for content in (shown.encode(), *files))
    monkeypatch.delenv("PGPASSWORD", raising=False)
    with pytest.raises(aw.AnnotatorError, match="PGPASSWORD"):
        open_project()
    monkeypatch.setenv("PGPASSWORD", PASSWORD)
    assert open_project().status()["done"] == 1


@pytest.mark.parametrize(
    "form",
    [
        "postgresql://annotator:{}@/postgres?host={}",
        "postgresql://annotator@/postgres?password={}&host={}",
        "postgresql://annotator:a@{}@/postgres?host={}",
        "mysql://annotator:{}@/postgres?host={}",
        "password={} host={}",
    ],
)
def test_no_error_quotes_a_password(open_project, tmp_path, form):
    address = form.format(SECRET, server().folder)
    with pytest.raises(aw.AnnotatorError) as caught:
        open_project(database=address)
    assert SECRET not in "".join(traceback.format_exception(caught.value))
    assert not (tmp_path / "study").exists()
