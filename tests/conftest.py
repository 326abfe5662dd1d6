import os
from pathlib import Path

import pytest
from hypothesis import settings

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
