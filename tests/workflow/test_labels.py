import pytest

import annotator_widget as aw
from tests.people import Person, add_brat, entity_labels, relation_labels, suggestions
from tests.support import WordListEngine, read_files

TEXT = "Aspirin eases pain. Codeine helps."
STANDOFF = (
    "T1\tDrug 0 7\tAspirin\nT2\tSign 14 18\tpain\nT3\tOpioid 20 27\tCodeine\n"
    "R1\teases Arg1:T1 Arg2:T2\nR2\teases Arg1:T3 Arg2:T2\nA1\tNegated T2\n"
    "N1\tReference T1 Wiki:1\tAspirin\n"
)


def exported(project, tmp_path):
    project.export(tmp_path / "out")
    return read_files(tmp_path / "out")["a.ann"].decode()


def names(project):
    return [label.name for label in project.schema.entities]


def test_a_label_gets_a_colour_and_a_description(project):
    project.labels.add("Drug", description="A medicine.")
    project.labels.add("treats", "relation", between=("Drug", "Sign"), color="#102030")
    project.labels.recolor("Drug", "teal")
    project.labels.add("Drug")
    drug, (treats,) = project.schema.entities[0], project.schema.relations
    assert (drug.color, drug.description, treats.color) == ("#008080", "A medicine.", "#102030")
    assert (treats.allows("Drug", "Sign"), treats.allows("Sign", "Drug")) == (True, False)


@pytest.mark.parametrize(
    ("call", "told"),
    [
        (lambda labels: labels.recolor("Drug", "red; x"), "no colour"),
        (lambda labels: labels.rename("Drag", "X"), "Did you mean 'Drug'"),
        (lambda labels: labels.rename("Drug", "Sign"), "Merge 'Drug' into it"),
        (lambda labels: labels.rename("Drug", " "), "one line of text"),
        (lambda labels: labels.rename("Drug", None), "one line of text"),
        (lambda labels: labels.merge("Drug", "eases"), "Unknown entity label"),
        (lambda labels: labels.delete("Sign"), "1 entity and 2 relations in 1 sentence"),
        (lambda labels: labels.delete("Drug"), "1 entity, 1 relation and 1 imported line"),
    ],
)
def test_a_refused_change_says_why_and_changes_nothing(project, call, told):
    add_brat(project, TEXT, STANDOFF)
    before = project.schema, entity_labels(project)
    with pytest.raises(aw.AnnotatorError, match=told):
        call(project.labels)
    assert (project.schema, entity_labels(project)) == before


def test_renaming_reaches_the_schema_the_annotations_and_the_export(study, tmp_path):
    study.schema = aw.Schema(["Drug"], {"eases": (["Drug", "Opioid"], "Sign")})
    add_brat(study, TEXT, STANDOFF)
    study.labels.rename("Drug", "Medicine")
    study.labels.rename("eases", "treats")
    assert names(study)[0] == "Medicine"
    assert study.schema.relation("treats").pairs == (("Medicine", "Sign"), ("Opioid", "Sign"))
    renamed = STANDOFF.replace("Drug", "Medicine").replace("eases", "treats")
    assert exported(study, tmp_path) == renamed
    study.labels.rename("Negated", "Absent")
    assert list(study.entities().attributes) == [{}, {"Absent": True}, {}]
    for _ in range(3):
        study.undo()
    assert exported(study, tmp_path) == STANDOFF


@pytest.mark.parametrize("label", ["Sign", "eases", "Negated"])
def test_deleting_is_undone_byte_for_byte(study, tmp_path, label):
    add_brat(study, TEXT, STANDOFF)
    schema = study.schema
    study.labels.delete(label, confirm=True)
    assert f"\t{label}" not in exported(study, tmp_path)
    assert label not in repr(study.labels)
    study.undo()
    assert (study.schema, exported(study, tmp_path)) == (schema, STANDOFF)
    with pytest.raises(aw.AnnotatorError, match="nothing to undo"):
        study.undo()


def test_undoing_keeps_what_was_edited_since(study):
    add_brat(study, TEXT, STANDOFF, annotator="first")
    study.labels.delete("Sign", confirm=True)
    person = Person(study, picks="Aspirin eases pain.")
    card = person.card()
    verb = aw.Entity("n1", "Verb", ((8, 13),), origin="drawn")
    person.send("save", card, aw.Annotations((*card.shown.entities, verb)))
    study.undo()
    assert [text for text, _ in entity_labels(study)] == ["Aspirin", "Codeine", "eases", "pain"]
    assert (len(study.relations()), names(study)) == (2, ["Drug", "Sign", "Opioid", "Verb"])


def test_merging_keeps_one_of_two_that_become_the_same(study):
    add_brat(study, TEXT, STANDOFF + "T4\tDrug 20 27\tCodeine\n")
    before = entity_labels(study), relation_labels(study)
    study.labels.merge("Opioid", "Drug")
    assert entity_labels(study) == [("Aspirin", "Drug"), ("Codeine", "Drug"), ("pain", "Sign")]
    assert (relation_labels(study), names(study)) == (before[1], ["Drug", "Sign"])
    study.undo()
    assert (entity_labels(study), relation_labels(study)) == before


def test_suggestions_follow_a_change_before_the_model_does(open_project):
    words = {"Aspirin": ("Drug", 0.9), "pain": ("Sign", 0.9)}
    project = open_project(engine=WordListEngine(words), schema=aw.Schema(["Drug", "Sign"]))
    project.add(["Aspirin eases pain."])
    person = Person(project)
    person.wait_for_models()
    epoch = person.screen.epoch
    project.labels.rename("Drug", "Medicine")
    project.labels.delete("Sign")
    assert suggestions(person.card()) == {"Aspirin": "Medicine"}
    assert person.screen.epoch > epoch
    person.save()
    assert names(project) == ["Medicine"]


def test_a_window_with_the_old_label_does_not_bring_it_back(project):
    add_brat(project, TEXT, STANDOFF)
    person = Person(project, picks="Codeine helps.")
    stale = person.card()
    project.labels.rename("Opioid", "Opiate")
    assert person.send("save", stale).clashed
    assert "Opioid" not in names(project)


def test_done_sentences_that_need_a_late_label_are_offered(study):
    early = ["Take 5 mg daily.", "Rest well.", "Then 20 mg more.", "Give 5 mg now."]
    study.add(early, status="done")
    study.add(["She had 5 mg today."])
    person = Person(study)
    person.save("She had", {"5 mg": "Dose"})
    person.wait_for_models()
    assert person.screen.late == {"Dose": 3}
    person = Person(study, needs="Dose")
    assert person.texts == ["Take 5 mg daily.", "Give 5 mg now.", "Then 20 mg more."]
    assert (suggestions(person.card()), study.status()["done"]) == ({"5 mg": "Dose"}, 5)
    person.save(), person.save("Give", {}), person.save("Then", {"20 mg": "Dose"})
    assert entity_labels(study) == [("20 mg", "Dose"), ("5 mg", "Dose"), ("5 mg", "Dose")]
    with pytest.raises(aw.AnnotatorError, match="No sentence matches: may need Dose"):
        Person(study, needs="Dose")


def test_a_late_relation_is_offered_between_the_same_terms(project):
    project.add(["Aspirin eases pain. For pain, aspirin."])
    person = Person(project)
    person.save("For", {"pain": "Sign", "aspirin": "Drug"})
    person.save("eases", {"Aspirin": "Drug", "pain": "Sign"}, [("Aspirin", "treats", "pain")])
    Person(project, needs="treats").save()
    assert relation_labels(project) == [
        ("Aspirin", "treats", "pain"),
        ("aspirin", "treats", "pain"),
    ]


def test_undoing_puts_nothing_into_a_document_that_took_a_removed_ones_place(project):
    add_brat(project, TEXT, STANDOFF)
    project.labels.delete("Sign", confirm=True)
    project.remove("a", force=True)
    add_brat(project, "Another text, and longer.", "T1\tWord 0 7\tAnother\n")
    project.undo()
    assert entity_labels(project) == [("Another", "Word")]
