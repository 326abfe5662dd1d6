"""The kernel thread that keeps a result up to date while the user works."""

from __future__ import annotations

import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, Generic, TypeVar

from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.learning.serving import Serving
from annotator_widget.learning.worker import Job, Worker, WorkerDied

T = TypeVar("T")
R = TypeVar("R")
_ATTEMPTS = 3
_SECONDS_BETWEEN_ATTEMPTS = 0.5


class Background(Generic[T]):
    """Runs `make_job()` in a worker process after each `request`, and tells `on_change`.

    Requests that arrive during a job are merged into one more job. The last `result` stands
    until a new one is there, whatever goes wrong. Between jobs it runs `chore`, again and again
    for as long as that reports progress.
    """

    def __init__(
        self,
        make_job: Callable[[], Job[T]],
        chore: Job[Serving | None],
        on_change: Callable[[], None],
    ) -> None:
        self.result: T | None = None
        self.serving: Serving | None = None
        self.error: str | None = None
        self._make_job, self._chore, self._on_change = make_job, chore, on_change
        self._changed = threading.Condition()
        # Held for each job. Whoever else holds it has the cores, and the next job waits.
        self.turn = threading.Lock()
        self._requested = self._running = self._closed = False
        self._calls: deque[tuple[Job[Any], Future[Any]]] = deque()
        self._worker: Worker | None = None
        self._deaths = 0
        self._thread = threading.Thread(target=self._loop, name="annotator-widget", daemon=True)
        self._thread.start()

    @property
    def busy(self) -> bool:
        return self._requested or self._running

    @property
    def preparing(self) -> bool:
        return self.serving is not None and self.serving.progress is not None

    def request(self) -> None:
        with self._changed:
            self._requested = True
            self._changed.notify_all()

    def wait(self, timeout: float | None = None) -> bool:
        """Block until every request so far has been served; False if the time ran out."""
        with self._changed:
            return self._changed.wait_for(lambda: self._closed or not self.busy, timeout)

    def call(self, job: Job[R]) -> R:
        """Run another job in the same worker, and wait for its answer."""
        future: Future[R] = Future()
        with self._changed:
            self._require_open()
            self._calls.append((job, future))
            self._changed.notify_all()
        try:
            return future.result()
        finally:
            future.cancel()

    def ask(self, job: Job[R], seconds: float) -> R | None:
        """Run a small job beside the one in progress. None if it fails or takes too long."""
        worker = self._worker
        try:
            return worker.run(job, quick=True, timeout=seconds) if worker else None
        except (AnnotatorError, TimeoutError):
            return None

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
            if self._worker:
                self._worker.kill()
        self._thread.join()

    def _require_open(self) -> None:
        if self._closed:
            raise AnnotatorError("The project was closed.")

    def _loop(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(
                    lambda: self._closed or self._calls or self._requested or self.preparing
                )
                call = self._calls.popleft() if self._calls else None
                if call is None:
                    if self._closed:
                        break
                    self._running, self._requested = self._requested, False
            if call is None:
                self._update()
            elif call[1].set_running_or_notify_cancel():
                try:
                    call[1].set_result(self._run(call[0]))
                except Exception as error:
                    call[1].set_exception(error)
        if self._worker:
            self._worker.close()

    def _update(self) -> None:
        deaths, started = self._deaths, time.monotonic()
        try:
            if self._running:
                self.result = self._run(self._make_job())
                # News of a restart stays up until the update after it, so that it can be read.
                if self._deaths == deaths:
                    self.error = None
                if self.preparing:
                    self._tell()
            # Chores get as long as the job took, so that a stream of saves cannot starve them.
            until = 2 * time.monotonic() - started
            while self._do_a_chore() and time.monotonic() < until and not self._calls:
                self._tell()
        except Exception as error:
            self.error, self.serving = str(error) or repr(error), None
        with self._changed:
            self._running = False
        self._tell()
        with self._changed:
            self._changed.notify_all()

    def _do_a_chore(self) -> bool:
        """Says whether there are more."""
        serving = self._run(self._chore)
        if serving is None or serving.outdated:
            self.request()
        self.serving = serving
        return self.preparing

    def _run(self, job: Job[R], attempts: int = _ATTEMPTS) -> R:
        with self._changed:
            self._require_open()
            worker = self._worker = self._worker or Worker()
        try:
            with self.turn:
                return worker.run(job)
        except WorkerDied as death:
            with self._changed:
                self._worker = None
            worker.close()
            self._deaths += 1
            if attempts == 1:
                raise
            self.error = f"{death} It was restarted."
        self._tell()
        with self._changed:
            self._changed.wait_for(lambda: self._closed, _SECONDS_BETWEEN_ATTEMPTS)
        return self._run(job, attempts - 1)

    def _tell(self) -> None:
        try:
            if not self._closed:
                self._on_change()
        except Exception as error:
            # An exception that left this thread would show nowhere, and end all learning.
            self.error = str(error) or repr(error)
