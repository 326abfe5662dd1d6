import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import annotator_widget as aw
from tests.support import WordListEngine, read_files, wait_until, write_files

SENTENCE = "Metformin is used to treat type 2 diabetes."


@pytest.fixture(scope="module")
def trained(tmp_path_factory, sample_corpus):
    folder = tmp_path_factory.mktemp("trained")
    project = aw.Project(folder / "study")
    project.add(sample_corpus)
    return project.train(folder / "model"), folder / "model"


def test_a_saved_model_annotates_long_text_as_it_did_before_saving(trained):
    model, folder = trained
    text = f"🧪 {SENTENCE}\r\n" * 600
    found = aw.load_model(folder)(text)
    assert found == model(text)
    assert sum(e.text_in(text) == "Metformin" and e.label == "Drug" for e in found.entities) == 600
    assert len({one.id for one in found}) == len(found)


def test_no_stored_file_is_a_pickle(trained):
    files = [path for path in trained[1].parent.rglob("*") if path.is_file()]
    assert len(files) > 2
    assert not any(path.read_bytes().startswith(b"\x80") for path in files)


def test_predictions_ignore_the_sources_labels_and_come_back_as_drafts(trained, tmp_path):
    source = write_files(tmp_path / "in", {"x/a.txt": SENTENCE, "x/a.ann": "T1\tOld 10 12\tis\n"})
    trained[0].predict(source, tmp_path / "out")
    (document,) = aw.read(tmp_path / "out").documents
    assert (document.name, document.text, document.statuses) == ("x/a", SENTENCE, ("draft",))
    assert {entity.label for entity in document.annotations.entities} == {"Drug", "Condition"}


def test_predictions_add_to_earlier_ones_and_never_replace_an_export(trained, project, tmp_path):
    for name in ("a", "b"):
        trained[0].predict({name: SENTENCE}, tmp_path / "out")
    assert [d.statuses for d in aw.read(tmp_path / "out").documents] == [("draft",)] * 2
    project.add({"a": SENTENCE}, status="done")
    project.export(tmp_path / "gold")
    with pytest.raises(aw.AnnotatorError, match="output of another project"):
        trained[0].predict(tmp_path / "gold", tmp_path / "gold")


def test_keeping_entities_adds_only_relations(trained, tmp_path):
    ann = "T7\tDrug 0 9\tMetformin\nT9\tCondition 27 31;32 42\ttype 2 diabetes\n"
    source = write_files(
        tmp_path / "in", {"a.txt": SENTENCE, "a.ann": ann + "R0\tgold Arg1:T9 Arg2:T7\n"}
    )
    trained[0].predict(source, tmp_path / "out", keep_entities=True)
    assert read_files(tmp_path / "out")["a.ann"].decode() == ann + "R1\ttreats Arg1:T7 Arg2:T9\n"


def test_saving_replaces_a_model_and_nothing_else(trained, tmp_path):
    model, folder = trained
    model.save(folder)
    with pytest.raises(aw.AnnotatorError, match="is not a model"):
        model.save(write_files(tmp_path, {"thesis.txt": "mine"}))
    with pytest.raises(aw.AnnotatorError, match="is not a model"):
        aw.load_model(tmp_path)


def test_training_needs_a_label(project):
    project.add(["Nothing here."], status="done")
    with pytest.raises(aw.AnnotatorError, match="nothing to learn from"):
        project.train()


def test_training_takes_turns_with_the_background(open_project, sample_corpus, tmp_path):
    gate, started = tmp_path / "gate", tmp_path / "gate.log"
    gate.touch()
    project = open_project(engine=WordListEngine(gate=gate))
    project.add(sample_corpus, SENTENCE)
    project.annotate()
    wait_until(lambda: started.exists() and started.read_text())
    with ThreadPoolExecutor() as threads:
        training = threads.submit(project.train)
        time.sleep(1)
        at_once = len(started.read_text().split())
        gate.unlink()
        training.result()
    assert at_once == 1
    assert len(started.read_text().split()) > 1
