"""Damaged and generated files give a clear error or a sound corpus, and nothing else."""

import copy
import json
import os
import tempfile
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import annotator_widget as aw
from annotator_widget.formats.brat.collection import Collection
from annotator_widget.formats.manifest import to_json
from tests.formats import samples
from tests.support import write_files

EXAMPLES = settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", 100)))
OWN = {
    "id": "a",
    "text": samples.TEXT,
    "metadata": {"ward": "North"},
    "sentences": [{"start": 0, "end": 19, "status": "done", "note": "Hm."}],
    "entities": [
        {"id": "T1", "label": "Drug", "spans": [[0, 7]], "attributes": {"Neg": True}},
        {"id": "T2", "label": "Sign", "start": 14, "end": 18, "confidence": 0.5},
    ],
    "relations": [{"id": "R1", "label": "eases", "source": "T1", "target": "T2"}],
    "tokens": [[0, 7], [8, 13], [14, 19]],
    "brat": "T1\tDrug 0 7\tAspirin\n",
}
TOKENS = {"document": "d", "tokens": ["a", "b"], "ner_tags": ["B-X", "B-Y"], "metadata": "{}"}
TOKENS |= {"status": "done", "relations": [{"label": "r", "source": 0, "target": 1}]}
PRODIGY = samples.PRODIGY | {"tokens": [{"text": "Aspirin", "start": 0, "end": 7}]}
RECORDS = [samples.DOCCANO, PRODIGY, samples.task(), OWN, TOKENS]
ANN = (
    "T1\tDrug 0 7\tAspirin\nT2\tSign 8 13;14 18\teases pain\nR1\tr Arg1:T1 Arg2:T2\nA1\tNeg T1 x\n"
    "E1\tDrug:T1 Theme:T2\n*\tOR T1 T2\n#1\tAnnotatorNotes T2\thm\nN1\tReference T1 a:b\tc\n"
)
CONF = "[entities]\nDrug\n\tSign\n[relations]\n<A>=Drug|Sign\nr Arg1:<A>, Arg2:<ANY>\n"
FILES = {
    "a.csv": samples.TABLE,
    "a.conll": samples.CONLL,
    "a.nbib": samples.MEDLINE,
    "a.pubtator": samples.PUBTATOR,
    "a.jsonl": samples.lines(samples.DOCCANO, samples.DOCCANO),
    "a.txt": samples.CONLL,
    "a.ann": ANN,
    "annotation.conf": CONF + "[attributes]\nNeg Arg:<ENTITY>, Value:x|y\n",
}
PIECES = st.sampled_from([*'\t\n\r ,;"|#-:[]{}09O\0\ufeff\xa0\u2028🧪', "", "B-", "\n\n", "9" * 30])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 40) | st.floats() | PIECES | st.just("\ud83d"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(PIECES, inner, max_size=2),
    max_leaves=4,
)


def check(files, name):
    with tempfile.TemporaryDirectory() as folder:
        try:
            corpus = aw.read(write_files(Path(folder), files) / name)
        except aw.AnnotatorError as error:
            assert folder in str(error)
            return
    for document in corpus.documents:
        edges = [0, *(edge for span in document.ranges for edge in span), len(document.text)]
        assert all(before <= after for before, after in pairwise(edges))
        assert len(document.statuses) == len(document.ranges)
        entities = document.annotations.entities
        assert all(entity.text_in(document.text).strip() for entity in entities)
        assert sum(len(s.annotations.entities) for s in document.sentences()) == len(entities)
        assert len({one.id for one in document.annotations}) == len(document.annotations)
        assert json.loads(to_json(document.metadata)).keys() == document.metadata.keys()
        Collection(corpus.schema).add_whole(document)


@pytest.mark.parametrize("name", FILES)
@EXAMPLES
@given(st.lists(st.tuples(st.floats(0, 1), st.integers(0, 12), PIECES), min_size=1, max_size=5))
def test_a_damaged_file(name, changes):
    content = FILES[name]
    for share, length, piece in changes:
        at = int(share * len(content))
        content = content[:at] + piece + content[at + length :]
    if name in ("a.ann", "annotation.conf"):
        check({"a.txt": samples.TEXT, "a.ann": ANN, name: content}, "a.txt")
    else:
        check({name: content}, name)


@pytest.mark.parametrize("name", ["a.csv", "a.conll", "a.nbib", "a.pubtator", "a.json", "a.txt"])
@EXAMPLES
@given(st.binary(max_size=30) | st.lists(PIECES, max_size=20).map("".join))
def test_a_file_of_anything(name, content):
    check({name: content}, name)


def places(value):
    keys = value if isinstance(value, dict) else range(len(value)) if type(value) is list else ()
    for key in keys:
        yield value, key
        yield from places(value[key])


@pytest.mark.parametrize("original", RECORDS, ids=range(len(RECORDS)))
@EXAMPLES
@given(st.integers(0, 1000), VALUES, st.booleans())
def test_a_record_with_a_wrong_or_missing_value(original, where, value, is_missing):
    record = copy.deepcopy(original)
    holder, key = (found := list(places(record)))[where % len(found)]
    holder[key] = value
    if is_missing:
        del holder[key]
    check({"a.jsonl": json.dumps(record)}, "a.jsonl")
