import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import annotator_widget as aw

RUNS = aw.Simulation(
    [
        ("paper", 0, 10, 100, 0.2),
        ("paper", 0, 20, 300, 0.6),
        ("paper", 1, 10, 200, 0.5),
        ("paper", 1, 20, 400, 0.7),
        ("mine", 0, 10, 100, 0.3),
        ("mine", 0, 20, 200, 0.4),
        ("mine", 1, 10, 100, 0.3),
        ("mine", 1, 20, 200, 0.6),
    ],
    columns=["strategy", "seed", "sentences", "tokens", "f1"],
)


def test_seeds_are_compared_at_equal_effort_where_all_have_been():
    curve = RUNS.curves("tokens").loc["paper"]
    assert curve.index.tolist() == [200, 300]
    assert curve.to_numpy() == pytest.approx(np.array([[0.45, 0.4, 0.5], [0.6, 0.6, 0.6]]))


def test_a_target_that_one_seed_misses_is_not_reached():
    table = RUNS.effort_to_reach(0.5, "tokens", shares=[0.5, 1])
    assert table.loc["paper"].tolist() == [250, 250]
    assert table.loc["mine", 0.5] == 100
    assert np.isnan(table.loc["mine", 1])


def test_every_run_reaches_the_default_target():
    assert RUNS.effort_to_reach()[1].to_dict() == {"paper": 15, "mine": 20}


def test_a_selection_and_a_saved_file_can_be_plotted(tmp_path):
    RUNS.to_csv(tmp_path / "runs.csv", index=False)
    runs = aw.Simulation(pd.read_csv(tmp_path / "runs.csv")).query("seed == 0")
    ax = runs.plot_curves("tokens", target=0.5, ax=Figure().add_subplot())
    assert [line.get_label() for line in ax.lines] == ["paper", "mine", "target, 0.500"]
    assert ax.lines[0].get_xydata().tolist() == [[100, 0.2], [300, 0.6]]


def test_bars_mark_what_was_not_reached():
    ax = RUNS.plot_effort(0.5, shares=[1], ax=Figure().add_subplot())
    assert [bar.get_height() for bar in ax.patches] == [15, 0]
    assert [text.get_text() for text in ax.texts] == ["×"]


def test_an_unknown_unit_is_explained():
    with pytest.raises(aw.AnnotatorError, match="Choose from: sentences, tokens, annotations"):
        RUNS.plot_curves("hours")
