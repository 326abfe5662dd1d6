from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

import annotator_widget as aw
from annotator_widget.corpus.annotations import normalise_spans
from annotator_widget.corpus.documents import Document
from annotator_widget.formats.brat.names import BratNames
from annotator_widget.formats.brat.patching import write_standoff
from annotator_widget.formats.brat.standoff import read_standoff
from tests.support import User, by_id, link, mark, remove, write_files

TEXT = "Add salt or sugar or honey to water."
LINES = [
    "T1\tAction 0 3\tAdd\n",
    "T2\tFood 4 8\tsalt\r\n",
    "T3\tFood 12 17\tsugar\n",
    "T4\tFood 21 26\thoney\n",
    "T5\tFood 30 35\twater\n",
    "E1\tAction:T1 Theme:T2 Site:T5\n",
    "*\tOR T2 T3 T4\n",
    "R1\tinto Arg1:T4 Arg2:T5\t\n",
    "A1\tOptional T4\n",
    "M1\tNegated E1\n",
    "#1\tAnnotatorNotes T5\tcold\n",
    "N1\tReference T5 chebi:15377\twater\n",
    "not a line\n",
]


def edited(project, tmp_path, change):
    """The lines that `change` removes from the export and adds to it, and the export's notes."""
    project.add(write_files(tmp_path / "in", {"a.txt": TEXT, "a.ann": "".join(LINES)}))
    user = User(project, TEXT)
    item = user.item()
    change(item)
    user.save(item)
    report = project.export(tmp_path / "out")
    lines = (tmp_path / "out/a.ann").read_bytes().decode().splitlines(keepends=True)
    assert [line for line in lines if line in LINES] == [line for line in LINES if line in lines]
    gone = [line.split("\t")[0] for line in LINES if line not in lines]
    return gone, [line for line in lines if line not in LINES], report.notes


def test_saving_without_a_change_changes_no_line(project, tmp_path):
    assert edited(project, tmp_path, lambda item: None) == ([], [], ())


def test_new_annotations_get_lines_of_their_own(project, tmp_path):
    def change(item):
        link(item, mark(item, "to", "Word", attributes={"Kind": "short"}), "T5", "before")

    added = ["T6\tWord 27 29\tto\n", "R2\tbefore Arg1:T6 Arg2:T5\n", "A2\tKind T6 short\n"]
    assert edited(project, tmp_path, change) == ([], added, ())


def test_a_deletion_takes_what_referred_to_it_and_says_so(project, tmp_path):
    def change(item):
        assert len(item["links"]["T5"]) == 2
        remove(item, "T5")

    gone, added, notes = edited(project, tmp_path, change)
    assert (gone, added) == (["T5", "E1", "R1", "#1", "N1"], ["E1\tAction:T1 Theme:T2\n"])
    assert len(notes) == 3
    assert "AnnotatorNotes" in notes[1]


def test_an_event_goes_with_its_trigger(project, tmp_path):
    assert edited(project, tmp_path, lambda i: remove(i, "T1"))[:2] == (["T1", "E1", "M1"], [])


def test_an_event_follows_the_label_of_its_trigger(project, tmp_path):
    _, added, _ = edited(project, tmp_path, lambda item: by_id(item, "T1").update(label="Mix"))
    assert added == ["T1\tMix 0 3\tAdd\n", "E1\tMix:T1 Theme:T2 Site:T5\n"]


def test_removing_one_arc_of_a_set_rewrites_only_that_line(project, tmp_path):
    def change(item):
        chain = [r for r in item["relations"] if r["label"] == "OR"]
        assert [(r["source"], r["target"]) for r in chain] == [("T2", "T3"), ("T3", "T4")]
        remove(item, chain[0]["id"])

    assert edited(project, tmp_path, change) == (["*"], ["*\tOR T3 T4\n"], ())


def test_turning_an_attribute_off_removes_its_line(project, tmp_path):
    result = edited(project, tmp_path, lambda item: by_id(item, "T4").update(attributes={}))
    assert result == (["A1"], [], ())


def test_an_entity_over_a_line_break_is_written_as_fragments(project, tmp_path):
    project.add({"a": "Acute renal\nfailure followed."}, split="paragraphs")
    user = User(project)
    item = user.item()
    mark(item, "Acute renal\nfailure", "Disease")
    user.save(item)
    project.export(tmp_path / "out")
    assert (tmp_path / "out/a.ann").read_text() == "T1\tDisease 0 11;12 19\tAcute renal failure\n"


@st.composite
def annotations_of(draw, text, ids):
    visible = [offset for offset, character in enumerate(text) if not character.isspace()]
    span = st.lists(st.sampled_from(visible), min_size=2, max_size=2).map(sorted)
    labels = st.sampled_from(["A", "b c", "Белок"])
    attributes = st.sampled_from([(), (("Neg", True),), (("Kind", "x y"),), (("Kind", "z"),)])
    entities = [
        aw.Entity(
            id_,
            draw(labels),
            normalise_spans(
                [(a, b + 1) for a, b in draw(st.lists(span, min_size=1, max_size=2))], text
            ),
            draw(attributes),
        )
        for id_ in draw(st.lists(st.sampled_from(ids), min_size=1, unique=True))
    ]
    ends = st.sampled_from([entity.id for entity in entities])
    links = draw(st.lists(st.sampled_from(["R1", "R2", "x"]), unique=True))
    relations = [aw.Relation(id_, draw(labels), draw(ends), draw(ends)) for id_ in links]
    return aw.Annotations(tuple(entities), tuple(relations))


def claims(annotations):
    claim_of = {entity.id: entity.claim for entity in annotations.entities}
    links = [(r.label, claim_of[r.source], claim_of[r.target]) for r in annotations.relations]
    return sorted(map(repr, [*claim_of.values(), *links]))


@given(st.text("ab😀 \t\r\n\u2028", max_size=20), st.data())
def test_what_is_written_reads_back_through_any_edit(text, data):
    document = Document("a", text + "z")
    names = BratNames(aw.Schema(["A", "b c", "Белок"]))
    for ids in (["p", "q", "r"], ["T1", "T2", "T3", "s"]):
        annotations = data.draw(annotations_of(document.text, ids))
        content = write_standoff(replace(document, annotations=annotations), names).content
        found = read_standoff(content, document.text, names.labels)
        assert not any(line.problem for line in found.lines)
        assert claims(found.annotations) == claims(annotations)
        document = replace(document, standoff=content)


@given(
    st.lists(
        st.sampled_from(
            [*LINES, *"\t\n\r :;*#", "T1", "T2", "R1", "E2", "A", "0 3", "OR", "\ufeff"]
        )
    )
)
def test_any_file_comes_back_as_it_came(pieces):
    content = "".join(pieces)
    annotations = read_standoff(content, TEXT, {}).annotations
    document = Document("a", TEXT, annotations, standoff=content)
    assert write_standoff(document, BratNames(aw.Schema())).content == content
