import numpy as np
import pytest

import annotator_widget as aw
from annotator_widget.evaluation.progress.estimate import Curve, f1_interval
from tests.people import Person, suggestions
from tests.support import User, WordListEngine, mark, remove
from tests.views.helpers import Memoriser, add_marked, consistent, editor_texts, send

ASPIRIN = WordListEngine({"aspirin": ("Drug", 0.9)})


def test_a_tenth_of_the_queue_is_checks_that_get_no_help(open_project):
    project = open_project(engine=ASPIRIN)
    add_marked(project, consistent(1))
    project.add([f"Ward {n} gave aspirin to patient{n}." for n in range(120)])
    person = Person(project)
    person.wait_for_models()
    cards = person.screen.cards
    assert [card.item.reason.strategy == "check" for card in cards] == [False] * 9 + [True]
    assert [bool(suggestions(card)) for card in cards] == [True] * 9 + [False]
    start = cards[-1].sentence.text.index("aspirin")
    assert person.sitting.entity_labels(cards[-1].sentence.id, [(start, start + 7)]) == {}
    for _ in cards:
        person.save()
    assert "1 of the 10 checks" in str(project.progress())

    project.check_share = 0
    for _ in cards:
        person.save()
    assert all(card.item.reason.strategy != "check" for card in person.screen.cards)
    with pytest.raises(aw.AnnotatorError, match="from 0 to 1"):
        project.check_share = 10


def test_checks_are_scored_by_a_model_that_never_saw_them(open_project):
    project = open_project(engine=Memoriser(), check_share=0.5, batch_size=20)
    project.add([f"Give aspirin with rare{n} now." for n in range(100)])
    person = Person(project)
    for _ in range(40):
        person.save(labels={"aspirin": "Drug", person.card().sentence.text.split()[3]: "Rare"})
    view = project.progress()
    # Half of the entities occur once, so only a leak could find them.
    assert view.f1.value == pytest.approx(2 / 3)
    labels = view.labels.set_index("label")
    assert labels.loc["Drug", ["annotations", "in_checks", "f1"]].tolist() == [40, 20, 1]
    assert labels.loc["Rare", "f1"] == 0
    assert view.curve.sentences.tolist() == [13, 20]
    assert (view.forecast(), view.flattened) == (None, False)
    (confusion,) = view.confusions.itertuples()
    assert (confusion.annotated, confusion.predicted, confusion.count) == ("Rare", "(nothing)", 20)
    send(view, "annotate", sentences=confusion.sentences)
    assert len(editor_texts(view)) == 20


def test_imported_sentences_give_a_curve_that_flattens(open_project):
    project = open_project(engine=Memoriser())
    add_marked(project, consistent(200))
    view = project.progress()
    assert view.curve.entity_f1.iloc[-1] == 1
    assert view.flattened
    assert "40 held out from imported" in str(view)


def test_suggestions_and_time_count_first_saves_only(open_project):
    project = open_project(engine=ASPIRIN, strategy="in-order", copying=False)
    project.add(["Take aspirin.", "No aspirin.", "Rest and sleep."])
    user = User(project)
    user.wait_for_models()
    kept, rejected, plain = user.items
    remove(rejected, rejected["entities"][0]["id"])
    mark(plain, "Rest", "Care"), mark(plain, "sleep", "Care")
    for item, seconds in ((kept, 1), (rejected, 2), (plain, 10)):
        user.edit("save", item, seconds)
    user.edit("save", user.item("Rest"), 99)
    view = project.progress()
    assert view.suggestions.values.tolist() == [["entities", 2, 1, 0, 1, 0.5]]
    assert view.time.set_index("suggestions").seconds_per_annotation.to_dict() == {
        True: 3,
        False: 5,
    }
    assert view.f1 is None
    assert "Too little data" in str(view)


def drawn_checks(random, count, f1):
    """Sentences differ in size and in how hard they are."""
    sizes = random.integers(1, 9, count)
    return np.column_stack([random.binomial(sizes, random.beta(3 * f1, 3 - 3 * f1, count)), sizes])


@pytest.mark.parametrize(("count", "f1"), [(10, 0.5), (10, 0.9), (80, 0.7)])
def test_the_interval_holds_the_truth_nine_times_in_ten(count, f1):
    random = np.random.default_rng(0)
    found = [f1_interval(2.0 * drawn_checks(random, count, f1)) for _ in range(500)]
    assert 0.87 <= np.mean([one.low <= f1 <= one.high for one in found]) <= 0.99


def test_a_rising_curve_promises_a_gain_and_an_empty_one_has_not_flattened():
    sizes = [20, 40, 80, 160]

    def curve(scores):
        return Curve(sizes, [np.tile([100 * f1, 100], (50, 1)) for f1 in scores])

    rising = curve([0.3, 0.4, 0.5, 0.6])
    assert 0.04 < rising.gain(160, 100).value < 0.1 * np.log2(260 / 160)
    assert not rising.has_flattened(160)
    assert curve([0.6] * 4).has_flattened(160)
    assert not curve([0.0] * 4).has_flattened(160)
