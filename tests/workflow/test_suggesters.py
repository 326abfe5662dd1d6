import threading

import pandas as pd
import pytest

import annotator_widget as aw
from annotator_widget.workflow.examples import describe_source
from tests.people import Person, suggestions
from tests.support import WordListEngine, wait_until, write_files

TEXT = "Low-dose aspirin aids chest pain in AIDS."


def test_a_term_list_suggests_from_the_first_sentence_and_is_stored(study, open_project, address):
    study.add([TEXT])
    study.suggesters.add_terms({"Drug": ["ASPIRIN"], "Sign": ["pain", "Chest  pain", "AIDS"]})
    study.close()
    card = Person(open_project(database=address)).card()
    assert suggestions(card) == {"aspirin": "Drug", "chest pain": "Sign", "AIDS": "Sign"}
    assert describe_source(card.shown.entities[0].author) == "The term list"


@pytest.mark.parametrize(
    ("name", "content", "label"),
    [
        ("t.txt", "\ufeffaspirin\r\n\r\nibuprofen\r\n", "Drug"),
        ("t.txt", "aspirin\tDrug\n", None),
        ("t.csv", "\ufeffCode;Term;Label\r\n1;aspirin;Drug\r\n;;\r\n", None),
        ("t.csv", 'term\n"aspirin"\ncafé\n'.encode("cp1252"), "Drug"),
        ("", pd.DataFrame({"term": ["aspirin", None], "label": ["Drug", None]}), None),
        ("", {"aspirin": "Drug"}, None),
    ],
)
def test_term_lists_as_people_have_them(project, tmp_path, name, content, label):
    project.add([TEXT])
    terms = write_files(tmp_path, {name: content}) / name if name else content
    project.suggesters.add_terms(terms, label)
    assert suggestions(Person(project).card()) == {"aspirin": "Drug"}


def test_bad_sources_say_where_and_why(project, tmp_path):
    project.add([TEXT])
    write_files(tmp_path, {"t.txt": "a\tX\nb\n", "p.jsonl": "\n{oops\n", "t.csv": "a,b\n1,2\n"})
    own = project.suggesters
    for call, told in [
        (lambda: own.add_terms(tmp_path / "t.txt"), r"t\.txt, line 2: the term 'b' needs a label"),
        (lambda: own.add_terms(tmp_path / "t.csv"), "needs a column named term"),
        (lambda: own.add_patterns(tmp_path / "p.jsonl"), r"p\.jsonl, line 2 is not JSON"),
        (lambda: own.add_patterns([{"label": "X", "pattern": [{"POS": "NOUN"}]}]), "spaCy cannot"),
        (lambda: own.add_model(lambda text: [(0, 999, "X")]), "covers no text"),
        (lambda: own.add_model(lambda text: 3), "The model gave 3"),
        (lambda: own.remove("terms"), "Unknown source"),
    ]:
        with pytest.raises(aw.AnnotatorError, match=told):
            call()
    assert repr(own) == "No sources of your own yet."


def test_a_term_that_the_user_rejects_stops_being_suggested(study):
    study.add([f"Cold number {number}, and aspirin." for number in range(4)])
    study.suggesters.add_terms({"cold": "Sign", "aspirin": "Drug"}, name="mine")
    person = Person(study)
    for _ in range(2):
        person.save(labels={"aspirin": "Drug"})
    assert suggestions(person.card()) == {"aspirin": "Drug"}
    study.copying = False
    study.suggesters.remove("mine")
    person.sitting.refresh()
    assert suggestions(person.card()) == {}


def test_patterns_join_the_model_and_the_surer_stands(open_project):
    words = {"aspirin": ("Drug", 0.99), "pain": ("Verb", 0.7)}
    project = open_project(engine=WordListEngine(words))
    project.add([TEXT])
    project.suggesters.add_patterns(
        [
            {"label": "Sign", "pattern": [{"LOWER": "chest"}, {"IS_ALPHA": True}]},
            {"label": "Food", "pattern": "aspirin"},
        ]
    )
    person = Person(project)
    assert suggestions(person.card()) == {"aspirin": "Food", "chest pain": "Sign"}
    person.wait_for_models()
    assert suggestions(person.card()) == {"aspirin": "Drug", "chest pain": "Sign"}


def test_predictions_are_suggestions_and_not_labels(study, tmp_path):
    study.add({"a": "Rest. Aspirin eases pain.", "b": "Sleep. Codeine helps."})
    files = {
        "x.txt": "Rest. Aspirin eases pain.",
        "x.ann": "T1\tDrug 6 13\tAspirin\nT2\tSign 20 24\tpain\nR1\teases Arg1:T1 Arg2:T2\n",
        **{"y.txt": "Codeine helps.", "y.ann": "T1\tDrug 0 7\tCodeine\n"},
        **{"z.txt": "Another text.", "z.ann": "T1\tDrug 0 7\tAnother\n"},
    }
    report = study.suggesters.add_predictions(write_files(tmp_path / "predicted", files))
    assert report.notes == ("z: the project has no such text",)
    person = Person(study)
    assert suggestions(person.card("Codeine")) == {"Codeine": "Drug"}
    assert study.entities().empty
    person.save("Aspirin")
    assert list(study.relations().origin) == ["accepted"]
    assert {s["author"] for s in study.history().suggestions[0]} == {"predictions:predictions"}


def test_a_slow_model_serves_the_first_sentence_and_holds_up_no_save(project):
    project.add({"a": "One pill. Two pills. Boom."})
    gate = threading.Event()

    def model(text):
        assert text.startswith("One") or gate.wait(60)
        start = text.index(" p")
        return [{"entity_group": "Drug", "start": start, "end": len(text) - 1, "score": 0.9}]

    project.suggesters.add_model(model)
    person = Person(project)
    assert suggestions(person.card()) == {"pill": "Drug"}
    person.save()
    gate.set()
    wait_until(lambda: person.sitting.error)
    person.sitting.refresh()
    assert suggestions(person.card()) == {"pills": "Drug"}
    assert "Your model failed" in person.sitting.error
