"""The long runs of the fault tests: python -m benchmarks.faults RUN [--postgresql]

A run that loses or tears anything ends with an AssertionError.
"""

from __future__ import annotations

import argparse
import statistics
import tempfile
import time
from pathlib import Path

import psutil

import annotator_widget as aw
from tests import faults
from tests.databases import Server
from tests.support import User, mark

SAMPLE = Path(__file__).parents[1] / "sample_corpus"


def saving(project: aw.Project, address: str | None, count: int = 200) -> str:
    faults.add_pool(project, 20 * count)
    saves = faults.kill_while_saving(project, address, count)
    return f"{count} kills while saving: all {saves:,} acknowledged saves are there."


def importing(project: aw.Project, address: str | None, count: int = 200) -> str:
    cut = faults.kill_while_importing(project, address, SAMPLE, count)
    return f"{count} kills while importing: {cut} added nothing, and the rest everything."


def exporting(project: aw.Project, address: str | None, count: int = 200) -> str:
    project.add(SAMPLE, quiet=True)
    cut = faults.kill_while_exporting(project, address, project.folder.parent / "out", count)
    return f"{count} kills while exporting, {cut} before its end: no torn file; the next was whole."


def together(project: aw.Project, address: str | None, count: int = 40) -> str:
    faults.add_pool(project, 10 * count + 100)
    faults.save_at_once(project, address, 8, count)
    return f"8 processes saved {count} sentences each at once: none lost, none served twice."


def sitting(project: aw.Project, address: str | None, count: int = 2_000) -> str:
    """With the crf engine learning meanwhile."""
    project.engine, project.strategy, project.suggestions = "crf", "default", "keep"
    faults.add_pool(project, 2 * count)
    user, kernel = User(project), psutil.Process()
    lines = ["| Saves | Median, ms | Processor, ms | Kernel, MB | Worker, MB |", "|---" * 5 + "|"]
    for part in range(1, 6):
        times = []
        for _ in range(count // 5):
            item = user.item()
            user.visit(item)
            item["entities"] = []
            mark(item, "Dose", "Word"), mark(item, item["text"].split()[1], "Number")
            wall, cpu = time.perf_counter(), time.thread_time()
            user.save(item)
            times.append((time.perf_counter() - wall, time.thread_time() - cpu))
            user.answers.clear()
        wall, cpu = (1000 * statistics.median(own) for own in zip(*times, strict=True))
        own, worker = (
            sum(p.memory_info().rss for p in ps) / 1e6 for ps in ([kernel], kernel.children())
        )
        lines.append(
            f"| {part * count // 5:,} | {wall:.0f} | {cpu:.0f} | {own:.0f} | {worker:.0f} |"
        )
    return "\n".join(lines)


def main() -> None:
    runs = {run.__name__: run for run in (saving, importing, exporting, together, sitting)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", choices=runs)
    parser.add_argument("--postgresql", action="store_true", help="on a server that it starts")
    parser.add_argument("--count", type=int, nargs=1, default=[], help="kills or saves")
    options = parser.parse_args()
    address = Server(durable=True).new_database() if options.postgresql else None
    with (
        tempfile.TemporaryDirectory() as scratch,
        faults.opened(Path(scratch, "p"), address) as project,
    ):
        print(runs[options.run](project, address, *options.count))


if __name__ == "__main__":
    main()
