import csv
import json
import re
import subprocess
import sys

import openpyxl
import pandas as pd
import pytest
import spacy
from spacy.cli.init_config import init_config
from spacy.tokens import DocBin

import annotator_widget as aw
from annotator_widget.workflow.exporting import FORMATS
from tests.formats.samples import linked, marked
from tests.support import User, link, mark, read_files, write_files

TEXT = "Anti-TNF/IL-6 eased liver and kidney damage.\r\n  The IL-2 receptor  is silent."
ANN = (
    "T1\tDrug 5 8\tTNF\nT2\tDrug 9 13\tIL-6\nT3\tSign 20 25;37 43\tliver damage\n"
    "T4\tSign 30 43\tkidney damage\nT5\tGene 52 56\tIL-2\nT6\tGene 52 65\tIL-2 receptor\n"
    "R1\teases Arg1:T1 Arg2:T4\nR2\teases Arg1:T2 Arg2:T3\nR3\tblocks Arg1:T2 Arg2:T6\n"
    "A1\tNeg T4\nN1\tReference T5 uniprot:P60568\tIL2\n#1\tAnnotatorNotes T1\tsure?\n"
)
READ_BACK = ["brat", "jsonl", "conll", "spacy", "huggingface"]


@pytest.fixture
def rich(project, tmp_path):
    project.add(write_files(tmp_path / "in", {"sub/a.txt": TEXT, "sub/a.ann": ANN}))
    return project


@pytest.fixture
def partly_done(project):
    text = "Rest well. Aspirin eases pain. Drink water."
    project.add(pd.DataFrame({"id": ["../x", "y"], "text": [text, "Unread."], "ward": ["N", "S"]}))
    user = User(project)
    item = user.item("Aspirin")
    link(item, mark(item, "Aspirin", "Drug"), mark(item, "pain", "Side effect"), "eases")
    user.save(item)
    return project


def docs_in(path):
    return list(DocBin(store_user_data=True).from_disk(path).get_docs(spacy.blank("en").vocab))


def test_json_lines_hold_everything(rich, open_project, tmp_path):
    rich.add(pd.DataFrame({"text": ["Rest.\u2028Drink."], "ward": [["N", 1]]}))
    rich.schema = rich.schema.merged(aw.Schema({"Unused": "#123456"}))
    user = User(rich, "Rest.")
    item = user.item()
    mark(item, "Rest", "Sign", attributes={"Grade": "very mild"})
    user.save(item)
    assert (
        "no place" not in rich.export(tmp_path / "a", format="jsonl", whole_documents=True).summary
    )
    again = open_project("again")
    again.add(tmp_path / "a")
    assert again.schema == rich.schema
    assert again.entities().equals(rich.entities())
    for format_ in ("jsonl", "brat"):
        for name, one in (("a", rich), ("b", again)):
            one.export(tmp_path / name, format=format_, whole_documents=True)
    files = [read_files(tmp_path / name, ".jsonl", ".txt", ".ann") for name in "ab"]
    assert files[0] == files[1]
    assert files[1]["sub/a.ann"] == ANN.encode()


def test_conll_keeps_entities_apart_and_counts_what_it_drops(rich, tmp_path):
    summary = rich.export(tmp_path / "out", format="conll").summary
    content = (tmp_path / "out/corpus.conll").read_text()
    assert (
        "-\tO\nTNF\tB-Drug\n/\tO\nIL\tB-Drug\n-\tI-Drug\n6\tI-Drug\neased\tO\nliver\tO\n" in content
    )
    assert set(summary.partition("no place for: ")[2].rstrip(".").split(", ")) == {
        "1 relation across sentences",
        "2 relations",
        "1 attribute",
        "1 note",
        "1 line that only brat can hold",
        "1 discontinuous entity",
        "1 nested or overlapping entity",
    }


def test_a_doc_bin_has_the_text_nested_spans_and_relations(rich, tmp_path):
    report = rich.export(tmp_path / "out", format="spacy")
    (doc,) = docs_in(tmp_path / "out/corpus.spacy")
    assert (doc.text, [s[0].text for s in doc.sents]) == (TEXT, ["Anti", "The"])
    assert [e.text for e in doc.ents] == ["TNF", "IL-6", "kidney damage", "IL-2 receptor"]
    assert "IL-2" in [span.text for span in doc.spans["sc"]]
    assert doc.user_data["._.", "rel", None, None][doc.ents[0].start, doc.ents[2].start] == {
        "eases": 1
    }
    assert "1 discontinuous entity, 1 relation on a discontinuous entity" in report.summary
    (again,) = aw.read(tmp_path / "out").documents
    assert (again.name, len(marked(again)), again.statuses) == ("sub/a", 5, ("done", "done"))
    assert linked(again) == [("TNF", "eases", "kidney damage"), ("IL-6", "blocks", "IL-2 receptor")]


def test_a_doc_bin_has_the_tokens_that_spacy_would_make(project, tmp_path):
    texts = ["Title.\nDon't mix (e.g. 5mg)  anti-TNF :)", "x", "Mix\tanti-TNF, don't. 5mg :) "]
    project.add(texts, status="done", split="lines")
    project.export(tmp_path / "out", format="spacy")
    docs = docs_in(tmp_path / "out/corpus.spacy")
    assert [[t.text_with_ws for t in doc] for doc in docs] == [
        [t.text_with_ws for t in spacy.blank("en")(text)] for text in texts
    ]
    assert [d.text for d in aw.read(tmp_path / "out").documents] == texts


@pytest.mark.parametrize("format_", READ_BACK)
def test_unread_text_is_left_out_and_metadata_comes_back(partly_done, tmp_path, format_):
    assert "Left out: 3 unfinished" in partly_done.export(tmp_path / "out", format=format_).summary
    (document,) = aw.read(tmp_path / "out").documents
    assert document.text.replace(" .", ".").strip() == "Aspirin eases pain."
    assert [words for _, words in marked(document)] == ["Aspirin", "pain"]
    assert (document.metadata, document.statuses) == ({"id": "../x", "ward": "N"}, ("done",))
    assert len(linked(document)) == (format_ != "conll")
    assert partly_done.add(tmp_path / "out").summary.startswith("Nothing to add")


@pytest.mark.parametrize("format_", READ_BACK)
def test_whole_documents_come_back_with_their_statuses(partly_done, tmp_path, format_):
    partly_done.export(tmp_path / "out", format=format_, whole_documents=True)
    statuses = [document.statuses for document in aw.read(tmp_path / "out").documents]
    assert statuses == [("open", "done", "open"), ("open",)]


def test_spacy_sees_unread_sentences_as_missing(partly_done, tmp_path):
    partly_done.export(tmp_path / "out", format="spacy", whole_documents=True)
    tags = [token.ent_iob_ for token in docs_in(tmp_path / "out/corpus.spacy")[0]]
    assert tags == ["", "", "", "B", "O", "B", "O", "", "", ""]


@pytest.mark.parametrize("format_", ["csv", "xlsx", "parquet"])
def test_tables_have_what_is_done_with_its_metadata(partly_done, tmp_path, format_):
    partly_done.export(tmp_path / "out", format=format_)

    def table(name):
        if format_ == "xlsx":
            return pd.read_excel(tmp_path / "out/corpus.xlsx", name)
        return getattr(pd, f"read_{format_}")(tmp_path / f"out/{name}.{format_}")

    assert table("sentences")[["text", "ward"]].values.tolist() == [["Aspirin eases pain.", "N"]]
    entities = table("entities")[["text", "start", "end", "metadata_id"]].values.tolist()
    assert entities == [["Aspirin", 11, 18, "../x"], ["pain", 25, 29, "../x"]]
    relations = table("relations")[["source_text", "label", "target_text"]].values.tolist()
    assert relations == [["Aspirin", "eases", "pain"]]


@pytest.mark.parametrize("name", ["sentences.csv", "corpus.xlsx", "sentences.parquet"])
def test_a_project_does_not_take_its_own_tables_for_new_texts(partly_done, tmp_path, name):
    partly_done.export(tmp_path / "out", format=name.partition(".")[2])
    summary = partly_done.add(tmp_path / "out" / name).summary
    assert summary.startswith("Nothing to add. Left out 1 that this project exported")
    with pytest.raises(aw.AnnotatorError, match="read only by name"):
        partly_done.add(tmp_path / "out")


@pytest.mark.parametrize("format_", READ_BACK)
def test_odd_metadata_comes_back(project, tmp_path, format_):
    metadata = {"serial": 10**20, "cut": "Half an emoji \ud83d"}
    project.add([{"text": "Rest.", **metadata}], status="done")
    project.export(tmp_path / "out", format=format_)
    assert aw.read(tmp_path / "out").documents[0].metadata == metadata


def test_no_metadata_column_replaces_another(project, tmp_path):
    project.add([{"text": "Rest.", "id": "a", "metadata_id": "b"}], status="done")
    project.export(tmp_path / "out", format="parquet")
    table = pd.read_parquet(tmp_path / "out/sentences.parquet")
    assert table[["metadata_metadata_id", "metadata_id"]].values.tolist() == [["a", "b"]]


def test_the_folders_of_an_earlier_split_go_with_their_files(project, tmp_path):
    project.add(["One text.", "Another text."], status="done")
    project.export(tmp_path / "out", splits=(50, 50))
    project.export(tmp_path / "out")
    assert not any(path.is_dir() for path in (tmp_path / "out").iterdir())


def test_spreadsheet_cells_stay_text(project, tmp_path):
    texts = ["=SUM(A1:A2)", "@cmd", "+x", "-2+3", "SEPT2", "007", "a\x02b"]
    project.add([{"text": text, "=key": "=1"} for text in texts], status="done")
    assert "apostrophe" in project.export(tmp_path / "out", format="csv").notes[0]
    with (tmp_path / "out/sentences.csv").open(encoding="utf-8-sig", newline="") as file:
        assert not any(cell.startswith(tuple("=@+-")) for row in csv.reader(file) for cell in row)
    project.export(tmp_path / "out", format="xlsx")
    cells = openpyxl.load_workbook(tmp_path / "out/corpus.xlsx")["sentences"]["F"][1:]
    assert [(cell.value, cell.data_type) for cell in cells[:-1]] == [(t, "s") for t in texts[:-1]]
    assert [d.text for d in aw.read(tmp_path / "out/corpus.xlsx", column="text").documents] == texts


@pytest.mark.parametrize("format_", FORMATS)
def test_an_empty_project_can_be_exported(project, tmp_path, format_):
    project.add({"blank": " ", "unread": "Rest."})
    assert "Left out: 1 unfinished" in project.export(tmp_path / "out", format=format_).summary


def test_a_split_is_seeded_and_keeps_each_text_on_one_side(project, tmp_path):
    project.add([f"Text {n % 20}. It has two sentences." for n in range(30)], status="done")

    def sides(seed):
        project.export(tmp_path / "out", format="jsonl", splits=(0.8, 0.1, 0.1), seed=seed)
        paths = sorted((tmp_path / "out").glob("*.jsonl"))
        return {p.stem: [json.loads(x)["text"] for x in p.read_text().splitlines()] for p in paths}

    project.export(tmp_path / "out", format="jsonl")
    first = sides(0)
    assert {part: len({*texts}) for part, texts in first.items()} == {
        "train": 16,
        "dev": 2,
        "test": 2,
    }
    assert sum(map(len, first.values())) == 30
    assert sides(1) != first == sides(0)


def test_a_document_that_changes_sides_is_not_left_on_both(project, tmp_path):
    project.add([f"Text {n}." for n in range(10)], status="done")
    for seed in (0, 1):
        project.export(tmp_path / "out", splits=(1, 1), seed=seed)
    folders = [name.partition("/")[0] for name in read_files(tmp_path / "out", ".txt")]
    assert sorted(folders) == ["dev"] * 5 + ["train"] * 5


@pytest.mark.parametrize(
    ("splits", "told"),
    [((8, 1, 1), "3 parts need 3 documents"), ((1, -1), "such as"), (0.8, "such as")],
)
def test_a_split_that_cannot_be_made_writes_nothing(rich, tmp_path, splits, told):
    with pytest.raises(aw.AnnotatorError, match=told):
        rich.export(tmp_path / "out", splits=splits)
    assert not (tmp_path / "out").exists()


def test_spacy_checks_and_trains_on_the_export(project, sample_corpus, tmp_path):
    project.add(sample_corpus)
    project.export(tmp_path, format="spacy", splits=(80, 20))

    def run(*words):
        command = [sys.executable, "-m", "spacy", *words]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    init_config(lang="en", pipeline=["ner"]).to_disk(tmp_path / "config.cfg")
    paths = ("config.cfg", "--paths.train", "train.spacy", "--paths.dev", "dev.spacy")
    checked = run("debug", "data", *paths).stdout
    assert "Corpus is loadable" in checked
    assert "No entities consisting of or starting/ending with whitespace" in checked
    assert "No entities crossing sentence boundaries" in checked
    # Its one complaint is of the sample's size.
    complaints = re.findall("✘ (Low number of examples|[\\w ]+)", checked)
    assert complaints == ["Low number of examples", "1 error"]
    steps = ("--training.max_steps", "3", "--training.eval_frequency", "3", "--output", "trained")
    assert run("train", *paths, *steps).returncode == 0
    labels = spacy.load(tmp_path / "trained/model-last").get_pipe("ner").labels
    assert set(labels) == set(project.entities().label)


def test_datasets_loads_the_records_and_they_come_back(
    project, sample_corpus, tmp_path, monkeypatch
):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    import datasets

    monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)
    project.add(sample_corpus)
    project.export(tmp_path / "out", format="huggingface", splits=(80, 10, 10))
    loaded = datasets.load_dataset(str(tmp_path / "out"), cache_dir=tmp_path / "cache")
    assert list(loaded) == ["train", "validation", "test"]
    assert sum(loaded.num_rows.values()) == project.status()["done"]
    test = loaded["test"]
    names = test.features["ner_tags"].feature.names
    written = json.loads((tmp_path / "out/test.tokens.jsonl").read_text().splitlines()[1])
    assert [names[tag] for tag in test[1]["ner_tags"]] == written["ner_tags"]
    expected = aw.read(tmp_path / "out/test.tokens.jsonl").documents
    test.to_parquet(tmp_path / "test.parquet")
    assert aw.read(test).documents == aw.read(tmp_path / "test.parquet").documents == expected
    assert sum(len(document.annotations.relations) for document in expected) > 0
