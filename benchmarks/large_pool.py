"""A million sentences, 5,000 of them done: python -m benchmarks.large_pool CORPORA FOLDER

The first run builds the project in FOLDER, and later ones reopen it. Each open sentence is the
first half of one of JNLPBA's and the second half of another. A scripted user saves what is
suggested through the widget's messages, while the models train.
"""

from __future__ import annotations

import argparse
import random
import resource
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import psutil

import annotator_widget as aw
from annotator_widget.formats.loaded import Corpus, Loaded
from benchmarks.corpora import jnlpba
from tests.support import User, wait_until

DONE = 5_000


def spliced(texts: list[str], count: int) -> Iterator[tuple[str, str]]:
    """Documents of ten lines."""
    chance = random.Random(0)
    halves = [
        (words[: len(words) // 2], words[len(words) // 2 :]) for words in map(str.split, texts)
    ]
    for number in range(count // 10):
        lines = (" ".join(chance.choice(halves)[0] + chance.choice(halves)[1]) for _ in range(10))
        yield f"pool-{number}", "\n".join(lines)


def build(project: aw.Project, corpora: Path, size: int) -> None:
    benchmark, done, count = jnlpba(corpora), [], 0
    for document in benchmark.train_documents:
        if count < DONE:
            done.append(Loaded(replace(document, standoff="")))
            count += len(document.ranges)
    pool = dict(spliced([sentence.text for sentence in benchmark.train], size - count))
    report("`add`", lambda: project.add(pool, split="lines", quiet=True))
    project.add(Corpus(done, benchmark.schema), quiet=True)


def measured(work: Callable[[], Any]) -> tuple[float, float, Any]:
    """Seconds by the clock and of this thread's processor time, and the result."""
    wall, cpu = time.perf_counter(), time.thread_time()
    result = work()
    return time.perf_counter() - wall, time.thread_time() - cpu, result


def report(name: str, work: Callable[[], Any]) -> Any:
    wall, cpu, result = measured(work)
    print(f"| {name} | {wall * 1000:,.0f} | {cpu * 1000:,.0f} |", flush=True)
    return result


def annotate(user: User, saves: int, pause: float) -> None:
    times: dict[str, list[tuple[float, float]]] = {"Save": [], "Save and next batch": []}
    most = 0
    for _ in range(saves):
        item, number = user.item(), user.widget.batch["number"]
        user.visit(item)
        time.sleep(pause)
        wall, cpu, _ = measured(lambda: user.save(item))  # noqa: B023
        times["Save" if user.widget.batch["number"] == number else "Save and next batch"] += [
            (wall, cpu)
        ]
        kernel = psutil.Process()
        most = max(most, sum(p.memory_info().rss for p in (kernel, *kernel.children())))
    for name, pairs in times.items():
        for share in (50, 95):
            wall, cpu = np.percentile(pairs, share, axis=0) * 1000
            print(f"| {name}, {share}th percentile of {len(pairs)} | {wall:.0f} | {cpu:.0f} |")
    print(f"| Memory of kernel and worker, MB | {most / 1e6:,.0f} | |")


def settle(project: aw.Project, user: User) -> None:
    """Wait until the project's own engine serves, with the working set encoded."""

    def status() -> dict[str, Any]:
        return user.widget.status | user.widget.status["serving"]

    wait_until(
        lambda: (
            status()["next_ready"]
            and status()["engine"] == project.engine
            and not (status()["learning"] or status()["note"])
        ),
        1800,
    )


def steps(project: aw.Project, user: User) -> None:
    """From a save until its ranking is there."""
    background = project._workspace.background

    def ranked_since(earlier: object) -> bool:
        return background.result is not earlier

    for _ in range(3):
        settle(project, user)
        is_ranked = partial(ranked_since, background.result)
        user.save()
        report("One step", partial(wait_until, is_ranked))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sentences", type=int, default=1_000_000)
    parser.add_argument("--saves", type=int, default=200)
    parser.add_argument("--pause", type=float, default=0.2, help="seconds before each save")
    parser.add_argument("--engine", default="crf")
    parser.add_argument("--database", help="a PostgreSQL address")
    options = parser.parse_args()
    print("| | Clock, ms | Processor, ms |\n|---|---|---|")

    def opened() -> aw.Project:
        return aw.Project(options.folder, engine=options.engine, database=options.database)

    is_new = not options.folder.exists()
    if is_new:
        build(opened(), options.corpora, options.sentences)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        print(f"| Most memory so far, with the texts, MB | {peak / 1e3:,.0f} | |")
    user = report(f"First sentence, {'new' if is_new else 'reopened'}", lambda: User(opened()))
    with opened() as project:
        if not is_new:
            steps(project, user)
            annotate(user, options.saves, options.pause)
        searches = [{"text": text} for text in ("lymphoma", "Kappa b site", "the", "лимфома")]
        searches += [{"label": "RNA"}, {"document": "pool-500"}, {"partly_finished": True}]
        for search in searches:
            report(f"Search for {search}", lambda: _searched(project, search))  # noqa: B023
        report("`status()`", project.status)


def _searched(project: aw.Project, search: dict[str, Any]) -> None:
    try:
        project.annotate(**search).close()
    except aw.AnnotatorError as error:
        assert "No sentence matches" in str(error)


if __name__ == "__main__":
    main()
