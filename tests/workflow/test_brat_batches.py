import pytest

import annotator_widget as aw
from tests.support import User, WordListEngine, mark, read_files, write_files

TEXTS = {"a": "Aspirin eases pain. Rest well.", "b": "Tea and Aspirin. Last one."}


@pytest.fixture
def project(open_project, tmp_path):
    engine = WordListEngine({"Aspirin": ("Side effect", 0.99)})
    project = open_project(engine=engine, strategy="in-order", batch_size=3)
    project.add({"first": "Tea is fine."})
    user = User(project)
    item = user.item()
    mark(item, "fine", "Side effect")
    user.save(item)
    project.close()
    project.add(TEXTS)
    project.export_batch(tmp_path / "out")
    return project


def correct(tmp_path, lines, name="batch-001.ann"):
    with (tmp_path / "out" / name).open("a") as file:
        file.write(lines)
    return tmp_path / "out"


def statuses(project):
    return list(project.sentences().status)[1:]


def test_a_batch_is_a_line_a_sentence_with_its_suggestions(project, tmp_path):
    assert read_files(tmp_path / "out") == {
        "batch-001.txt": b"Aspirin eases pain.\nRest well.\nTea and Aspirin.\n",
        "batch-001.ann": b"T1\tSide_effect 0 7\tAspirin\nT2\tSide_effect 39 46\tAspirin\n",
    }
    assert "still the batch in hand" in project.export_batch(tmp_path / "out").summary


def test_corrected_sentences_are_done_and_the_others_drafts(project, tmp_path):
    report = project.add(correct(tmp_path, "T3\tSign 14 18\tpain\nR1\teases Arg1:T1 Arg2:T3\n"))
    assert "1 done, 2 draft" in report.summary
    assert (statuses(project), project.status()["documents"]) == (
        ["done", "draft", "draft", "open"],
        3,
    )
    entities = project.entities().query("document != 'first'")
    assert entities[["text", "label", "origin"]].values.tolist() == [
        ["Aspirin", "Side effect", "accepted"],
        ["pain", "Sign", "drawn"],
    ]
    assert list(project.relations().target_text) == ["pain"]


def test_the_user_can_say_that_the_unchanged_ones_are_done(project, tmp_path):
    project.add(tmp_path / "out")
    project.add(tmp_path / "out", status="done")
    assert statuses(project) == ["done", "done", "done", "open"]
    assert project.entities().iloc[-1][["document", "start"]].tolist() == ["b", 8]
    assert "Nothing is new" in project.add(tmp_path / "out").summary
    project.export_batch(tmp_path / "out")
    assert read_files(tmp_path / "out")["batch-002.txt"] == b"Last one.\n"


def test_the_history_has_what_became_of_each_suggestion(project, tmp_path):
    write_files(tmp_path / "out", {"batch-001.ann": "T2\tDrug 0 7\tAspirin\n"})
    project.add(tmp_path / "out")
    saves = project.history().query("action == 'save' and document != 'first'")
    assert [[s["outcome"] for s in own] for own in saves.suggestions] == [["edited"], ["rejected"]]


def test_a_sentence_that_goes_out_again_comes_back_from_the_later_batch(project, tmp_path):
    project.add(correct(tmp_path, "T3\tSign 14 18\tpain\n"))
    with (tmp_path / "out/annotation.conf").open("a") as file:
        file.write("# mine\n")
    assert "left as you edited it" in project.export_batch(tmp_path / "out").notes[0]
    report = project.add(correct(tmp_path, "T9\tAct 0 4\tRest\n", "batch-002.ann"), status="done")
    assert (statuses(project), report.notes) == (["done", "done", "done", "open"], ())
    assert "Rest" in list(project.entities().text)


def test_work_done_in_the_project_meanwhile_is_not_replaced(project, tmp_path):
    user = User(project)
    item = user.item("Rest")
    mark(item, "well", "Sign")
    user.save(item)
    report = project.add(correct(tmp_path, "T3\tAct 20 24\tRest\n"))
    assert "sentence 2: left out, as it has been edited" in report.notes[0]
    assert "Rest" not in list(project.entities().text)


def test_a_relation_between_two_lines_is_reported(project, tmp_path):
    report = project.add(correct(tmp_path, "R1\tsame Arg1:T1 Arg2:T2\n"))
    assert "left out 1 annotation, which reach across" in report.notes[0]


def test_a_changed_text_is_refused(project, tmp_path):
    with pytest.raises(aw.AnnotatorError, match="the text has been changed"):
        project.add(correct(tmp_path, "More.", "batch-001.txt"))
    assert statuses(project) == ["open"] * 4


def test_a_batch_without_its_manifest_is_not_taken_for_a_new_document(project, tmp_path):
    copied = write_files(tmp_path / "copied", read_files(tmp_path / "out"))
    with pytest.raises(aw.AnnotatorError, match=r"batch-001\.txt is a batch of this project"):
        project.add(copied)
    project.add(write_files(tmp_path / "other", {"batch-001.txt": "Rest well.\nA new one."}))
    assert project.status()["documents"] == 4
