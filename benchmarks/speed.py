"""Time each feature at the usual size and at ten times that: python -m benchmarks.speed CORPORA"""

from __future__ import annotations

import argparse
import contextlib
import io
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import annotator_widget as aw
from annotator_widget.corpus.documents import Sentence
from annotator_widget.learning.settings import Settings
from annotator_widget.learning.step import Learner
from benchmarks.corpora import Benchmark, ehealthkd, jnlpba

# Seconds for one step of the first paper's prototype on the same job, on two cores.
PROTOTYPE_STEP = 55
CRF = Settings(engine="crf")
Row = tuple[str, ...]


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    with contextlib.redirect_stdout(io.StringIO()):
        work()
    return time.perf_counter() - started


def command(*arguments: object) -> float:
    program = Path(sys.executable).with_name("annotator-widget")
    line = [str(program), *map(str, arguments)]
    return timed(lambda: subprocess.run(line, check=True, capture_output=True))


def file_times(source: Path, scratch: Path, model: Path) -> dict[str, float]:
    project = aw.Project(scratch / "python")
    return {
        "`add`": timed(lambda: project.add(source)),
        "`add`, command": command("add", scratch / "command", source),
        "`add` again": timed(lambda: project.add(source)),
        "`status`, command": command("status", scratch / "command"),
        "`entities()`": timed(project.entities),
        "`export`": timed(lambda: project.export(scratch / "python-out")),
        "`export`, command": command("export", scratch / "command", scratch / "command-out"),
        "`predict`, command": command("predict", model, source, scratch / "predicted"),
        "`evaluate`, command": command("evaluate", source, scratch / "predicted"),
    }


def files(corpora: Path, scratch: Path) -> Iterator[Row]:
    """JNLPBA's first 200 training documents, and all 2,000."""
    large, small = corpora / "jnlpba/train", scratch / "small"
    small.mkdir()
    for path in sorted(large.iterdir())[:400]:
        shutil.copyfile(path, small / path.name)
    trainer = aw.Project(scratch / "trainer", engine="crf")
    trainer.add(small, quiet=True)
    trainer.train(scratch / "model")
    few, many = (
        file_times(source, scratch / name, scratch / "model")
        for name, source in (("few", small), ("many", large))
    )
    yield "Seconds", "200 documents", "2,000 documents"
    yield from ((name, f"{few[name]:.2f}", f"{many[name]:.2f}") for name in few)


def step_times(
    done: list[Sentence], texts: list[str], data: Benchmark, settings: Settings
) -> tuple[float, float]:
    """The first step, and the median of three more, each after ten more sentences are done."""
    learner, pool = Learner(data.language), dict(enumerate(texts))
    first, *later = (
        timed(lambda n=n: learner.step(settings, data.schema, done[: len(done) - n], pool))
        for n in (30, 20, 10, 0)
    )
    return first, statistics.median(later)


def ehealthkd_open(data: Benchmark) -> list[str]:
    """The corpus has 1,299 sentences. The other open ones are pool sentences with a word added."""
    return [s.text for s in data.test] + [f"Además, {s.text}" for s in data.train[:700]]


def steps(corpora: Path, scratch: Path) -> Iterator[Row]:
    yield "One step", "First, s", "Later, s", "Against the prototype's 55 s"
    spanish, english = ehealthkd(corpora), jnlpba(corpora)
    for pipeline in (None, "es_core_news_md"):
        first, later = step_times(
            spanish.train, ehealthkd_open(spanish), spanish, CRF.changed(pipeline=pipeline)
        )
        name = f"eHealth-KD, 999 done, 1,000 open, {pipeline or 'blank'}"
        yield name, f"{first:.1f}", f"{later:.2f}", f"{PROTOTYPE_STEP / later:.0f} times faster"
    sentences = english.train
    for size in (500, 5_000):
        texts = [sentence.text for sentence in sentences[-size:]]
        first, later = step_times(sentences[:size], texts, english, CRF)
        yield f"JNLPBA, {size:,} done, {size:,} open, blank", f"{first:.1f}", f"{later:.2f}", ""


def start(corpora: Path, scratch: Path) -> Iterator[Row]:
    code = "import time; t = time.perf_counter(); import annotator_widget; "
    code += "print(time.perf_counter() - t)"
    runs = [float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(5)]
    yield "Start", "Seconds"
    yield "`import annotator_widget`", f"{statistics.median(runs):.3f}"


def print_table(table: Iterable[Row]) -> None:
    head, *rows = table
    for row in (head, ["---"] * len(head), *rows):
        print(f"| {' | '.join(row)} |")
    print(flush=True)


def main() -> None:
    tables = {table.__name__: table for table in (start, files, steps)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--only", choices=tables)
    arguments = parser.parse_args()
    for name in [arguments.only] if arguments.only else tables:
        with tempfile.TemporaryDirectory() as scratch:
            print_table(tables[name](arguments.corpora, Path(scratch)))


if __name__ == "__main__":
    main()
