import pandas as pd
import pytest

from tests.people import Person
from tests.support import WordListEngine
from tests.views.helpers import DRUGS, SIGNS, add_marked, consistent

PARTS = ["entity_uncertainty", "relation_uncertainty", "density"]
TEXTS = [f"Ward {n} gave {DRUGS[n % 6]} for {SIGNS[n % 4]} or rash{n}." for n in range(60)]


def test_a_large_pool_marks_what_is_stale_or_unscored_until_all_is_scored(open_project):
    engine = WordListEngine({"aspirin": ("Drug", 0.5), "pain": ("Sign", 0.9)})
    project = open_project(engine=engine, strategy="paper", working_set=20, batch_size=2)
    add_marked(project, consistent(1))
    project.add(TEXTS)
    table = project.uncertainty()
    assert list(table.score) == ["current"] * 20 + ["unscored"] * 40
    assert table[PARTS].isna().all(axis=1).tolist() == [False] * 20 + [True] * 40

    table = project.uncertainty(score_all=True)
    assert {*table.score} == {"current"}
    assert {*table.labels} == {"", "Drug", "Sign"}
    assert table.informativeness[table.labels == "Drug"].tolist() == pytest.approx([1] * 10)

    Person(project).save(labels={})
    table = project.uncertainty()
    assert {*table.score} == {"current", "stale"}
    assert {*table.model[table.score == "stale"]} == {"WordListEngine@1"}
    assert (
        {*table.model[table.score == "current"]} == {table.attrs["model"]} == {"WordListEngine@2"}
    )


@pytest.mark.parametrize("strategy", ["default", "in-order"])
def test_a_small_pool_is_scored_whole_with_its_repeats(open_project, strategy):
    project = open_project(strategy=strategy, batch_size=1, check_share=0.3)
    add_marked(project, consistent(1))
    project.add(TEXTS[:20], ["On day 0 aspirin eased the fever. Twice. Twice."])
    table = project.uncertainty()
    assert (len(table), {*table.score}) == (23, {"current"})


def test_slices_score_as_the_step_does_here_and_on_a_cluster(open_project, cluster):
    project = open_project(engine="crf")
    add_marked(project, consistent(12))
    project.add(TEXTS)
    by_step = project.uncertainty().set_index("sentence").sort_index()
    assert by_step.entity_uncertainty.min() > 0
    # It is the same model, but in order a step scores only its queue.
    project.strategy, project.batch_size = "in-order", 10
    here = project.uncertainty().set_index("sentence").sort_index()
    pd.testing.assert_frame_equal(here, by_step, atol=1e-5)
    project.strategy = "longest"
    there = project.uncertainty(cluster=cluster).set_index("sentence").sort_index()
    pd.testing.assert_frame_equal(there, by_step, atol=1e-5)
