"""Texts and labels of the kinds that break annotation tools, through each format and back."""

import re

import pytest

import annotator_widget as aw
from tests.formats.samples import linked, marked
from tests.support import User, link, mark, read_files, write_files

HTML = "dose <b>low</b> if a<b & p<0.05"
# By id: a text, and its entities as (label, start, end). The first two are related.
CASES = {
    "astral": ("🧪 𝛼-synuclein binds tau.", [("X", 2, 13), ("X", 20, 23)]),
    "crlf": ("Fever rose.\r\nAspirin helped.\r\n", [("X", 13, 20)]),
    "spaces": ("  Severe  chest pain. ", [("X", 2, 20)]),
    "repeat": ("p53 activates p21, and p21 inhibits CDK2.", [("X", 23, 26)]),
    "slash": ("Anti-TNF/IL-6 therapy failed.", [("X", 5, 8), ("X", 9, 13)]),
    "chinese": ("患者服用布洛芬后头痛缓解。", [("X", 4, 7), ("Белок", 8, 10)]),
    "hebrew": ("החולה קיבל Aspirin בבוקר", [("X", 0, 5), ("X", 11, 18)]),
    "html": (HTML, [("<b>a&b</b>", 5, 15)]),
    "abbreviations": ("S. aureus (Fig. 2; Li et al. 2020) was given i.v. daily.", [("X", 0, 9)]),
}


def record(id_, text, spans):
    entities = [
        {"id": n, "label": label, "start": start, "end": end}
        for n, (label, start, end) in enumerate(spans)
    ]
    links = [{"source": 0, "target": 1, "label": "leads to"}] * (len(spans) > 1)
    return {"id": id_, "text": text, "entities": entities, "relations": links}


def places(document):
    return [(e.label, e.start, e.end) for e in document.annotations.entities]


def exported(project, tmp_path, format_):
    project.export(tmp_path / format_, format=format_)
    return {document.name: document for document in aw.read(tmp_path / format_).documents}


@pytest.fixture
def filled(project):
    project.add([record(id_, *case) for id_, case in CASES.items()])
    return project


@pytest.mark.parametrize("format_", ["brat", "jsonl", "spacy"])
def test_texts_and_offsets_come_back_unaltered(filled, tmp_path, format_):
    documents = exported(filled, tmp_path, format_)
    assert {name: (d.text, places(d)) for name, d in documents.items()} == CASES
    assert linked(documents["hebrew"]) == [("החולה", "leads to", "Aspirin")]
    assert len(documents["abbreviations"].ranges) == 1


@pytest.mark.parametrize("format_", ["conll", "huggingface"])
def test_tags_fall_on_the_same_characters(filled, tmp_path, format_):
    documents = exported(filled, tmp_path, format_)
    for name, (text, spans) in CASES.items():
        found = [(label, words.replace(" ", "")) for label, words in marked(documents[name])]
        assert found == [(label, text[start:end].replace(" ", "")) for label, start, end in spans]


@pytest.mark.parametrize("format_", ["brat", "jsonl", "spacy"])
def test_nested_entities_and_two_labels_on_one_span_are_kept(project, tmp_path, format_):
    spans = [("A", 4, 8), ("A", 4, 17), ("B", 4, 17), ("A", 4, 22)]
    project.add([record("a", "The IL-2 receptor gene is silent.", spans)])
    assert sorted(places(exported(project, tmp_path, format_)["a"])) == sorted(spans)


def test_a_discontinuous_entity_survives_a_save_and_conll_says_that_it_cannot(project, tmp_path):
    ann = "T1\tX 0 5;17 23\tLiver damage\nT2\tX 10 23\tkidney damage\n"
    files = {"a.txt": "Liver and kidney damage occurred.", "a.ann": ann}
    project.add(write_files(tmp_path / "in", files))
    User(project, files["a.txt"]).save()
    project.export(tmp_path / "out")
    assert read_files(tmp_path / "out") == read_files(tmp_path / "in")
    told = project.export(tmp_path / "out", format="conll").summary
    assert told.endswith("no place for: 1 discontinuous entity.")


@pytest.mark.parametrize("format_", ["brat", "jsonl", "spacy", "conll", "huggingface"])
def test_a_thousand_entities_in_identical_sentences_are_all_kept(project, tmp_path, format_):
    spans = [("X", at + a, at + b) for at in range(0, 12_000, 24) for a, b in ((0, 7), (15, 22))]
    project.add([record("a", "Insulin lowers glucose. " * 500, spans + spans[:1])])
    assert len(places(exported(project, tmp_path, format_)["a"])) == 1_000


@pytest.mark.parametrize("format_", ["brat", "jsonl", "spacy", "conll", "huggingface"])
def test_any_id_comes_back_as_metadata_and_stays_in_the_folder(project, tmp_path, format_):
    ids = ["../x", "a/b", "CON", HTML]
    project.add([{"id": id_, "text": "Rest."} for id_ in ids], status="done")
    assert sorted(
        d.metadata["id"] for d in exported(project, tmp_path, format_).values()
    ) == sorted(ids)
    assert sorted(path.name for path in tmp_path.iterdir()) == sorted([format_, "study"])


def test_a_note_is_a_line_of_its_own_and_comes_back(project, tmp_path):
    project.add({"a": "Aspirin eases pain."})
    user = User(project)
    item = user.item()
    link(item, mark(item, "Aspirin", "X", note=f"{HTML}\nsure?"), mark(item, "pain", "X"), "r")
    item["relations"][0]["note"] = "weak"
    user.save(item)
    notes = [one.note for one in exported(project, tmp_path, "brat")["a"].annotations]
    assert notes == [f"{HTML} sure?", "", "weak"]


def test_an_imported_label_that_brat_cannot_configure_keeps_one_spelling(project, tmp_path):
    files = {"a.txt": "p53 binds p21.", "a.ann": "T1\tБелок 0 3\tp53\n"}
    project.add(write_files(tmp_path / "in", files))
    user = User(project, files["a.txt"])
    item = user.item()
    mark(item, "p21", "Белок")
    user.save(item)
    assert "cannot configure 'Белок'" in project.export(tmp_path / "out").notes[0]
    written = read_files(tmp_path / "out", ".ann", ".conf")
    assert written["a.ann"].decode() == files["a.ann"] + "T2\tБелок 10 13\tp21\n"
    assert re.sub(rb"#.*", b"", written["annotation.conf"]).isascii()
    with (tmp_path / "out/a.ann").open("a") as file:
        file.write("T3\tBelok 4 9\tbinds\n")
    assert [label.name for label in aw.read(tmp_path / "out").schema.entities] == ["Белок"]
