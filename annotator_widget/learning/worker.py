"""A long-lived child process for heavy jobs, which would otherwise hold the kernel's GIL."""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any, TypeVar

import cloudpickle

from annotator_widget.corpus.errors import AnnotatorError

T = TypeVar("T")
# A job is given a dict that lasts as long as the process, to keep models in.
Job = Callable[[dict[str, Any]], T]
_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


class WorkerDied(AnnotatorError):
    """The process ended in mid-job, or since the last one."""


class Worker:
    """Pickles pass only over the pipes between the two processes; none is ever stored."""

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

    def run(self, job: Job[T]) -> T:
        requests, answers = self._process.stdin, self._process.stdout
        assert requests and answers
        # Unlike pickle, cloudpickle can send an engine that was defined in a notebook cell.
        request = cloudpickle.dumps(job)
        try:
            pickle.dump(request, requests)
            requests.flush()
            error, result = pickle.load(answers)
        except (EOFError, OSError, pickle.UnpicklingError) as failure:
            raise WorkerDied(self._last_words()) from failure
        if error:
            raise error
        answer: T = result
        return answer

    def kill(self) -> None:
        """Safe from any thread: a `run` in progress raises `WorkerDied`."""
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        self.kill()
        for stream in (self._process.stdin, self._process.stdout, self._log):
            with suppress(OSError):
                assert stream
                stream.close()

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
    jobs: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_receive, args=(sys.stdin.buffer, jobs), daemon=True).start()
    kept: dict[str, Any] = {}
    while True:
        try:
            answer = cloudpickle.dumps((None, pickle.loads(jobs.get())(kept)))
        except Exception as error:
            told = (
                str(error) if isinstance(error, AnnotatorError) else f"The model failed: {error!r}"
            )
            portable = AnnotatorError(told)
            portable.add_note(traceback.format_exc())
            answer = pickle.dumps((portable, None))
        answers.write(answer)
        answers.flush()


def _receive(requests: IO[bytes], jobs: SimpleQueue[bytes]) -> None:
    try:
        while True:
            jobs.put(pickle.load(requests))
    finally:
        # The pipe closes when the parent ends, however it ends.
        os._exit(0)
