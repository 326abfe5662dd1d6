from hypothesis import given
from hypothesis import strategies as st

from annotator_widget.corpus.annotations import Annotations, Entity, Relation
from annotator_widget.corpus.matching import match_entities, match_relations, without_repeats
from annotator_widget.corpus.schema import Schema

SCHEMA = Schema(relations=["causes", "like"], symmetric=["like"])
ENTITIES = st.lists(
    st.tuples(st.sampled_from("AB"), st.integers(0, 20), st.integers(1, 8)), max_size=10
).map(lambda rows: [Entity(f"T{n}", a, ((at, at + by),)) for n, (a, at, by) in enumerate(rows)])


def outcomes(matches):
    return {(m.outcome, m.gold and m.gold.id, m.predicted and m.predicted.id) for m in matches}


def test_an_exact_match_is_not_taken_by_an_earlier_overlap():
    gold = [Entity("g", "A", ((4, 9),))]
    predicted = [Entity("wide", "A", ((0, 9),)), Entity("exact", "A", ((4, 9),))]
    assert outcomes(match_entities(gold, predicted, overlaps=True)) == {
        ("correct", "g", "exact"),
        ("spurious", None, "wide"),
    }


def test_the_gap_of_a_discontinuous_entity_is_no_overlap():
    gold = [Entity("g", "A", ((0, 3), (10, 13)))]
    predicted = [Entity("gap", "A", ((4, 9),)), Entity("tail", "A", ((10, 13),))]
    assert outcomes(match_entities(gold, predicted, overlaps=True)) == {
        ("spurious", None, "gap"),
        ("partial", "g", "tail"),
    }


@given(ENTITIES, ENTITIES)
def test_each_entity_is_used_once_and_no_overlap_is_left_over(gold, predicted):
    matches = match_entities(gold, predicted, overlaps=True)
    assert sorted(m.gold.id for m in matches if m.gold) == sorted(e.id for e in gold)
    assert sorted(m.predicted.id for m in matches if m.predicted) == sorted(e.id for e in predicted)
    for missing in (m.gold for m in matches if m.outcome == "missing"):
        for spurious in (m.predicted for m in matches if m.outcome == "spurious"):
            overlap = missing.start < spurious.end and spurious.start < missing.end
            assert not (overlap and missing.label == spurious.label)


def test_direction_matters_unless_the_relation_is_symmetric():
    gold = [Entity("a", "A", ((0, 1),)), Entity("b", "A", ((2, 3),))]
    # The same ids name other entities on the predicted side.
    ends = match_entities(
        gold, [Entity("b", "A", ((0, 1),)), Entity("a", "A", ((2, 3),))], overlaps=False
    )
    links = [Relation(label, label, "a", "b") for label in ("causes", "like")]
    assert outcomes(match_relations(links, links, ends, SCHEMA)) == {
        ("correct", "like", "like"),
        ("incorrect", "causes", "causes"),
    }


def test_a_repeated_entity_hands_over_its_relations():
    entities = [Entity(id_, "A", ((at, at + 1),)) for id_, at in (("a", 0), ("a2", 0), ("b", 2))]
    links = (Relation("1", "like", "a2", "b"), Relation("2", "like", "b", "a"))
    merged = without_repeats(Annotations(tuple(entities), links), SCHEMA)
    assert [entity.id for entity in merged.entities] == ["a", "b"]
    assert [{link.source, link.target} for link in merged.relations] == [{"a", "b"}]
