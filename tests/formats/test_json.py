import json

import pandas as pd
import pytest

import annotator_widget as aw
from tests.formats.samples import (
    DOCCANO,
    LINKED,
    MARKED,
    PRODIGY,
    TEXT,
    lines,
    linked,
    marked,
    read,
    region,
    task,
)

RECORDS = [{"id": "a", "text": "One."}, {"id": "b", "text": "Two."}]
FRAME = pd.DataFrame(RECORDS)


def one(tmp_path, record):
    corpus = read(tmp_path, "a.json", json.dumps([record]))
    return corpus.documents[0], corpus.notes


@pytest.mark.parametrize(
    "content",
    [
        lines(*RECORDS),
        "\ufeff\r\n" + lines(*RECORDS).replace("\n", "\r\n\r\n"),
        json.dumps(RECORDS, indent=2),
        json.dumps({"version": 1, "data": RECORDS}),
        json.dumps({"a": "One.", "b": "Two."}),
        json.dumps(FRAME.to_dict("list")),
        *(FRAME.to_json(orient=orient) for orient in ("columns", "split", "index", "table")),
    ],
)
def test_records_are_found_however_the_file_holds_them(tmp_path, content):
    documents = read(tmp_path, "a.json", content).documents
    assert [(d.name, d.text) for d in documents] == [("a", "One."), ("b", "Two.")]


@pytest.mark.parametrize("record", [DOCCANO, PRODIGY, task()])
def test_another_tools_export_comes_with_its_relations(tmp_path, record):
    for corpus in (read(tmp_path, "a.jsonl", lines(record)), aw.read([record])):
        (document,) = corpus.documents
        assert (marked(document), linked(document)) == (MARKED, LINKED)
        assert (document.name, document.metadata, corpus.notes) == ("7", {"id": 7}, [])
        assert document.statuses == ("done", "done")


@pytest.mark.parametrize(
    "record",
    [
        {"text": TEXT, "label": [[0, 7, "Drug"], [13, 18, "Sign"], [0, 7, "Drug"]]},
        {"data": TEXT, "label": [["0", "7", "Drug"], [14.0, 18.0, "Sign"]]},
        [TEXT, {"entities": [[0, 7, "Drug"], [14, 18, "Sign"]]}],
        {"text": TEXT, "ner": [r["value"] for r in task()["annotations"][0]["result"][:2]]},
    ],
)
def test_spans_are_read_in_their_shorter_forms(tmp_path, record):
    assert marked(one(tmp_path, record)[0]) == MARKED


def test_label_studios_csv_has_its_entities(tmp_path):
    cell = json.dumps([region("a", "Drug", 0, "Aspirin")["value"]])
    content = pd.DataFrame({"text": [TEXT], "label": [cell]}).to_csv(index=False)
    assert marked(read(tmp_path, "a.csv", content).documents[0]) == MARKED[:1]


@pytest.mark.parametrize(
    ("text", "start", "end", "word"),
    [
        ("🧪 𝛼-synuclein binds tau today.", 22, 25, "tau"),
        ("🧪 𝛼-synuclein binds tau today.", 20, 23, "tau"),
        ("🧪患者服用布洛芬后", 6, 9, "布洛芬"),
        ("Fever rose.\r\nAspirin helped.", 12, 19, "Aspirin"),
        ("Fever rose.\r\nAspirin helped.", 13, 20, "Aspirin"),
    ],
)
def test_offsets_that_a_browser_counted_land_on_their_words(tmp_path, text, start, end, word):
    quoted = {"start": start, "end": end, "text": word, "labels": ["X"]}
    for spans in ([[start, end, "X"]], [quoted]):
        assert marked(one(tmp_path, {"text": text, "label": spans})[0]) == [("X", word)]


def test_label_studios_arrows_keep_their_direction(tmp_path):
    back = [("pain", "eases", "Aspirin")]
    assert linked(one(tmp_path, task("left"))[0]) == back
    assert linked(one(tmp_path, task("bi"))[0]) == LINKED + back


@pytest.mark.parametrize(
    ("record", "status", "entities"),
    [
        (task(was_cancelled=True), "skipped", 0),
        (task(result=[]), "done", 0),
        (task() | {"annotations": []}, "open", 0),
        (task() | {"annotations": [], "predictions": task()["annotations"]}, "draft", 2),
        (task(result=[{"type": "choices", "value": {"choices": ["Good"]}}]), "open", 0),
        (PRODIGY | {"spans": [], "relations": []}, "done", 0),
        (PRODIGY | {"answer": "reject"}, "open", 0),
        (PRODIGY | {"answer": "ignore"}, "skipped", 2),
        (PRODIGY | {"_view_id": "ner"}, "draft", 2),
        (DOCCANO | {"entities": [], "relations": []}, "open", 0),
    ],
)
def test_only_what_a_person_finished_is_done(tmp_path, record, status, entities):
    document, _ = one(tmp_path, record)
    assert (set(document.statuses), len(marked(document))) == ({status}, entities)


def test_of_several_annotations_the_ground_truth_is_read(tmp_path):
    record = task(ground_truth=True)
    record["annotations"].append({"result": []})
    document, (note,) = one(tmp_path, record)
    assert (marked(document), "more than once" in note) == (MARKED, True)


def test_prodigy_can_relate_a_word_that_has_no_label(tmp_path):
    link = PRODIGY["relations"][0] | {"head_span": {"start": 8, "end": 13, "label": None}}
    document, notes = one(tmp_path, PRODIGY | {"relations": [link]})
    assert (linked(document), len(notes)) == ([("eases", "eases", "pain")], 1)


def test_a_span_that_does_not_fit_is_reported_and_makes_a_draft(tmp_path):
    result = [region("a", "Drug", 0, "Aspirin"), region("b", "Sign", 14, "ache")]
    document, (note,) = one(tmp_path, task(result=result))
    assert (marked(document), set(document.statuses)) == (MARKED[:1], {"draft"})
    assert "line 1: left out a Sign, as it quotes 'ache', but the text there is 'pain'" in note


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ('{"text": "Two."', "line 3, column 1: not valid JSON"),
        ("7", "line 2: expected a record"),
        ('{"text": ["Two."]}', "line 2: .* should be a text"),
        ('{"text": "Two.", "label": [[0, "x", "A"]]}', "line 2: .* whole number, not 'x'"),
        ('{"text": "Two.", "spans": [{"start": 0, "label": "A"}]}', "line 2: .* lacks 'end'"),
        ('{"text": "Two.", "label": [[0, 3, ""]]}', "line 2: a label must be one line"),
        ('{"text": "Half \\ud83d."}', r"line 2 has U\+D83D"),
        ("[" * 100_000, "line 2: cannot be read"),
    ],
    ids=range(8),
)
def test_a_bad_record_names_its_line_and_adds_nothing(tmp_path, project, line, told):
    (tmp_path / "a.jsonl").write_text(f'{{"text": "One."}}\n{line}\n')
    with pytest.raises(aw.AnnotatorError, match=told):
        project.add(tmp_path / "a.jsonl")
    assert project.status()["documents"] == 0


def test_a_list_that_was_cut_short_is_refused(tmp_path):
    with pytest.raises(aw.AnnotatorError, match="ends before its list does"):
        read(tmp_path, "a.json", json.dumps(RECORDS)[:-1])


def test_a_field_named_data_does_not_make_a_task(tmp_path):
    record = {"text": TEXT, "data": {"source": "Notes of the ward round"}, "label": [[0, 7, "X"]]}
    (document,) = read(tmp_path, "a.jsonl", lines(record)).documents
    assert (document.text, marked(document)) == (TEXT, [("X", "Aspirin")])


def test_training_pairs_are_found_within_an_object(tmp_path):
    whole = {"classes": ["X"], "annotations": [[TEXT, {"entities": [[0, 7, "X"]]}]]}
    assert marked(read(tmp_path, "a.json", json.dumps(whole)).documents[0]) == [("X", "Aspirin")]


@pytest.mark.parametrize(
    "fields",
    [
        {"entities": [{"begin": 0, "end": 7, "label": "Drug"}]},
        {"entities": "[(0, 7, 'Drug')]"},
        {"tokens": TEXT.split(), "entities": [{"start": 2, "end": 3, "type": "Sign"}]},
        {"relations": [{"head": 0, "tail": 1, "type": "eases"}]},
    ],
)
def test_annotations_in_an_unknown_layout_are_kept_as_metadata_with_a_note(tmp_path, fields):
    corpus = read(tmp_path, "a.jsonl", lines({"text": TEXT, **fields}))
    (document,), (note,) = corpus.documents, corpus.notes
    assert (document.metadata, set(document.statuses), marked(document)) == (fields, {"open"}, [])
    assert f"line 1: {list(fields)[-1]!r} is kept as metadata" in note


def test_a_task_may_have_null_for_its_predictions(tmp_path):
    content = lines(task() | {"predictions": None})
    assert marked(read(tmp_path, "a.jsonl", content).documents[0]) == MARKED


def test_a_task_that_only_points_at_its_text_is_refused(tmp_path):
    record = task(result=[{"type": "labels", "value": {"start": 0, "end": 7, "labels": ["Drug"]}}])
    with pytest.raises(aw.AnnotatorError, match="the address of its text"):
        read(tmp_path, "a.jsonl", lines(record | {"data": {"text": "/data/upload/1/a.txt"}}))
