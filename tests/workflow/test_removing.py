import pytest

import annotator_widget as aw
from tests.support import User, mark, read_files


@pytest.fixture
def worked_on(project):
    project.add({"a": "One. Two.", "b": "Three.", "c": "Four."})
    user = User(project)
    item = user.item("Three")
    mark(item, "Three", "Number")
    user.save(item)
    return user


def test_documents_go_by_name_or_by_row_and_leave_the_batch(project, worked_on):
    report = project.remove(project.sentences().query("text == 'Two.'"))
    assert report.summary == "Removed 1 document with 2 sentences."
    assert worked_on.texts == ["Three.", "Four."]
    last = project.sentences().sentence.max()
    project.remove("c")
    project.add({"c": "Five."})
    assert project.sentences().sentence.max() > last


@pytest.mark.parametrize(
    ("names", "told"), [(["a", "b"], "force=True"), (["a", "z"], "no document 'z'")]
)
def test_a_refusal_removes_nothing(project, worked_on, names, told):
    with pytest.raises(aw.AnnotatorError, match=told):
        project.remove(names)
    assert project.status()["documents"] == 3


def test_what_is_removed_leaves_the_tables_and_the_next_export(project, worked_on, tmp_path):
    project.export(tmp_path / "out")
    project.remove("b", force=True)
    assert (len(project.entities()), len(project.history())) == (0, 0)
    project.export(tmp_path / "out")
    assert read_files(tmp_path / "out") == {}
