"""How long explore() takes on a large pool, measured in a real JupyterLab.

    python -m benchmarks.explore [--sentences 100000]

The pool is made of halves of the sample corpus's sentences. Every sentence gets a score, by an
engine that only looks words up, so that the times are the view's own. Each time runs from the
input to the change on the page.
"""

from __future__ import annotations

import argparse
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import expect

import annotator_widget as aw
from tests.browser.lab import REPOSITORY, open_lab

OPEN = """
import annotator_widget as aw
from tests.views.helpers import Memoriser
project = aw.Project("study", engine=Memoriser())
"""
# Resolves with the milliseconds from an input's change to the frame after the table's.
ANSWER = """([input, value]) => new Promise((resolve) => {
    const start = performance.now();
    const observer = new MutationObserver(() => {
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    });
    observer.observe(document.querySelector(".aw-pool"), { childList: true });
    input.value = value;
    input.dispatchEvent(new Event("input"));
})"""
INPUTS = {
    "Entities : relations": ["0.2", "0.9", "0.4", "0.7", "0.5"],
    "β": ["0.5", "2", "3", "0", "1"],
    "Search": ["pain", "blood", "the", "kidney disease", ""],
}


def build_project(folder: Path, count: int) -> None:
    sample, chance = REPOSITORY / "sample_corpus", random.Random(0)
    words = [sentence.text.split() for sentence in aw.read(sample).sentences("done")]
    lines = [
        " ".join([*a[: len(a) // 2], f"n{number}", *b[len(b) // 2 :]])
        for number in range(count)
        for a, b in [chance.sample(words, 2)]
    ]
    texts = {f"pool{i}": "\n".join(lines[i : i + 100]) for i in range(0, count, 100)}
    with aw.Project(folder) as project:
        project.add(sample, quiet=True)
        project.add(texts, split="lines", quiet=True)


def timed(what: str, action: Callable[[], object]) -> None:
    started = time.perf_counter()
    action()
    print(f"{what}: {time.perf_counter() - started:.2f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sentences", type=int, default=100_000)
    count = parser.parse_args().sentences
    with tempfile.TemporaryDirectory() as home, open_lab(Path(home)) as lab:
        build_project(lab.folder / "study", count)
        lab.python(OPEN)
        root = lab.page.locator(".aw-explore")

        def open_view() -> None:
            lab.run_cell("view = project.explore()\nview")
            root.locator(".aw-pool tbody tr").first.wait_for()

        timed("Table on screen, in a new kernel", open_view)
        timed("Then the first map", root.locator("canvas[data-points]").wait_for)
        lab.python("view.wait()")
        root.get_by_role("button", name="Score all").click()
        timed("Scoring all", lambda: expect(root).to_contain_text("sentences scored", timeout=9e5))
        lab.python("view.close()")
        timed("Table on screen, again", open_view)
        timed("Then its map", root.locator("canvas[data-points]").wait_for)
        lab.python("view.wait()")
        lab.page.wait_for_timeout(2_000)
        for name, values in INPUTS.items():
            field = root.get_by_label(name, exact=True).element_handle()
            times = [lab.page.evaluate(ANSWER, [field, value]) for value in values]
            print(f"{name}: median {statistics.median(times):.0f} ms, most {max(times):.0f} ms")
        state = "len(json.dumps(ipywidgets.Widget.get_manager_state()))"
        size = lab.python("import ipywidgets, json", value=state)
        print(f"Widget state, if the notebook is set to save it: {size / 1e3:.0f} kB")
        lab.python("project.close()")


if __name__ == "__main__":
    main()
