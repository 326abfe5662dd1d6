import pytest
import spacy
from spacy.tokens import Doc, DocBin

import annotator_widget as aw
from tests.formats.samples import LINKED, MARKED, linked, marked, rows


@pytest.fixture
def doc():
    words, spaces = ["Aspirin", "eases", " ", "pain"], [True, True, False, False]
    made = Doc(spacy.blank("en").vocab, words, spaces, ents=["B-Drug", "O", "O", "B-Sign"])
    made.user_data["._.", "rel", None, None] = {(0, 3): {"eases": 1.0}, (3, 0): {"eases": 0.0}}
    made.user_data["._.", "pmid", None, None] = "123"
    return made


def test_a_doc_bin_is_done_and_keeps_its_extensions_as_metadata(doc):
    (read,) = aw.read(DocBin(docs=[doc], store_user_data=True)).documents
    assert (read.text, read.statuses, read.metadata) == (doc.text, ("done",), {"pmid": "123"})
    assert (marked(read), linked(read)) == (MARKED, LINKED)


@pytest.mark.parametrize("context", ["a", {"id": "a"}])
def test_a_doc_with_its_context_keeps_its_entities(doc, context):
    corpus = aw.read([(doc, context)])
    assert rows(corpus) == [("a", doc.text, {"pmid": "123", "id": "a"})]
    assert (marked(corpus.documents[0]), corpus.documents[0].statuses) == (MARKED, ("draft",))


def test_a_pipeline_is_no_source():
    with pytest.raises(aw.AnnotatorError, match="not a spaCy Doc"):
        aw.read(spacy.blank("en"))
