import pytest

from tests.browser.annotator import Annotator
from tests.browser.lab import open_lab


# Playwright keeps an event loop running, which must end before other folders' tests start.
@pytest.fixture(scope="package")
def lab(tmp_path_factory):
    with open_lab(tmp_path_factory.mktemp("lab")) as opened:
        yield opened


@pytest.fixture
def widget(lab):
    yield Annotator(lab)
    lab.command("notebook:clear-all-cell-outputs")
    lab.python("if 'project' in globals(): project.close()")
    assert lab.take_own_errors() == []
