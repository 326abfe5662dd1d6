"""How long an edit takes to draw, in Chromium with no kernel.

    python -m benchmarks.drawing [--width 1200]

The edits select and delete an entity, and undo that, in turn. Wall time runs from the key until
the page is laid out. CPU time is all that the page's main thread does, painting included.
"""

from __future__ import annotations

import argparse
import random
import statistics
import tempfile
from itertools import permutations
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

import annotator_widget as aw
from annotator_widget.widgets.assets import module_source, stylesheet
from tests.browser.lab import launch_chromium

SIZES = {"usual": (20, 6, 5), "crowded": (130, 60, 80)}
EDITS = 40

_RENDER = """async ([source, traits]) => {
    const blob = new Blob([source], { type: "text/javascript" });
    const { render } = (await import(URL.createObjectURL(blob))).default;
    const model = { get: (name) => traits[name], send() {}, on() {}, off() {} };
    await render({ model, el: document.body });
}"""
_EDIT = """async (edits) => {
    const root = document.querySelector(".aw-root");
    const press = (key, ctrlKey) =>
        root.dispatchEvent(new KeyboardEvent("keydown", { key, ctrlKey }));
    const labels = () => root.querySelectorAll(".aw-entity-label:not(.aw-continued)").length;
    root.focus();
    const times = [];
    for (let edit = 0; edit < edits; edit++) {
        const [undoes, before, start] = [edit % 2 === 1, labels(), performance.now()];
        if (undoes) press("z", true);
        else for (const key of ["n", "Delete"]) press(key, false);
        root.offsetHeight;
        times.push(performance.now() - start);
        if (labels() !== before + (undoes ? 1 : -1)) throw new Error("The edit was not drawn");
        await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
    }
    return times;
}"""


def traits_of(folder: Path, words: int, entities: int, arcs: int) -> dict[str, object]:
    """Entities of one to three words, which may overlap, and arcs between any two of them."""
    chance = random.Random(0)
    text = " ".join(f"word{index:03}" for index in range(words))
    lines = []
    for n, word in enumerate(sorted(chance.sample(range(words - 3), entities))):
        start, end = 8 * word, 8 * (word + chance.randint(1, 3)) - 1
        lines.append(f"T{n}\tLabel{n % 8 + 1} {start} {end}\t{text[start:end]}")
    pairs = chance.sample(list(permutations(range(entities), 2)), arcs)
    lines += [f"R{n}\trelates Arg1:T{a} Arg2:T{b}" for n, (a, b) in enumerate(pairs)]
    (folder / "a.txt").write_text(text)
    (folder / "a.ann").write_text("\n".join(lines))
    with aw.Project(folder / "study", engine="crf", suggestions="off") as project:
        project.add(folder / "a.txt", split="lines", status="draft", quiet=True)
        state = project.annotate(text).get_state()
    return {name: state[name] for name in ("project", "schema", "batch", "status")}


def time_edits(page: Page, traits: dict[str, object]) -> tuple[list[float], float]:
    page.set_content(f'<style>{stylesheet()}</style><body style="margin:0">')
    page.evaluate(_RENDER, [module_source(), traits])
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy() -> float:
        metrics = tools.send("Performance.getMetrics")["metrics"]
        return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

    before = busy()
    times = page.evaluate(_EDIT, EDITS)
    return times, 1000 * (busy() - before) / EDITS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--width", type=int, default=1200)
    viewport = {"width": parser.parse_args().width, "height": 1000}
    print("| Sentence | Entities | Arcs | Median (ms) | Worst (ms) | Mean CPU (ms) |")
    print("|---|--:|--:|--:|--:|--:|")
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        for name, (words, entities, arcs) in SIZES.items():
            with tempfile.TemporaryDirectory() as folder:
                traits = traits_of(Path(folder), words, entities, arcs)
            times, cpu = time_edits(browser.new_page(viewport=viewport), traits)
            figures = f"{statistics.median(times):.1f} | {max(times):.1f} | {cpu:.1f}"
            print(f"| {name} | {entities} | {arcs} | {figures} |")
        browser.close()


if __name__ == "__main__":
    main()
