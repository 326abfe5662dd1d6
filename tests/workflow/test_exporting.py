import hashlib
import json
import shutil

import pytest

import annotator_widget as aw
from tests.support import User, link, mark, read_files, write_files

TEXT = "Rest well. Aspirin eases pain. Drink water."


@pytest.fixture
def partly_done(project):
    project.add({"a": TEXT, "unread": "Nobody read this."})
    user = User(project)
    item = user.item("Aspirin")
    link(item, mark(item, "Aspirin", "Drug"), mark(item, "pain", "Sign"), "eases")
    user.save(item)
    draft = user.item("Drink")
    mark(draft, "water", "Drug")
    user.edit("draft", draft)
    return user


def test_only_done_sentences_of_an_unfinished_document_are_written(project, partly_done, tmp_path):
    report = project.export(tmp_path / "out")
    assert read_files(tmp_path / "out") == {
        "a.excerpt.txt": b"Aspirin eases pain.\n",
        "a.excerpt.ann": b"T1\tDrug 0 7\tAspirin\nT2\tSign 14 18\tpain\n"
        b"R1\teases Arg1:T1 Arg2:T2\n",
    }
    assert "Left out: 3 unfinished sentences in 2 documents." in report.summary
    assert "project.annotate(partly_finished=True)" in report.summary
    assert User(project, partly_finished=True).texts == ["Rest well.", "Drink water."]
    manifest = json.loads((tmp_path / "out/annotator-widget.json").read_text())
    entry = manifest["texts"]["a.excerpt.txt"]
    assert (entry["document"], entry["ranges"], entry["source_ranges"]) == (
        "a",
        [[0, 19]],
        [[11, 30]],
    )


def test_a_finished_document_replaces_its_excerpt(project, partly_done, tmp_path):
    project.export(tmp_path / "out")
    partly_done.save(partly_done.item("Rest"))
    partly_done.save(partly_done.item("Drink"))
    assert "Removed 2 outdated files" in project.export(tmp_path / "out").summary
    files = read_files(tmp_path / "out")
    assert (set(files), files["a.txt"]) == ({"a.txt", "a.ann"}, TEXT.encode())
    assert b"Drug 37 42\twater" in files["a.ann"]


def test_whole_documents_come_back_with_their_statuses(
    project, partly_done, open_project, tmp_path
):
    project.export(tmp_path / "out", whole_documents=True)
    again = open_project("again")
    again.add(tmp_path / "out")
    assert list(again.sentences().status) == ["open", "done", "draft", "open"]
    assert not project.add(tmp_path / "out").notes
    assert project.status()["documents"] == 2


def test_an_unfinished_text_changed_after_export_is_not_taken_as_done(
    project, partly_done, tmp_path
):
    project.export(tmp_path / "out", whole_documents=True)
    write_files(tmp_path / "out", {"a.txt": TEXT + " More."})
    assert set(aw.read(tmp_path / "out/a.txt").documents[0].statuses) == {"draft"}


def test_an_excerpt_keeps_the_imported_lines_that_lie_within_it(project, tmp_path):
    ann = "T1\tX 0 4\tRest\nT2\tX 11 18\tAspirin\n#1\tNote T2\thm\r\n"
    ann += "R1\tr Arg1:T1 Arg2:T2\r\njunk\n"
    project.add(write_files(tmp_path / "in", {"a.txt": TEXT, "a.ann": ann}), status="draft")
    user = User(project)
    user.save(user.item("Aspirin"))
    assert "shortened 1 of" in project.export(tmp_path / "out").notes[0]
    assert (tmp_path / "out/a.excerpt.ann").read_bytes() == b"T2\tX 0 7\tAspirin\n#1\tNote T2\thm\n"


@pytest.mark.parametrize("exported_before", [False, True])
def test_export_replaces_no_file_that_it_did_not_write(
    project, partly_done, tmp_path, exported_before
):
    if exported_before:
        project.export(tmp_path / "out")
    before = read_files(
        write_files(tmp_path / "out", {"a.excerpt.ann": "mine"}), ".ann", ".txt", ".conf"
    )
    partly_done.save(partly_done.item("Rest"))
    with pytest.raises(aw.AnnotatorError, match=r"a\.excerpt\.ann was not written by an export"):
        project.export(tmp_path / "out")
    assert read_files(tmp_path / "out", ".ann", ".txt", ".conf") == before


def test_an_equal_file_that_was_there_first_stays_the_users(project, tmp_path):
    source = write_files(
        tmp_path / "in", {"a.txt": "Aspirin helps.", "a.ann": "T1\tX 0 7\tAspirin\n"}
    )
    project.add(source)
    project.export(source)
    user = User(project, "Aspirin helps.")
    item = user.item()
    mark(item, "helps", "Y")
    user.save(item)
    with pytest.raises(aw.AnnotatorError, match=r"a\.ann was not written"):
        project.export(source)


def test_another_projects_export_is_left_alone(project, partly_done, open_project, tmp_path):
    project.export(tmp_path / "out")
    with pytest.raises(aw.AnnotatorError, match="output of another project"):
        open_project("other").export(tmp_path / "out")
    assert len(read_files(tmp_path / "out")) == 2


def test_an_outdated_document_that_was_edited_stays_unfinished(project, partly_done, tmp_path):
    project.export(tmp_path / "out", whole_documents=True)
    write_files(tmp_path / "out", {"a.ann": "T1\tAct 0 4\tRest\n"})
    project.export(tmp_path / "out")
    statuses = {d.name: d.statuses for d in aw.read(tmp_path / "out").documents}
    assert statuses == {"a": ("draft", "done", "draft"), "a.excerpt": ("done",)}


def test_a_manifest_cannot_reach_outside_its_folder(project, tmp_path):
    project.export(tmp_path / "out")
    manifest = json.loads((tmp_path / "out/annotator-widget.json").read_text())
    manifest["written"]["../mine.txt"] = [hashlib.sha256(b"").hexdigest()]
    write_files(tmp_path, {"mine.txt": "", "out/annotator-widget.json": json.dumps(manifest)})
    with pytest.raises(aw.AnnotatorError, match="lies outside"):
        project.export(tmp_path / "out")


@pytest.mark.parametrize(
    ("name", "misfits"), [("chia", 14), ("wlp", 0), ("jnlpba", 0), ("ehealthkd-2020/pool", 0)]
)
def test_public_corpora_come_back_byte_for_byte(project, corpora, tmp_path, name, misfits):
    notes = project.add(corpora / name).notes
    project.export(tmp_path / "out", whole_documents=True)
    assert read_files(tmp_path / "out") == read_files(corpora / name)
    assert sum("but the text there is" in note for note in notes) == misfits


def test_every_line_of_a_corpus_in_parts_comes_back(project, corpora, tmp_path):
    project.add(corpora / "bionlp-2011-rel")
    project.export(tmp_path / "out", whole_documents=True)
    parts = read_files(corpora / "bionlp-2011-rel", ".a1", ".rel")
    written = read_files(tmp_path / "out", ".ann")
    assert len(written) == 950
    for name, content in written.items():
        expected = (parts[name.replace(".ann", suffix)].splitlines() for suffix in (".a1", ".rel"))
        assert content.splitlines() == [line for lines in expected for line in lines]


def test_an_excerpt_has_no_sentence_that_lost_an_entity(project, tmp_path):
    ann = "T1\tX 0 4\tRest\nT2\tX 11 18\tHeparin\n"
    project.add(write_files(tmp_path / "in", {"a.txt": TEXT, "a.ann": ann}))
    user = User(project, "Drink water.")
    item = user.item()
    mark(item, "water", "X")
    user.edit("draft", item)
    assert "left out 1 of its done sentences" in project.export(tmp_path / "out").notes[0]
    assert read_files(tmp_path / "out")["a.excerpt.txt"] == b"Rest well.\n"


def test_a_copy_of_the_project_does_not_remove_documents_that_it_lacks(
    project, open_project, tmp_path
):
    shutil.copytree(project.folder, tmp_path / "copy")
    project.add({"later": "Added later."}, status="done")
    project.export(tmp_path / "out")
    open_project("copy").export(tmp_path / "out")
    assert set(read_files(tmp_path / "out")) == {"later.txt", "later.ann"}
