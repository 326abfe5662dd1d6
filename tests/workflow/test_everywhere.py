import pytest

import annotator_widget as aw
from annotator_widget.workflow.occurrences import Pattern
from tests.people import Person, add_brat, entity_labels, relation_labels, suggestions
from tests.support import read_files

TEXT = "Aspirin helps. Take aspirin. Low-dose aspirin works. An aspirin allergy."
STANDOFF = "T1\tDrug 0 7\tAspirin\nT2\tFood 20 27\taspirin\nT3\tSign 56 71\taspirin allergy\n"


def statuses(project):
    return list(project.sentences().status)


def test_a_term_is_previewed_applied_and_undone_as_one(study, tmp_path):
    add_brat(study, TEXT, STANDOFF)
    study.add({"b": "No aspirins. More aspirin, and aspirin. Less aspirin."})
    found = study.everywhere("aspirin", "Drug")
    assert list(found.table.before) == [
        "Take ",
        "Low-dose ",
        "More ",
        "More aspirin, and ",
        "Less ",
    ]
    assert (found.table.replaces[0], len(study.entities())) == ("Food", 3)
    assert "4 times in 3 sentences" in found.apply(skip=[4]).summary
    assert entity_labels(study).count(("aspirin", "Drug")) == 4
    assert statuses(study) == ["done"] * 4 + ["open", "draft", "open"]
    assert len(study.everywhere("aspirin", "Drug")) == 1
    study.undo()
    assert statuses(study) == ["done"] * 4 + ["open"] * 3
    study.export(tmp_path / "out")
    assert read_files(tmp_path / "out")["a.ann"].decode() == STANDOFF


def test_a_pair_gets_its_entities_and_its_relation(study):
    study.add({"a": "Aspirin eases pain. Pain? Aspirin! For pain, aspirin. Rest."})
    person = Person(study)
    person.save("eases", {"Aspirin": "Drug", "pain": "Sign"}, [("Aspirin", "treats", "pain")])
    pattern = Pattern("Aspirin", "Drug", relation="treats", target_text="pain", target_label="Sign")
    (found,) = person.sitting.everywhere(pattern).occurrences
    step = person.sitting.apply_everywhere(pattern, [found.key])
    assert relation_labels(study) == [("Aspirin", "treats", "pain"), ("aspirin", "treats", "pain")]
    # What had been suggested there is not shown a second time.
    card = person.card("For pain")
    assert (len(card.shown), suggestions(card), card.status) == (3, {}, "draft")
    assert person.screen.undoable == step.summary
    person.sitting.undo(step.id)
    assert (len(study.entities()), person.screen.undoable) == (2, None)


def test_undoing_spares_what_the_user_has_made_their_own(project):
    project.add({"a": "One pill. Two pill."})
    project.everywhere("pill", "Drug").apply()
    Person(project).save("One", {"pill": "Form"})
    project.undo()
    assert (entity_labels(project), statuses(project)) == ([("pill", "Form")], ["done", "open"])


def test_the_schema_and_colleagues_are_respected(project):
    project.schema = aw.Schema(relations={"treats": ("Drug", "Sign")})
    project.add({"a": "One pill. Two pill."})
    with pytest.raises(aw.AnnotatorError, match="allows no treats from Sign to Drug"):
        project.everywhere("pain", "Sign", relation="treats", to=("pill", "Drug"))
    found = project.everywhere("pill", "Drug")
    Person(project, "bob", "One pill.")
    assert "1 time in 1 sentence" in found.apply().summary


@pytest.mark.parametrize(("term", "text"), [("100%", "Not 100 but 100%."), ("Ägä", "Öljy ägä.")])
def test_terms_are_matched_as_they_are_written(study, term, text):
    study.add([text, "Nothing of 100 or ägäh."])
    assert list(study.everywhere(term, "X").table["match"]) == [term.lower()]
