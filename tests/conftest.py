import os
from pathlib import Path

import pytest
from hypothesis import settings

import annotator_widget as aw
from tests.support import WordListEngine

# Tests that want the neural engine ask for it, and get a small real encoder.
os.environ["ANNOTATOR_WIDGET_ENGINE"] = "crf"
os.environ["ANNOTATOR_WIDGET_ENCODER"] = "sentence-transformers/all-MiniLM-L6-v2"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def corpora():
    """The folder of public corpora, which are not part of the repository."""
    folder = os.environ.get("ANNOTATOR_WIDGET_CORPORA")
    if not folder:
        pytest.skip("ANNOTATOR_WIDGET_CORPORA is not set")
    return Path(folder)


@pytest.fixture(scope="session")
def sample_corpus():
    return Path(__file__).parent.parent / "sample_corpus"


@pytest.fixture
def open_project(tmp_path):
    """Opens projects with an engine that finds nothing, and closes them afterwards."""
    opened = []

    def open_(name="study", **settings):
        opened.append(aw.Project(tmp_path / name, **{"engine": WordListEngine(), **settings}))
        return opened[-1]

    yield open_
    for project in opened:
        project.close()


@pytest.fixture
def project(open_project):
    return open_project(strategy="in-order")


@pytest.fixture(scope="session")
def cluster():
    """A client of two worker processes on this machine."""
    from distributed import Client, LocalCluster

    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **options) as local, Client(local) as client:
        yield client
