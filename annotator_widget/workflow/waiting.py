"""Waiting for the models, with word of how far they are."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.workflow.retraining import Update
from annotator_widget.workflow.workspace import Workspace

# Is given what is going on, and how much of it is done if that is known. It may raise, to stop.
Tell = Callable[[str, float | None], None]
_GLANCE_SECONDS = 0.2


def up_to_date(workspace: Workspace, tell: Tell, *, own_engine: bool) -> Update:
    """The result of a step that has seen every save so far.

    With `own_engine`, a stand-in will not do unless the project's engine cannot be had.
    """
    background = workspace.background
    earlier = background.result
    background.request()
    while True:
        is_idle, serving = background.wait(_GLANCE_SECONDS), workspace.serving
        stands_in = own_engine and serving.engine != workspace.settings.engine_name
        if is_idle and not (stands_in and (background.preparing or background.busy)):
            break
        tell(serving.note or "Learning from the done sentences.", serving.progress)
        time.sleep(_GLANCE_SECONDS * is_idle)
    if background.result is None or background.result is earlier:
        raise AnnotatorError(background.error or "The project was closed.")
    return background.result


@contextmanager
def progress_bar() -> Iterator[Tell]:
    """Shows on standard error, once the wait is long enough to notice."""
    from tqdm import tqdm

    form = "{desc} |{bar:20}| {elapsed}"
    with tqdm(total=1, bar_format=form, delay=2, leave=False, miniters=0) as bar:

        def tell(note: str, share: float | None) -> None:
            bar.set_description_str(note, refresh=False)
            bar.update((share or 0) - bar.n)

        yield tell
