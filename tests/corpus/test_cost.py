import pytest

from annotator_widget.corpus.annotations import Annotations, Entity, Relation
from annotator_widget.corpus.cost import PAPER_COSTS, Costs, corrections
from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.corpus.schema import Schema

DRUG, SIGN = Entity("d", "Drug", ((0, 7),)), Entity("s", "Sign", ((14, 23),))
TREATS = Relation("r", "treats", "d", "s")
GOLD = Annotations((DRUG, SIGN), (TREATS,))


def correction_cost(gold, suggested, schema, costs=PAPER_COSTS):
    return sum(
        costs.of(match.outcome) for part in corrections(gold, suggested, schema) for match in part
    )


@pytest.mark.parametrize(
    ("entities", "relations", "expected"),
    [
        ((), (), 3),
        ((DRUG, SIGN), (TREATS,), 0.75),
        ((DRUG, Entity("s", "Sign", ((19, 23),))), (TREATS,), 0.25 + 0.5 + 0.25),
        ((DRUG, Entity("s", "Drug", SIGN.spans)), (TREATS,), 0.25 + 0.5 + 0.25),
        ((DRUG, SIGN), (Relation("r", "causes", "d", "s"),), 0.25 + 0.25 + 0.5),
        ((DRUG, Entity("s", "Sign", ((8, 13),))), (TREATS,), 0.25 + (2 + 1) + (2 + 1)),
    ],
    ids=["nothing", "right", "bounds", "entity label", "relation label", "spurious end"],
)
def test_the_papers_units(entities, relations, expected):
    assert correction_cost(GOLD, Annotations(entities, relations), Schema()) == expected


def test_costs_can_be_set():
    assert correction_cost(GOLD, Annotations((DRUG,)), Schema(), Costs(missing=3, correct=1)) == 7


@pytest.mark.parametrize("value", [-1, float("nan"), "2"])
def test_a_cost_is_a_number_from_zero_up(value):
    with pytest.raises(AnnotatorError, match="spurious must be a number"):
        Costs(spurious=value)
