import time

import pytest

import annotator_widget as aw
from annotator_widget.store.holds import HOLD_SECONDS
from annotator_widget.workflow.reviewing import Review
from tests.people import Person, add_brat, entity_labels, relation_labels, suggestions
from tests.support import WordListEngine, read_files

TEXT = "Aspirin eases high fever and pain."
ANN = (
    {"Aspirin": "Drug", "high fever": "Sign", "pain": "Sign"},
    [("Aspirin", "treats", "high fever")],
)
BOB = {"Aspirin": "Drug", "fever": "Sign", "eases": "Verb"}, [("Aspirin", "treats", "fever")]


def read_twice(project, first=ANN, second=BOB):
    project.overlap = 1
    project.add({"a": TEXT})
    ann = Person(project, "ann")
    ann.save("", *first)
    bob = Person(project, "bob")
    bob.save("", *second)
    return ann, bob


def scores(project):
    rows = project.agreement().itertuples()
    return {(r.kind, r.label): (round(r.f1, 2), round(r.f1_tolerant, 2)) for r in rows}


def test_people_get_different_sentences_until_one_leaves(study, monkeypatch):
    study.batch_size = 2
    study.add({"a": "One. Two. Three. Four."})
    ann, bob = Person(study, "ann"), Person(study, "bob")
    assert (ann.texts, bob.texts) == (["One.", "Two."], ["Three.", "Four."])
    ann.save("One", {"One": "Number"}, action="draft")
    stale = ann.card("Two")
    bob.save(), bob.save()
    assert bob.texts == []
    now = time.time
    monkeypatch.setattr(time, "time", lambda: now() + HOLD_SECONDS + 1)
    bob.sitting.refresh()
    assert (bob.texts, len(bob.card().sentence.annotations)) == (["One.", "Two."], 1)
    bob.save("One"), bob.save("Two", {"Two": "Count"})
    assert ann.send("save", stale, aw.Annotations()).clashed
    ann.sitting.refresh()
    assert (ann.texts, entity_labels(study)) == ([], [("One", "Number"), ("Two", "Count")])


def test_someone_who_gives_a_name_gets_suggestions_and_their_own_undo(open_project):
    project = open_project(engine=WordListEngine({"pain": ("Sign", 0.9)}))
    project.add([TEXT])
    ann = Person(project, "ann")
    ann.wait_for_models()
    assert suggestions(ann.card()) == {"pain": "Sign"}
    step = project.everywhere("aspirin", "Drug").apply()
    assert (ann.screen.undoable, list(project.entities().author)) == (step.summary, ["ann"])


def test_a_share_is_read_twice_and_no_more(open_project):
    project = open_project(overlap=0.25, batch_size=50, suggestions="off")
    project.add([f"Sentence {number}." for number in range(80)])
    counts = []
    for name in ("ann", "bob", "cy"):
        person, count = Person(project, name), 0
        while cards := [card for card in person.screen.cards if not card.item.finished]:
            count += len([person.send("save", card) for card in cards])
        counts.append(count)
    assert (counts[0], counts[2], project.status()["disputed"]) == (80, 0, 0)
    assert 10 <= counts[1] <= 30


def test_a_second_reading_shows_nothing_of_the_first(study):
    study.overlap = 1
    study.add({"a": f"{TEXT} More pain."})
    study.batch_size = 1
    id_ = Person(study, "ann").save("", *ANN)
    bob = Person(study, "bob")
    bob.wait_for_models()
    card = bob.card()
    assert (card.sentence.id, card.status, len(card.shown), suggestions(card)) == (
        id_,
        "open",
        0,
        {},
    )
    assert (bob.sitting.history(id_), bob.sitting.entity_labels(id_, [(0, 7)])) == ([], {})
    bob.save("", {"pain": "Ache"}, action="draft")
    assert (len(study.entities()), study.status()["done"], study.agreement().empty) == (3, 1, True)


def test_agreement_is_exact_and_tolerant_for_each_label(study):
    read_twice(study)
    assert scores(study) == {
        ("entities", "(all)"): (0.33, 0.67),
        ("entities", "Drug"): (1, 1),
        ("entities", "Sign"): (0, 0.67),
        ("entities", "Verb"): (0, 0),
        ("relations", "(all)"): (0, 1),
        ("relations", "treats"): (0, 1),
    }
    assert list(study.agreement().iloc[0][:7]) == ["ann", "bob", "entities", "(all)", 1, 3, 3]


def test_a_correction_is_no_second_reading(project):
    project.add({"a": TEXT})
    Person(project, "ann").save("", *ANN)
    Person(project, "bob", TEXT).save("", *BOB)
    assert (project.agreement().empty, project.status()["disputed"]) == (True, 0)
    assert ("eases", "Verb") in entity_labels(project)


def test_an_open_disagreement_is_neither_exported_nor_learned(study, tmp_path):
    ann, bob = read_twice(study)
    assert "review()" in study.export(tmp_path / "out").summary
    assert read_files(tmp_path / "out") == {}
    with pytest.raises(aw.AnnotatorError, match="nothing to learn from"):
        study.train()
    # Each still sees their own version, and reopening it settles nothing.
    assert [len(person.card(TEXT).shown.entities[1].text_in(TEXT)) for person in (ann, bob)] == [
        10,
        5,
    ]
    bob.save(TEXT, {}, action="draft")
    assert study.status()["disputed"] == 1
    bob.save(TEXT, *ANN)
    assert study.status()["disputed"] == 0


def test_review_settles_point_by_point(study, tmp_path):
    read_twice(study)
    before, review = scores(study), Review(study._workspace, "ann")
    # The verb, the bounds of the fever, and the pain. The relation is not in dispute.
    assert (review.left, len(review.dispute.comparison.points)) == (1, 3)
    review.choose(["ann"])
    with pytest.raises(aw.AnnotatorError, match="Decide this point first"):
        review.save()
    review.choose(["bob"]), review.choose(["ann"]), review.save()
    assert entity_labels(study) == [("Aspirin", "Drug"), ("fever", "Sign"), ("pain", "Sign")]
    assert relation_labels(study) == [("Aspirin", "treats", "fever")]
    assert (review.dispute, scores(study)) == (None, before)
    review.back(), review.choose_all(["bob"]), review.save()
    study.export(tmp_path / "out")
    assert b"Verb 8 13" in read_files(tmp_path / "out")["a.ann"]


def test_review_does_not_settle_what_has_changed_meanwhile(project):
    _, bob = read_twice(project)
    review = Review(project._workspace)
    review.choose_all(["bob"])
    bob.save(TEXT, {"pain": "Sign"})
    with pytest.raises(aw.AnnotatorError, match="changed or settled"):
        review.save()
    assert (project.status()["disputed"], review.dispute.choices) == (1, {})


def test_later_changes_leave_agreed_readings_alone(project):
    read_twice(project, ANN, ANN)
    project.everywhere("eases", "Verb").apply()
    Person(project, "cy", TEXT).save("", {"eases": "Verb"})
    assert (entity_labels(project), project.status()["disputed"]) == ([("eases", "Verb")], 0)
    assert set(scores(project).values()) == {(1, 1)}


def test_merging_two_labels_can_end_a_disagreement(project):
    read_twice(project, ({"pain": "Sign"}, []), ({"pain": "Symptom"}, []))
    project.labels.merge("Symptom", "Sign")
    assert project.status()["disputed"] == 0
    project.undo()
    assert project.status()["disputed"] == 1


def test_two_can_read_the_same_sentences_blind_at_once(study):
    study.add({"a": TEXT})
    ann, bob = (Person(study, name, document="a", blind=True) for name in ("ann", "bob"))
    cards = ann.card(), bob.card()
    ann.save("", *ANN, action="draft"), bob.save("", *BOB), ann.save("", *ANN)
    assert [len(card.shown) for card in cards] == [0, 0]
    assert (study.status()["disputed"], scores(study)["entities", "Drug"]) == (1, (1, 1))


def test_imported_versions_are_compared_and_settled(study, tmp_path):
    text, note = "Aspirin helps. Take vit. C. Rest.", "N1\tReference T1 Wiki:1\tAspirin\n"
    add_brat(study, text, f"T1\tDrug 0 7\tAspirin\n{note}", annotator="ann")
    second = "T1\tDrug 20 32\tvit. C. Rest\nT2\tDrug 0 7\tAspirin\n"
    for _ in range(2):
        add_brat(study, text, second, annotator="bob")
        assert (scores(study)["entities", "Drug"], study.status()["disputed"]) == ((0.67, 0.67), 1)
    review = Review(study._workspace)
    review.choose_all(["bob"]), review.save()
    study.export(tmp_path / "out")
    expected = f"T1\tDrug 0 7\tAspirin\n{note}T2\tDrug 20 32\tvit. C. Rest\n"
    assert read_files(tmp_path / "out")["a.ann"].decode() == expected


@pytest.mark.parametrize("name", ["", " ", "a\nb", "(settled)", 3])
def test_a_name_must_be_one(project, name):
    with pytest.raises(aw.AnnotatorError, match="name"):
        Person(project, name)
