import pandas as pd
import pytest

import annotator_widget as aw
from tests.support import User, read_files, write_files

ANNOTATED = {"a.txt": "Aspirin helps. It is cheap.", "a.ann": "T1\tDrug 0 7\tAspirin\n"}
TYPOS = [
    "my notes.pdf",
    "data/My Abstracts",
    "data/*",
    "résumés",
    r"C:\Jo Smith\texts",
    ["a/b", "a/c d"],
]


def test_add_says_what_came_in_and_with_which_status(project, tmp_path, capsys):
    project.add(write_files(tmp_path / "in", {**ANNOTATED, "sub/b.txt": "Rest."}), ["Drink."])
    told = "Added 3 documents with 4 sentences (2 open, 2 done), 1 entity and 0 relations.\n"
    assert capsys.readouterr().out == told
    assert list(project.sentences().document)[:3] == ["a", "a", "sub/b"]


def test_status_overrides_what_the_source_implies(project, tmp_path):
    project.add(write_files(tmp_path / "in", ANNOTATED), status="draft", annotator="first")
    assert set(project.sentences().status) == {"draft"}
    assert list(project.entities()[["origin", "author"]].iloc[0]) == ["imported", "first"]


def test_adding_a_source_again_changes_nothing(project, tmp_path):
    folder = write_files(tmp_path / "in/deep", ANNOTATED)
    project.add(folder, ["Same.", "Same."], folder / "a.txt")
    before = project.sentences()
    assert len(before) == 4
    for source in (folder, folder.parent, folder / "a.ann", ["Same.", "Same."]):
        report = project.add(source)
        assert report.summary.startswith("Nothing to add")
        assert not report.notes
    assert project.sentences().equals(before)


def test_no_document_replaces_another(project, tmp_path):
    write_files(tmp_path, {"x/1.txt": "One.", "y/1.txt": "Two."})
    report = project.add(tmp_path / "x", tmp_path / "y")
    assert "so this one is 'y/1'" in report.notes[0]
    ids = ["../x", "a/b", "a\\b", "CON", "con", "", ".", "..", "/etc/x", "Q" * 400, "1.excerpt"]
    project.add({id_: f"Text {number}." for number, id_ in enumerate(ids)})
    project.export(tmp_path / "deep/out", whole_documents=True)
    texts = read_files(tmp_path / "deep", ".txt")
    assert len(set(texts.values())) == len({name.lower() for name in texts}) == len(ids) + 2
    assert all(name.startswith("out/") and name.lower() != "out/con.txt" for name in texts)
    assert len(aw.read(tmp_path / "deep/out").documents) == len(texts)


def test_annotations_can_follow_their_text(project, tmp_path):
    project.add(write_files(tmp_path / "in", {"a.txt": ANNOTATED["a.txt"]}))
    user = User(project)
    assert (
        "replaced an earlier import" in project.add(write_files(tmp_path / "in", ANNOTATED)).summary
    )
    assert (project.status()["done"], project.status()["documents"], user.items) == (2, 1, [])


def test_other_annotations_never_replace_the_projects_own(project, tmp_path):
    project.add(write_files(tmp_path / "in", ANNOTATED))
    other = {**ANNOTATED, "a.ann": "T1\tFood 0 7\tAspirin\n"}
    refusal = "left out, as the project has this text"
    assert refusal in project.add(write_files(tmp_path / "elsewhere", other)).notes[0]
    User(project, "It is cheap.").save()
    assert refusal in project.add(write_files(tmp_path / "in", other)).notes[0]
    assert list(project.entities().label) == ["Drug"]


def test_an_import_can_be_corrected_until_someone_edits_it(project, tmp_path):
    source = write_files(tmp_path / "in", ANNOTATED)
    project.add(source)
    project.add(source, status="draft")
    project.add(write_files(source, {"a.ann": "T1\tPill 0 7\tAspirin\n"}))
    project.add(source, split="lines")
    assert project.add(source).summary.startswith("Nothing to add")
    assert (list(project.sentences().status), list(project.entities().label)) == (
        ["draft"],
        ["Pill"],
    )
    User(project).save()
    assert "has been worked on" in project.add(source, status="draft").notes[0]
    assert list(project.sentences().status) == ["done"]


@pytest.mark.parametrize("whole_documents", [False, True])
def test_a_projects_own_export_adds_nothing(project, tmp_path, whole_documents):
    source = write_files(tmp_path / "in", {"a.txt": "One. Two."})
    project.add(source)
    User(project).save()
    project.export(source / "out", whole_documents=whole_documents)
    assert project.add(source).summary.startswith("Nothing to add")
    assert list(project.sentences().status) == ["done", "open"]


def test_linked_folders_are_read_once_and_other_files_are_mentioned(project, tmp_path):
    write_files(
        tmp_path, {"far/b.txt": "Far.", "in/a.txt": "Near.", "in/c.pdf": "", "in/README.md": ""}
    )
    (tmp_path / "in/link").symlink_to(tmp_path / "far")
    (tmp_path / "far/loop").symlink_to(tmp_path / "in")
    assert project.add(tmp_path / "in").notes[0].endswith("passed over 1 .pdf")
    assert list(project.sentences().document) == ["a", "link/b"]


@pytest.mark.parametrize(
    "text",
    [
        "Aspirin eases pain",
        "TNF/IL-6 therapy failed.",
        "患者头痛",
        "Fever.",
        "See it at a.org or not",
    ],
)
def test_a_short_text_is_not_taken_for_a_path(project, text):
    project.add(text)
    assert list(project.sentences().text) == [text]


def test_a_split_never_cuts_an_imported_entity(project, tmp_path):
    files = {"a.txt": "One end. Two starts. Three.", "a.ann": "T1\tX 4 12\tend. Two\n"}
    project.add(write_files(tmp_path / "in", files))
    assert list(project.sentences().text) == ["One end. Two starts.", "Three."]


def test_one_bad_file_adds_nothing(project, tmp_path):
    with pytest.raises(aw.AnnotatorError, match=r"z\.txt"):
        project.add(write_files(tmp_path / "in", {**ANNOTATED, "z.txt": b"\0\1"}))
    assert project.status()["documents"] == 0


@pytest.mark.parametrize(
    ("source", "told"),
    [
        ("abstracts/", "no file or folder 'abstracts'"),
        *((typo, "no file or folder") for typo in TYPOS),
        (["typo", "other/"], "no file or folder 'typo'"),
        (["Fine.", None], "Text 1 is None, not a string"),
        (["Broken \ud83d."], r"U\+D83D at offset 7"),
        (pd.DataFrame({"a": ["Fine."], "b": ["Too."]}), "The columns are .a., .b."),
        (__file__, r"give a \.txt file"),
    ],
)
def test_a_wrong_source_says_why(project, source, told):
    with pytest.raises(aw.AnnotatorError, match=told):
        project.add(source)


def test_another_annotators_file_becomes_a_second_version(project, tmp_path):
    project.add(write_files(tmp_path / "ann", ANNOTATED), annotator="ann")
    other = write_files(tmp_path / "bob", {**ANNOTATED, "a.ann": "T1\tFood 0 7\tAspirin\n"})
    told = project.add(other, annotator="bob").summary
    assert "bob's version of 2 sentences. Disputed in the project: 1" in told
    assert "disagree on 1 of them" in project.export(tmp_path / "out").summary
    assert read_files(tmp_path / "out", ".txt") == {"a.excerpt.txt": b"It is cheap.\n"}


def test_a_changed_row_never_replaces_the_work_on_it(project):
    project.add(pd.DataFrame({"id": [1], "text": ["Old text."]}))
    User(project).save()
    report = project.add(pd.DataFrame({"id": [1, 1], "text": ["Old text.", "New text."]}))
    assert "its id came before" in report.notes[0]
    report = project.add(pd.DataFrame({"id": [1], "text": ["Newer text."]}))
    assert report.notes == ("1: another text has the name '1', so this one is '1-3'",)
    assert list(project.sentences().status) == ["done", "open", "open"]


def test_a_table_with_a_new_column_updates_the_metadata_that_the_queue_uses(project):
    table = pd.DataFrame({"id": ["a", "b"], "text": ["One.", "Two."]})
    project.add(table, table)
    assert "Updated the metadata of 2" in project.add(table.assign(year=[2020, 2021])).summary
    assert [item["text"] for item in project.annotate(metadata={"year": 2021}).batch["items"]] == [
        "Two."
    ]


def test_a_bad_row_far_into_a_file_adds_nothing(project, tmp_path):
    rows = "".join(f"{number},Text {number}.\n" for number in range(6000))
    write_files(tmp_path, {"a.csv": f"id,text\n{rows}6000,One, two.\n"})
    with pytest.raises(aw.AnnotatorError, match="line 6002 has 3 cells"):
        project.add(tmp_path / "a.csv")
    assert project.status()["documents"] == 0


@pytest.mark.parametrize(
    ("text", "spans", "told"),
    [
        ("word " * 11_000, [[0, 54_000, "All"]], "over 50,000 characters"),
        ("a" * 2_500, [[n, n + 1, "A"] for n in range(2_001)], "has 2,001 entities"),
    ],
    ids=["characters", "entities"],
)
def test_a_sentence_past_the_limits_is_refused(text, spans, told):
    with pytest.raises(aw.AnnotatorError, match=f"Record 1: the sentence at offset 0 .*{told}"):
        aw.read([{"text": text, "label": spans}])


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "a.csv").open("wb") as file:
        file.truncate(501 * 2**20)
    with pytest.raises(aw.AnnotatorError, match=r"a\.csv is over 500 MB"):
        aw.read(tmp_path / "a.csv")


def test_a_long_line_with_no_punctuation_is_cut_between_words(tmp_path):
    text = "word " * 1_000_000
    sentences = aw.read(write_files(tmp_path, {"a.txt": text})).sentences()
    assert max(len(sentence.text) for sentence in sentences) <= 5_000
    assert " ".join(sentence.text for sentence in sentences) == text.strip()
