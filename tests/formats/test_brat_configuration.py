import re

import pytest

import annotator_widget as aw
from tests.support import User, link, mark, write_files

CONF = """\ufeff[entities]\r
!Substances
\tDrug
\tFood|Meal
---
  # a comment
Disease
[relations]
<INTAKE>=Drug|Food
treats Arg1:<INTAKE>, Arg2:Disease
treats Arg1:Disease, Arg2:Disease
like Arg1:<ENTITY>, Arg2:<ANY>, <REL-TYPE>:symmetric
Equiv Arg1:Drug, Arg2:Drug
<OVERLAP> Arg1:<ANY>, Arg2:<ANY>, <OVL-TYPE>:<ANY>
[events]
Dosing Theme+:Drug
[attributes]
Severity Arg:Disease, Value:mild|severe
"""


def test_a_schema_comes_from_the_configuration_files(tmp_path, open_project):
    visual = "[labels]\nDrug | A drug\n[drawing]\nDrug bgColor:#aaccff, fgColor:black\n"
    write_files(tmp_path, {"annotation.conf": CONF, "visual.conf": visual})
    schema = open_project(schema=tmp_path / "annotation.conf").schema
    assert [label.name for label in schema.entities] == ["Drug", "Food", "Disease", "Dosing"]
    assert schema.entities[0].color == "#aaccff"
    treats = schema.relation("treats")
    assert treats.pairs == (("Drug", "Disease"), ("Food", "Disease"), ("Disease", "Disease"))
    kinds = [(label.symmetric, label.transitive) for label in schema.relations]
    assert kinds == [(False, False), (True, False), (True, True)]
    assert (schema.attributes[0].labels, schema.attributes[0].values) == (
        ("Disease",),
        ("mild", "severe"),
    )


def test_an_export_has_the_same_schema(tmp_path, open_project):
    project = open_project(schema=write_files(tmp_path, {"annotation.conf": CONF}))
    project.export(tmp_path / "out")
    assert open_project("again", schema=tmp_path / "out").schema == project.schema


def test_a_bad_line_is_named(tmp_path):
    write_files(
        tmp_path, {"annotation.conf": "[relations]\n\ntreats Arg1:<X>, Arg2:B\n", "a.txt": "x"}
    )
    with pytest.raises(aw.AnnotatorError, match=r"annotation\.conf, line 3: the macro <X>"):
        aw.Project(tmp_path / "study", schema=tmp_path)
    assert not (tmp_path / "study").exists()
    assert "line 3: the macro <X>" in aw.read(tmp_path).notes[0]


def test_any_label_gets_a_name_that_brat_allows_and_comes_back(tmp_path, project, open_project):
    labels = ["Side effect", "Side_effect", "Белок", '<b>"a"|\\</b>']
    project.add(["one two three four"])
    user = User(project)
    item = user.item()
    ids = [
        mark(item, word, label) for word, label in zip(item["text"].split(), labels, strict=True)
    ]
    link(item, *ids[:2], "leads to")
    user.save(item)
    project.export(tmp_path / "out")
    (ann,) = (tmp_path / "out").glob("*.ann")
    assert all(re.match(r"\w+\t[A-Za-z0-9_-]+ ", line) for line in ann.read_text().splitlines())
    again = open_project("again")
    again.add(tmp_path / "out")
    assert list(again.entities().label) == labels
    assert list(again.relations().label) == ["leads to"]


def test_any_attribute_value_and_a_dark_colour_are_fit_for_brat(tmp_path, open_project):
    schema = aw.Schema({"Sign": "#202020"}, attributes={"Grade": [1, "very bad", "very_bad"]})
    project = open_project(schema=schema)
    project.add({"a": "Pain."})
    user = User(project)
    item = user.item()
    mark(item, "Pain", "Sign", attributes={"Grade": "very bad"})
    user.save(item)
    project.export(tmp_path / "out")
    assert "Value:1|very_bad_2|very_bad\n" in (tmp_path / "out/annotation.conf").read_text()
    assert "Grade T1 very_bad_2\n" in (tmp_path / "out/a.ann").read_text()
    assert "fgColor:white" in (tmp_path / "out/visual.conf").read_text()
    again = aw.read(tmp_path / "out")
    assert again.schema == schema
    assert again.documents[0].annotations.entities[0].attributes == (("Grade", "very bad"),)
