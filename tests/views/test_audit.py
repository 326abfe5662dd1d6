import pytest

import annotator_widget as aw
from tests.people import Person, add_brat, entity_labels, relation_labels
from tests.support import WordListEngine
from tests.views.helpers import SLIPS, Memoriser, add_marked, consistent, editor_texts, send


@pytest.fixture
def project(open_project):
    project = open_project(engine=Memoriser())
    add_marked(project, [*consistent(72), *SLIPS.values()])
    return project


def test_each_slip_is_found_with_a_reason_and_mended_by_its_fix(project):
    audit = project.audit(annotator="ann")
    found = audit.frame.set_index("kind")
    assert sorted(found.index) == sorted(SLIPS)
    assert found.fix["entity label"] == "Change “heparin” from Sign to Drug"
    assert "Elsewhere “aspirin” is Drug in 13 of 13 cases." in found.reason["missed entity"]
    for key in found.finding:
        audit.accept(key)
    assert audit.frame.empty
    assert ("heparin", "Sign") not in entity_labels(project)
    assert entity_labels(project).count(("insulin", "Drug")) == 13
    assert relation_labels(project).count(("aspirin", "treats", "fever")) == 7
    assert len(relation_labels(project)) == 74
    assert project.status()["done"] == 77
    assert [reason["strategy"] for reason in project.history().reason] == ["audit"] * 5


def test_a_model_finds_what_no_other_sentence_shows(open_project):
    project = open_project(engine=WordListEngine({"morphine": ("Drug", 0.95)}))
    add_marked(project, [*consistent(24), "Then morphine was given."])
    (finding,) = project.audit().frame.itertuples()
    assert (finding.fix, "95% sure" in finding.reason) == ("Label “morphine” as Drug", True)


def test_dismissals_outlast_reopening_and_renaming(project, open_project):
    audit = project.audit()
    audit.dismiss(audit.frame.set_index("kind").finding["missed entity"])
    project.labels.rename("Drug", "Medicine")
    project.close()
    audit = open_project(engine=Memoriser()).audit()
    assert sorted(audit.frame.kind) == sorted(SLIPS.keys() - {"missed entity"})
    assert send(audit, "restore")["matching"] == 5


def test_decisions_can_be_undone_and_never_overwrite_a_later_edit(project):
    audit, before = project.audit(), entity_labels(project)
    found = audit.frame.set_index("kind")
    send(audit, "accept", key=found.finding["boundary"])
    send(audit, "dismiss", key=found.finding["direction"])
    assert send(audit, "undo")["case"]["kind"] == "direction"
    assert send(audit, "undo")["case"]["kind"] == "boundary"
    assert entity_labels(project) == before

    send(audit, "annotate", sentences=[int(found.sentence["missed entity"])])
    assert editor_texts(audit) == [SLIPS["missed entity"]]
    Person(project, picks=SLIPS["missed entity"]).save(labels={"aspirin": "Drug", "noon": "Time"})
    with pytest.raises(aw.AnnotatorError, match=r"has changed|No open finding"):
        audit.accept(found.finding["missed entity"])
    assert ("noon", "Time") in entity_labels(project)


def test_two_fixes_in_one_sentence_are_both_undone(project):
    add_marked(project, ["Both [codeine|Sign] and [digoxin|Sign] were given."], "more")
    audit, before = project.audit(), entity_labels(project)
    for key in audit.frame.query("text.str.startswith('Both')").finding:
        audit.accept(key)
    send(audit, "undo")
    send(audit, "undo")
    assert entity_labels(project) == before


def test_a_deletion_says_which_imported_lines_go_with_it(project):
    event = "E1\tSign:T1 Theme:T2"
    add_brat(
        project, "At the dose aspirin.", f"T1\tSign 3 6\tthe\nT2\tDrug 12 19\taspirin\n{event}\n"
    )
    audit = project.audit()
    audit.wait()
    assert send(audit, "filter", kind="extra entity")["case"]["lost"] == [event]
