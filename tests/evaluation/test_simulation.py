from dataclasses import replace

import pytest
from matplotlib.figure import Figure

import annotator_widget as aw
from annotator_widget.learning.settings import STRATEGIES
from tests.support import WordListEngine

pytestmark = pytest.mark.filterwarnings("error::annotator_widget.AnnotatorWarning")


def write(folder, lines):
    """Every "aspirin" is a Drug."""
    folder.mkdir()
    text = "\n".join(lines)
    starts = [at for at in range(len(text)) if text.startswith("aspirin", at)]
    (folder / "a.txt").write_text(text)
    (folder / "a.ann").write_text("".join(f"T{at}\tDrug {at} {at + 7}\taspirin\n" for at in starts))
    return folder


@pytest.fixture
def tiny(tmp_path):
    pool = write(tmp_path / "pool", [f"Take aspirin on day {day}" for day in range(5)])
    test = write(tmp_path / "test", ["No aspirin or tea"])
    return {"pool": pool, "test": test, "engine": WordListEngine(), "progress": False}


@pytest.fixture(scope="module")
def sample(sample_corpus):
    corpus = aw.read(sample_corpus)
    pool, test = (replace(corpus, loaded=part) for part in (corpus.loaded[3:14], corpus.loaded[:3]))
    return {"pool": pool, "test": test, "progress": False}


def test_effort_adds_up_and_copies_help_from_the_second_sentence(tiny):
    engine = WordListEngine({"tea": ("Drug", 0.9), "aspirin": ("Drug", 0.1)})
    runs = aw.simulate(**{**tiny, "engine": engine}, batch_size=2)
    assert runs["sentences"].tolist() == runs["annotations"].tolist() == [2, 4, 5]
    assert runs["tokens"].tolist() == [10, 20, 25]
    assert runs["cost"].tolist() == [1.25, 1.75, 2]
    assert runs["f1"].tolist() == pytest.approx([2 / 3] * 3)


def test_costs_and_settings_apply(tiny):
    runs = aw.simulate(**tiny, sentences=3, costs=aw.Costs(missing=2), suggestions="off")
    assert runs[["sentences", "cost"]].to_numpy().tolist() == [[3, 6]]


def test_a_seed_draws_a_first_batch_that_strategies_share(sample):
    options = {**sample, "engine": WordListEngine(), "sentences": 20}
    runs = aw.simulate(**options, strategy=STRATEGIES, seed=range(2))
    assert len(runs) == len(STRATEGIES) * 2 * 2
    first = runs.query("sentences == 10").pivot(index="strategy", columns="seed", values="tokens")
    assert first.drop("in-order").nunique().tolist() == [1, 1]
    assert first.loc["default", 0] != first.loc["default", 1]
    assert first.loc["in-order", 0] == first.loc["in-order", 1]
    own = aw.simulate(**options, strategy="longest", first_batch="own")
    assert own["tokens"][0] > first.loc["longest"].max()


def test_the_crf_learns_and_a_run_can_be_repeated_alone(sample):
    both = aw.simulate(**sample, strategy=["paper", "default"], sentences=40, batch_size=10)
    alone = aw.simulate(**sample, sentences=40).drop(columns="seconds")
    assert both[4:].drop(columns="seconds").reset_index(drop=True).equals(alone)
    assert alone["f1"].iloc[-1] > alone["f1"].iloc[0]
    assert alone["cost"].iloc[-1] < alone["annotations"].iloc[-1]


def test_each_run_gets_an_engine_that_has_learned_nothing(tiny):
    class Remembering(WordListEngine):
        def learn(self, done, pool, schema):
            if len(done) == 5:
                self.words["aspirin"] = ("Drug", 1.0)

    runs = aw.simulate(**{**tiny, "engine": Remembering()}, seed=[0, 1], batch_size=3)
    assert runs["f1"].tolist() == [0, 1, 0, 1]


def test_progress_goes_to_standard_error(tiny, capsys):
    aw.simulate(**{**tiny, "progress": True}, batch_size=2)
    out, err = capsys.readouterr()
    assert not out
    assert "3/3" in err


def test_only_done_sentences_are_gold(tiny):
    (tiny["pool"] / "b.txt").write_text("Unread aspirin.")
    with pytest.warns(aw.AnnotatorWarning, match="1 sentences of the pool corpus are not done"):
        assert aw.simulate(**tiny)["sentences"].tolist() == [5]
    (tiny["pool"] / "a.ann").unlink()
    with pytest.raises(aw.AnnotatorError, match="pool corpus has no done sentence"):
        aw.simulate(**tiny)


def test_testing_on_the_pool_is_warned_of(tiny):
    with pytest.warns(aw.AnnotatorWarning, match="5 of the 5 test sentences are in the pool"):
        aw.simulate(**{**tiny, "test": tiny["pool"]})


@pytest.mark.parametrize(
    ("option", "told"),
    [
        ({"strategy": ["default", "inorder"]}, "Did you mean 'in-order'"),
        ({"strategy": []}, "at least one strategy"),
        ({"seed": 0.5}, "seed must be a whole number"),
        ({"sentences": 0}, "sentences must be a whole number from 1"),
        ({"metric": "f1"}, "Unknown metric"),
        ({"batchsize": 5}, "Did you mean 'batch_size'"),
        ({"costs": {"missing": 1}}, "costs must be a Costs"),
        ({"pool": ["A text."]}, "pool must be a brat folder"),
    ],
)
def test_bad_input_is_explained(tiny, option, told):
    with pytest.raises(aw.AnnotatorError, match=told):
        aw.simulate(**{**tiny, **option})


def test_threshold_costs_are_relative_to_no_suggestions(tiny):
    engine = WordListEngine({"aspirin": ("Drug", 0.9), "tea": ("Drug", 0.5)})
    costs = aw.threshold_costs(
        **{**tiny, "engine": engine},
        entity_thresholds=[0, 0.5, 1, None],
        relation_thresholds=[0, 1],
        copying=False,
    )
    assert costs[0].tolist() == costs[1].tolist() == [1, 0.25, 2.25, 0.25]
    ax = costs.plot_costs(ax=Figure().add_subplot())
    assert [text.get_text() for text in ax.texts[::2]] == ["0", "-75", "125", "-75"]
    assert ax.get_yticklabels()[-1].get_text() == "default"
