import shutil
import subprocess
import sys

import pytest

import annotator_widget as aw
from tests.support import User, mark


def in_a_new_process(code, *arguments):
    command = [sys.executable, "-c", f"import sys, annotator_widget as aw\n{code}", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=True)


def test_importing_the_package_imports_no_library():
    code = "print({'numpy', 'pandas', 'spacy', 'sqlalchemy', 'anywidget'} & set(sys.modules))"
    assert in_a_new_process(code).stdout == "set()\n"


def test_every_public_name_is_there():
    assert [getattr(aw, name).__name__ for name in aw.__all__] == aw.__all__


def test_settings_and_schema_are_stored(tmp_path):
    project = aw.Project(tmp_path / "a b?#%é", language="es", schema=aw.Schema(["Drug"]), beta=2)
    project.batch_size = 5
    code = "p = aw.Project(sys.argv[1])\n"
    code += "print(p.language, p.beta, p.batch_size, p.schema.entities[0].name)"
    assert in_a_new_process(code, project.folder).stdout == "es 2.0 5 Drug\n"


def test_only_the_name_of_a_users_engine_is_stored(project):
    result = in_a_new_process("print(aw.Project(sys.argv[1]).engine)", project.folder)
    assert result.stdout == "crf\n"
    assert "last used the engine WordListEngine" in result.stderr


@pytest.mark.parametrize(
    ("settings", "told"),
    [
        ({"batchsize": 3}, "Did you mean 'batch_size'"),
        ({"batch_size": 0}, "whole number from 1"),
        ({"beta": float("nan")}, "number from 0 up"),
        ({"strategy": "papers"}, "Did you mean 'paper'"),
        ({"language": "english"}, "Unknown language 'english'"),
        ({"engine": object()}, "an instance with the methods"),
        ({"pipeline": "xx_missing"}, "spacy download xx_missing"),
    ],
)
def test_a_wrong_setting_says_why_and_creates_nothing(tmp_path, settings, told):
    with pytest.raises(aw.AnnotatorError, match=told):
        aw.Project(tmp_path / "study", **settings)
    assert not (tmp_path / "study").exists()


def test_a_mistyped_attribute_is_an_error(project):
    with pytest.raises(AttributeError):
        project.batchsize = 3


def test_a_deleted_project_starts_afresh(open_project):
    first = open_project(beta=2)
    first.add(["Old text."])
    first.close()
    shutil.rmtree(first.folder)
    assert (open_project().beta, open_project().status()["documents"]) == (1, 0)


def test_an_empty_project_has_empty_tables(project):
    tables = [project.sentences(), project.entities(), project.relations(), project.history()]
    assert all(table.empty and "document" in table for table in [*tables, project.uncertainty()])


def test_the_crf_learns_from_one_label_and_scores_every_open_sentence(open_project):
    project = open_project(engine="crf", batch_size=3, beta=0.5)
    drugs = ["aspirin", "heparin", "insulin", "warfarin", "digoxin", "codeine"]
    project.add([f"The nurse gave {drug} today." for drug in drugs], ["It rained."] * 2)
    assert len(project.uncertainty()) == 8
    user = User(project, [f"The nurse gave {drug} today." for drug in drugs[:3]])
    for drug in drugs[:3]:
        item = user.item(drug)
        item["entities"] = []
        mark(item, drug, "Drug")
        user.save(item)
    table = project.uncertainty()
    assert len(table) == 5
    assert table.informativeness.is_monotonic_decreasing
    assert table.informativeness[0] > 0
    parts = (table.entity_uncertainty + table.relation_uncertainty) * table.density**0.5
    assert list(table.informativeness) == pytest.approx(list(parts))
