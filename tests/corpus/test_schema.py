import json

import pytest

import annotator_widget as aw

SCHEMA = aw.Schema(
    {"Drug": "#4a90d9"},
    {"treats": (["Drug", "Diet"], "Disease"), "like": ("Drug", "Diet"), "near": None},
    symmetric=["like"],
    attributes={"Negated": None, "Severity": ["mild", "severe"]},
)


def test_relations_keep_to_their_entity_labels():
    assert SCHEMA.relation("treats").allows("Diet", "Disease")
    assert not SCHEMA.relation("treats").allows("Disease", "Diet")
    assert SCHEMA.relation("like").allows("Diet", "Drug")
    assert SCHEMA.relation("near").allows("Disease", "Disease")


def test_labels_that_relations_name_join_the_entities():
    assert [label.name for label in SCHEMA.entities] == ["Drug", "Disease", "Diet"]


def test_json_holds_all_of_a_schema():
    assert aw.Schema.from_json(json.loads(json.dumps(SCHEMA.to_json()))) == SCHEMA


def test_what_is_in_use_widens_a_schema():
    used = aw.Annotations(
        (
            aw.Entity("a", "Gene", ((0, 1),), (("Severity", "fatal"),)),
            aw.Entity("b", "Drug", ((2, 3),)),
        ),
        (aw.Relation("r", "treats", "a", "b"),),
    )
    wider = SCHEMA.covering([used])
    assert wider.relation("treats").allows("Gene", "Drug")
    assert not wider.relation("treats").allows("Drug", "Gene")
    assert wider.attributes[1].values == ("mild", "severe", "fatal")


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        ({"entities": [" "]}, "one line of text"),
        ({"entities": ["a\nb"]}, "one line of text"),
        ({"entities": ["a\n"]}, "one line of text"),
        ({"relations": {"treats": "Drug"}}, "needs .source labels, target labels."),
        ({"symmetric": ["like"]}, "not in relations"),
    ],
)
def test_a_wrong_schema_says_why(arguments, told):
    with pytest.raises(aw.AnnotatorError, match=told):
        aw.Schema(**arguments)
