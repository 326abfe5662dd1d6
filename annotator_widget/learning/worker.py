"""A long-lived child process for heavy jobs, which would otherwise hold the kernel's GIL."""

from __future__ import annotations

import itertools
import os
import pickle
import subprocess
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any, TypeVar

import cloudpickle

from annotator_widget.corpus.errors import AnnotatorError

T = TypeVar("T")
# A job is given a dict that lasts as long as the process, to keep models in.
Job = Callable[[dict[str, Any]], T]
_Lane = SimpleQueue[tuple[int, bytes]]
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class WorkerDied(AnnotatorError):
    """The process ended in mid-job, or since the last one."""


class Worker:
    """Pickles pass only over the pipes between the two processes; none is ever stored.

    Jobs run one after another. Quick ones have a lane of their own, beside the job in progress.
    """

    def __init__(self) -> None:
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            # Jupyter's Interrupt goes to the kernel's whole process group.
            start_new_session=True,
        )
        self._tickets = itertools.count()
        self._waiting: dict[int, Future[bytes]] = {}
        self._sending = threading.Lock()
        self._death: str | None = None
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def run(self, job: Job[T], *, quick: bool = False, timeout: float | None = None) -> T:
        # Unlike pickle, cloudpickle can send an engine that was defined in a notebook cell.
        request, ticket, answer = cloudpickle.dumps(job), next(self._tickets), Future[bytes]()
        with self._sending:
            if self._death:
                raise WorkerDied(self._death)
            self._waiting[ticket] = answer
            assert self._process.stdin
            # The listener reports a death, with its cause.
            with suppress(OSError):
                pickle.dump((ticket, quick, request), self._process.stdin)
                self._process.stdin.flush()
        error, result = pickle.loads(answer.result(timeout))
        if error:
            raise error
        value: T = result
        return value

    def kill(self) -> None:
        """Safe from any thread: a `run` in progress raises `WorkerDied`."""
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        self.kill()
        self._listener.join()
        for stream in (self._process.stdin, self._process.stdout, self._log):
            with suppress(OSError):
                assert stream
                stream.close()

    def _listen(self) -> None:
        assert self._process.stdout
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                ticket, answer = pickle.load(self._process.stdout)
                self._waiting.pop(ticket).set_result(answer)
        last_words = self._last_words()
        with self._sending:
            self._death = last_words
        for waiting in self._waiting.values():
            waiting.set_exception(WorkerDied(last_words))

    def _last_words(self) -> str:
        self.kill()
        code = self._process.returncode
        self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - 300))
        last_line = "".join(self._log.read().decode(errors="replace").strip().splitlines()[-1:])
        cause = f"signal {-code}" if code < 0 else f"exit code {code}"
        return f"The model's process stopped ({cause}). {last_line}".strip()


def serve() -> None:
    """The child's main loop."""
    # What libraries print must not mix with the answers.
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    if hasattr(os, "nice"):
        os.nice(5)
    # A quick job waits for the GIL after each array operation, so the wait must be short.
    sys.setswitchinterval(0.0002)
    kept: dict[str, Any] = {}
    answering = threading.Lock()

    def work(lane: _Lane) -> None:
        while True:
            ticket, request = lane.get()
            answer = _answer(request, kept)
            with answering:
                pickle.dump((ticket, answer), answers)
                answers.flush()

    usual, quick = _Lane(), _Lane()
    threading.Thread(target=_receive, args=(sys.stdin.buffer, usual, quick), daemon=True).start()
    threading.Thread(target=work, args=(quick,), daemon=True).start()
    work(usual)


def _answer(request: bytes, kept: dict[str, Any]) -> bytes:
    try:
        return bytes(cloudpickle.dumps((None, pickle.loads(request)(kept))))
    except Exception as error:
        told = str(error) if isinstance(error, AnnotatorError) else f"The model failed: {error!r}"
        portable = AnnotatorError(told)
        portable.add_note(traceback.format_exc())
        return pickle.dumps((portable, None))


def _receive(requests: IO[bytes], usual: _Lane, quick: _Lane) -> None:
    try:
        while True:
            ticket, is_quick, request = pickle.load(requests)
            (quick if is_quick else usual).put((ticket, request))
    finally:
        # The pipe closes when the parent ends, however it ends.
        os._exit(0)
