import pandas as pd
import pytest

import annotator_widget as aw
from annotator_widget.workflow.routes import Search
from tests.people import Person, add_brat

TABLE = pd.DataFrame(
    {
        "id": ["a", "b", "c"],
        "text": [
            "Aspirin helps. Rest too. Sleep well.",
            "Боль прошла. 100% sure.",
            "Take ASPIRIN.",
        ],
        "year": [2020, 2021, 2021],
        "topics": [["pain"], ["pain", "sleep"], []],
    }
)


def test_searches(study):
    study.add(TABLE)
    add_brat(study, "Imported pain.", "T1\tSign 9 13\tpain\n", name="d")
    person = Person(study)
    person.save("Aspirin", {"Aspirin": "Drug"})
    person.save("ASPIRIN", {}, action="skip")
    person.sitting.remark(person.card("Rest").sentence.id, flagged=True)
    for search, expected in [
        ({"text": "aspirin"}, ["Aspirin helps.", "Take ASPIRIN."]),
        ({"text": "бОЛЬ"}, ["Боль прошла."]),
        ({"text": "0% s"}, ["100% sure."]),
        ({"text": "aspirin", "status": "unfinished"}, ["Take ASPIRIN."]),
        ({"label": ["Drug", "Sign"]}, ["Aspirin helps.", "Imported pain."]),
        ({"origin": "drawn"}, ["Aspirin helps."]),
        ({"status": "skipped"}, ["Take ASPIRIN."]),
        ({"flagged": True}, ["Rest too."]),
        ({"document": "a"}, ["Rest too.", "Sleep well."]),
        ({"document": "d"}, ["Imported pain."]),
        ({"partly_finished": True}, ["Rest too.", "Sleep well."]),
        ({"metadata": {"year": "2021", "topics": "pain"}}, ["Боль прошла.", "100% sure."]),
        ({"metadata": {"year": [1999, 2020]}, "status": "done"}, ["Aspirin helps."]),
    ]:
        person.sitting.follow(Search(**search))
        assert person.texts == expected, search
    for text in ("%%", "_s_", ".*", "[а-я]", "Б*", "\\", "' OR 1=1 --", "^a"):
        with pytest.raises(aw.AnnotatorError, match="No sentence matches"):
            person.sitting.follow(Search(text))
    assert person.texts == ["Aspirin helps."]


@pytest.mark.parametrize(
    ("arguments", "told"),
    [
        ({"status": "finished"}, "Unknown status"),
        ({"document": "z"}, "no document 'z'"),
        ({"label": "Drug"}, "Unknown label 'Drug'"),
        ({"text": ""}, "Search for a text"),
        ({"sentences": 1, "text": "a"}, "not both"),
        ({"sentences": []}, "list or table is empty"),
        ({"sentences": 10**30}, "no sentence"),
        ({"blind": True}, "set `overlap`"),
    ],
)
def test_a_wrong_request_says_why(project, arguments, told):
    project.add(TABLE)
    with pytest.raises(aw.AnnotatorError, match=told):
        project.annotate(**arguments)


def test_a_search_goes_batch_by_batch_and_resumes(study):
    study.batch_size = 2
    study.add({"a": "One. Two. Three. Four. Five."}, status="done")
    person = Person(study, status="done")
    person.save(), person.save(), person.save()
    person = Person(study, status="done")
    assert (person.card().sentence.text, person.screen.left) == ("Four.", 2)
    person.save(), person.save()
    assert (person.texts, person.screen.left, person.screen.route) == ([], 0, "done")
    assert Person(study, status="done").texts == ["One.", "Two."]


def test_a_search_and_the_queue_work_side_by_side(project):
    project.batch_size = 2
    project.add({"a": "One. Two. Three. Four.", "b": "Five. Six."})
    queue, search = Person(project), Person(project, text="o")
    assert (queue.texts, search.texts) == (["One.", "Two."], ["One.", "Two."])
    search.save("One")
    queue.sitting.refresh()
    assert queue.card().sentence.text == "Two."
    queue.save(), queue.save("Four")
    search.sitting.refresh()
    assert (queue.texts, search.texts) == (["Three.", "Four."], [])


def test_after_a_list_comes_the_queue_and_the_list_can_be_gone_back_to(project):
    project.add({"a": "One. Two. Three."})
    person = Person(project, picks=["Three."])
    person.save()
    assert (person.texts, person.screen.route) == (["One.", "Two."], None)
    person.save("Three", {"Three": "Number"})
    assert list(project.entities().status) == ["done"]


def test_a_long_list_comes_in_batches(project):
    project.add([f"Sentence {number}." for number in range(600)])
    person = Person(project, picks=project.sentences()[::-1])
    assert (person.texts[0], len(person.texts), person.screen.left) == ("Sentence 599.", 10, 600)
