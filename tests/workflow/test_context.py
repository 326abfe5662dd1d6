"""Notes, history, boundaries, and what reaches into a sentence from outside."""

import random
from dataclasses import replace

import pytest

import annotator_widget as aw
from annotator_widget.workflow.outside import Argument
from annotator_widget.workflow.routes import Picks
from tests.people import Person, add_brat, entity_labels, relation_labels
from tests.support import read_files

TEXT = "😀 Aspirin helps.\n\nIt eases pain. Rest."
STANDOFF = "T1\tDrug 2 9\tAspirin\nT2\tSign 27 31\tpain\nR1\ttreats Arg1:T1 Arg2:T2\n"


def exported(project, tmp_path):
    project.export(tmp_path / "out", whole_documents=True)
    return read_files(tmp_path / "out")["a.ann"].decode()


def test_notes_come_in_and_go_out_and_change_no_credit(study, tmp_path):
    add_brat(study, TEXT, STANDOFF + "#1\tAnnotatorNotes T1\tA brand?\n")
    person = Person(study, label="Drug")
    card = person.card()
    (entity,) = card.shown.entities
    assert entity.note == "A brand?"
    person.send("save", card, aw.Annotations((replace(entity, note="Generic."),)))
    assert exported(study, tmp_path) == STANDOFF + "#1\tAnnotatorNotes T1\tGeneric.\n"
    assert list(study.entities().iloc[0][["origin", "note"]]) == ["imported", "Generic."]


def test_a_note_or_flag_on_a_sentence_leaves_its_status(study):
    study.add(["Rest well."])
    person = Person(study)
    id_ = person.card().sentence.id
    person.sitting.remark(id_, note="Ask about this.")
    person.sitting.remark(id_, flagged=True)
    row = study.sentences().iloc[0]
    assert (row.status, row.flagged, row.note) == ("open", True, "Ask about this.")
    assert (person.card().flagged, person.card().note) == (True, "Ask about this.")


def test_a_sentence_has_its_history(study):
    add_brat(study, TEXT, STANDOFF, annotator="first")
    person = Person(study, "ann", "It eases pain.")
    id_ = person.save("eases", {"eases pain": "Effect"})
    study.labels.rename("Effect", "Result")
    versions = person.sitting.history(id_)
    assert [(v.action, v.annotations.entities[0].label) for v in versions] == [
        ("import", "Sign"),
        ("save", "Effect"),
        ("rename", "Result"),
    ]
    assert [v.annotator for v in versions[:2]] == ["first", "ann"]
    assert versions[1].at.utcoffset().total_seconds() == 0


def test_links_that_leave_and_events_are_shown(study):
    events = "T3\tEase 21 26\teases\nT4\tHelp 10 15\thelps\nE1\tEase:T3 Theme:T2 Cause:T1\n"
    add_brat(study, TEXT, STANDOFF + events + "E2\tHelp:T4 Agent:T1\n")
    person = Person(study, picks="It eases pain.")
    card = person.card()
    (link,), (event,) = card.outside, card.events
    assert (link.entity, link.outgoing, link.other_text) == ("T2", False, "Aspirin")
    assert (link.label, link.other_is_before, event.trigger) == ("treats", True, "T3")
    assert event.arguments == (Argument("Theme", "T2", "pain"), Argument("Cause", None, "Aspirin"))
    Person(study, label="Drug").save("Aspirin", {})
    assert person.card().outside == ()


def test_joining_brings_a_relation_inside_and_splitting_keeps_it(study, tmp_path):
    add_brat(study, TEXT, STANDOFF, annotator="first")
    person = Person(study, picks="It eases pain.")
    id_ = person.sitting.join(person.card().sentence.id, "before")
    card = person.card()
    assert (card.sentence.text, person.screen.position) == (TEXT[:-6], id_)
    assert (len(card.shown.relations), card.outside, card.sentence.status) == (1, (), "done")
    person.sitting.split(id_, TEXT.index("It") - 1)
    assert person.texts == ["😀 Aspirin helps.", "It eases pain."]
    assert (study.status()["done"], exported(study, tmp_path)) == (3, STANDOFF)


def test_a_relation_deleted_while_joined_stays_deleted(project):
    add_brat(project, TEXT, STANDOFF, annotator="first")
    person = Person(project, label="Drug")
    id_ = person.sitting.join(person.card().sentence.id, "after")
    person.send("save", person.card(), aw.Annotations(person.card().shown.entities))
    person.sitting.split(id_, TEXT.index("It"))
    assert (len(entity_labels(project)), relation_labels(project)) == (2, [])


def test_joining_unread_text_to_a_done_sentence_makes_a_draft(study):
    study.add({"a": "Dr. Nobody left. Later. Much later."}, split="sentences")
    person = Person(study)
    id_ = person.save("Later", {"Later": "Time"})
    person.sitting.remark(person.card("Much").sentence.id, note="Odd", flagged=True)
    person.sitting.join(id_, "after")
    row = study.sentences().iloc[-1]
    assert (row.text, row.status, row.note) == ("Later. Much later.", "draft", "Odd")
    assert (entity_labels(study), person.texts[-1]) == ([("Later", "Time")], row.text)


def test_a_boundary_that_cannot_move_says_why(project):
    add_brat(project, TEXT, STANDOFF)
    sitting, (first, second, third) = Person(project).sitting, project.sentences().sentence
    Person(project, "bob", third)
    for change, told in [
        (lambda: sitting.split(first, 5), "cut the Drug 'Aspirin'"),
        (lambda: sitting.split(first, -3), "each part needs some text"),
        (lambda: sitting.split(first, 99), "each part needs some text"),
        (lambda: sitting.join(first, "before"), "no sentence before"),
        (lambda: sitting.join(second, "after"), "while bob has it in hand"),
    ]:
        with pytest.raises(aw.AnnotatorError, match=told):
            change()
    assert project.status()["sentences"] == 3


def test_no_run_of_joins_splits_and_saves_loses_an_annotation(project, sample_corpus):
    project.batch_size = 1
    project.add(sample_corpus / "gout-leaflet.txt", annotator="first")
    text = (sample_corpus / "gout-leaflet.txt").read_text(encoding="utf-8")
    before, chance, changes = (
        (entity_labels(project), relation_labels(project)),
        random.Random(0),
        0,
    )
    person = Person(project, "ann")
    for _ in range(40):
        row = project.sentences().sample(random_state=chance.randrange(999)).iloc[0]
        person.sitting.follow(Picks.of(row.sentence))
        try:
            if chance.random() < 0.4:
                person.sitting.join(int(row.sentence), chance.choice(["before", "after"]))
            else:
                person.sitting.split(int(row.sentence), chance.randrange(len(row.text)))
            changes += 1
        except aw.AnnotatorError:
            pass
        while person.screen.route:
            person.save(action=chance.choice(["save", "skip"]))
        assert (entity_labels(project), relation_labels(project)) == before
    table = project.sentences()
    assert changes > 20
    assert list(table.text) == [text[a:b] for a, b in zip(table.start, table.end, strict=True)]
    assert "".join("".join(table.text).split()) == "".join(text.split())
