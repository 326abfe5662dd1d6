"""Small files of each format, and plain views of what was read from them."""

import json

import annotator_widget as aw
from tests.support import write_files

TEXT = "Aspirin eases pain. Café helps."
MARKED = [("Drug", "Aspirin"), ("Sign", "pain")]
LINKED = [("Aspirin", "eases", "pain")]

TABLE = 'id,text,ward\nA1,"Cough, then ""fever"". Café spots.",North\nA2,NA,South\n'
CONLL = "Aspirin B-Drug\neases O\nback B-Sign\npain I-Sign\n. O\n\nCafé O\nhelps O\n"
MEDLINE = (
    "PMID- 123\nTI  - Aspirin eases\n      pain.\nAB  - It works. Café\n      helps too.\n"
    "AU  - Li X\nDP  - 2020 Jan\n\nPMID- 124\nTI  - Rest.\n"
)
PUBTATOR = (
    "1|t|Aspirin works\n1|a|It eases pain.\n1\t0\t7\tAspirin\tChemical\tMESH:D001241\n"
    "1\t23\t27\tpain\tDisease\tD010146\t\n1\tCID\tD001241\tD010146\n\n2|t|Rest.\n2|a|\n"
)
DOCCANO = {
    "id": 7,
    "text": TEXT,
    "entities": [
        {"id": 1, "label": "Drug", "start_offset": 0, "end_offset": 7},
        {"id": 2, "label": "Sign", "start_offset": 14, "end_offset": 18},
    ],
    "relations": [{"id": 1, "from_id": 1, "to_id": 2, "type": "eases"}],
    "Comments": [],
}
_SPANS = [{"start": 0, "end": 7, "label": "Drug"}, {"start": 14, "end": 18, "label": "Sign"}]
PRODIGY = {
    "text": TEXT,
    "meta": {"id": 7},
    "_input_hash": 1,
    "_view_id": "relations",
    "spans": _SPANS,
    "relations": [
        {"head": 0, "child": 2, "head_span": _SPANS[0], "child_span": _SPANS[1], "label": "eases"}
    ],
    "answer": "accept",
}


def region(id_, label, start, words):
    value = {"start": start, "end": start + len(words), "text": words, "labels": [label]}
    return {"id": id_, "type": "labels", "from_name": "label", "to_name": "text", "value": value}


def task(direction="right", **annotation):
    link = {"type": "relation", "from_id": "a", "to_id": "b", "labels": ["eases"]}
    result = [region("a", "Drug", 0, "Aspirin"), region("b", "Sign", 14, "pain")]
    result.append(link | {"direction": direction})
    return {"id": 7, "data": {"text": TEXT}, "annotations": [{"result": result, **annotation}]}


def lines(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def read(folder, name, content, **options):
    return aw.read(write_files(folder, {name: content}) / name, **options)


def rows(corpus):
    return [(document.name, document.text, document.metadata) for document in corpus.documents]


def marked(document):
    return [(e.label, e.text_in(document.text)) for e in document.annotations.entities]


def linked(document):
    words = {e.id: e.text_in(document.text) for e in document.annotations.entities}
    return [(words[r.source], r.label, words[r.target]) for r in document.annotations.relations]
