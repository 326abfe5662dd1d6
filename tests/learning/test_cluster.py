import os
import signal

import pandas as pd
import pytest

import annotator_widget as aw
from annotator_widget.learning.cluster import spread


def test_results_keep_their_order_when_a_worker_is_killed(cluster, tmp_path):
    def work(offset, part):
        if part == 7 and not (tmp_path / "killed").exists():
            (tmp_path / "killed").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return offset + part

    assert list(spread(work, 100, range(20), cluster)) == list(range(100, 120))
    assert (tmp_path / "killed").exists()


@pytest.mark.parametrize("engine", ["crf", "neural"])
def test_predictions_equal_the_local_ones(cluster, open_project, sample_corpus, engine):
    project = open_project(engine=engine)
    project.add(sample_corpus / "diabetes-leaflet.txt")
    model = project.train()
    texts = [sentence.text for sentence in aw.read(sample_corpus).sentences()]

    def found(**options):
        documents = model.predict(texts, **options).documents
        return [[one.claim for one in document.annotations] for document in documents]

    assert found(cluster=cluster) == found()
    assert any(found())


@pytest.mark.filterwarnings("ignore:.*in the pool too")
def test_a_simulation_equals_the_local_one(cluster, sample_corpus):
    def run(**options):
        rows = aw.simulate(sample_corpus, sample_corpus, seed=[0, 1], sentences=20, **options)
        return pd.DataFrame(rows).drop(columns="seconds")

    pd.testing.assert_frame_equal(run(cluster=cluster), run())


def test_sentences_encoded_on_a_cluster_are_not_encoded_again(cluster, open_project, sample_corpus):
    project = open_project(engine="neural")
    project.add(sample_corpus / "diabetes-leaflet.txt")
    count = project.status()["sentences"]
    assert project.encode(cluster=cluster).summary == f"Encoded {count} sentences."
    assert project.encode().summary == "Encoded 0 sentences."


def test_an_address_is_not_a_cluster():
    with pytest.raises(aw.AnnotatorError, match="Dask cluster or its Client"):
        list(spread(max, 0, [1], "somewhere"))
