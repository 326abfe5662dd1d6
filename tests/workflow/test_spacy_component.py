import shutil
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import DocBin

import annotator_widget as aw
from tests.formats.samples import marked

TEXT = "Metformin treats diabetes.  Aspirin/ibuprofen eases pain."


@pytest.fixture(scope="module")
def model(tmp_path_factory, sample_corpus):
    folder = tmp_path_factory.mktemp("spacy")
    with aw.Project(folder / "study", engine="crf") as project:
        project.add(sorted(sample_corpus.glob("[d-p]*.txt")))
        project.train(folder / "model")
    return folder / "model"


def test_the_component_gives_what_the_model_finds(model):
    nlp = spacy.blank("en")
    nlp.add_pipe("annotator_widget", config={"model": str(model)})
    found = aw.load_model(model)(TEXT)
    doc, empty = nlp.pipe([TEXT, ""])
    spans = doc.spans["sc"]
    assert [(s.label_, s.start_char, s.end_char) for s in spans] == [
        (e.label, e.start, e.end) for e in found.entities
    ]
    first = doc._.relations[0]
    ends = (spans[first["source"]].text, spans[first["target"]].text)
    assert (ends, len(doc._.relations)) == (("Metformin", "diabetes"), len(found.relations))
    assert (doc.text, doc.ents[0].text, empty.ents) == (TEXT, "Metformin", ())


def test_a_saved_pipeline_loads_with_no_import_and_no_original(model, tmp_path):
    shutil.copytree(model, tmp_path / "model")
    nlp = spacy.blank("en")
    nlp.add_pipe("annotator_widget", config={"model": str(tmp_path / "model")})
    nlp.to_disk(tmp_path / "pipeline")
    shutil.rmtree(tmp_path / "model")
    program = f"import spacy; print(spacy.load('pipeline')({TEXT!r}).ents[0])"
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert printed == "Metformin\n"


def test_a_pipelines_docs_are_drafts_and_a_doc_bin_is_done():
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    unmarked = nlp("Rest\nwell. Drink.")
    nlp.add_pipe("entity_ruler").add_patterns([{"label": "Drug", "pattern": "Metformin"}])
    (document,) = aw.read(nlp.pipe([TEXT])).documents
    assert (marked(document), document.statuses) == ([("Drug", "Metformin")], ("draft",) * 2)
    done, unread = aw.read(DocBin(docs=[nlp(TEXT), unmarked])).documents
    assert (done.statuses, unread.statuses) == (("done",) * 2, ("open",) * 2)
    assert [s.text for s in aw.read(unmarked).sentences()] == ["Rest\nwell.", "Drink."]
