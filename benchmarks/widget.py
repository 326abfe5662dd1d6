"""How long the user waits, measured in a real JupyterLab.

    python -m benchmarks.widget CORPUS [--engine crf] [--done 200] [--batches 10] [--split S]

CORPUS is a brat folder. Its first documents come in as done, so that there is something to train
on, and the rest as plain text. Times are taken in the page, and those that end on screen run until
the frame after the change. For relations, an entity with suggested arcs is deleted and drawn again,
just after another sentence has been saved; the time runs from its label to the arcs' return.
"""

from __future__ import annotations

import argparse
import math
import os
import platform
import shutil
import statistics
import tempfile
from collections import defaultdict
from pathlib import Path

from playwright.sync_api import expect

import annotator_widget as aw
from annotator_widget.corpus.words import word_spans
from tests.browser.lab import Lab, open_lab

BATCH_SIZE = 10
OPENINGS = 3
RELINKS = 15

# `stopwatch(isOver, painted)` resolves with the milliseconds from the next Enter key.
_STOPWATCH = """() => {
    window.text = (selector) => document.querySelector(selector)?.textContent;
    window.stopwatch = (isOver, painted, patience) => new Promise((resolve) => {
        const start = ({ key, timeStamp }) => {
            if (key !== "Enter") return;
            removeEventListener("keydown", start, true);
            const stop = () => resolve(performance.now() - timeStamp);
            const observer = new MutationObserver(() => {
                if (!isOver()) return;
                observer.disconnect();
                if (painted) requestAnimationFrame(() => setTimeout(stop));
                else stop();
            });
            observer.observe(document.body, { childList: true, subtree: true });
            setTimeout(() => resolve(Infinity), patience);
        };
        addEventListener("keydown", start, true);
    });
}"""

# Saves a sentence that is not on screen, which sets training off.
_TEACH = """
from annotator_widget.workflow.edits import Edit
from annotator_widget.workflow.sitting import Sitting
sitting = Sitting(project._workspace)
# With more suggestions shown, more sentences have arcs to time.
sitting.set_least(0.2)
spare = [int(one) for one in project.sentences().query("status == 'open'").sentence]
def teach():
    sitting.edit(Edit("save", spare.pop(), aw.Annotations()))
    project._workspace.notify()
"""
_SUGGESTED_ARCS = "document.querySelectorAll('.aw-arc.aw-suggested').length"

Timings = dict[str, list[float]]


def build_project(
    corpus: Path, folder: Path, *, done: int, split: str, engine: str
) -> dict[str, int]:
    pool = folder / "pool"
    pool.mkdir()
    with aw.Project(folder / "study", batch_size=BATCH_SIZE, engine=engine) as project:
        texts = sorted(corpus.rglob("*.txt"))
        while texts and project.status()["done"] < done:
            project.add(texts.pop(0), split=split, quiet=True)
        for index, text in enumerate(texts):
            shutil.copy(text, pool / f"{index}-{text.name}")
        project.add(pool, split=split, quiet=True)
        # This waits for the encoder, so that the engine that was asked for is the one timed.
        project.uncertainty()
        return project.status()


def timed(
    lab: Lab, key: str, condition: str, *, painted: bool = True, patience: int = 60_000
) -> float:
    script = f"rest => {{ window.lap = stopwatch(() => {condition}, ...rest); }}"
    lab.page.evaluate(script, [painted, patience])
    lab.page.keyboard.press(key)
    return float(lab.page.evaluate("window.lap"))


def time_opening(lab: Lab, timings: Timings) -> None:
    for _ in range(OPENINGS):
        lab.restart_kernel()
        lab.python("import annotator_widget as aw; project = aw.Project('study')")
        lab.command("notebook:clear-all-cell-outputs")
        lab.page.locator(".jp-Cell .cm-content").first.fill("(shown := project.annotate())")
        milliseconds = timed(lab, "Control+Enter", "text('.aw-line')")
        timings["annotate() to sentence, new kernel"].append(milliseconds)


def time_batch(lab: Lab, timings: Timings, *, let_it_learn: bool) -> None:
    root = lab.page.locator(".aw-root")
    learning = root.get_by_text("learning")
    root.focus()
    for _ in range(BATCH_SIZE - 1):
        milliseconds = timed(lab, "Enter", "text('.aw-saving') === 'Saved'", painted=False)
        timings["save to acknowledgement"].append(milliseconds)
        # Even a fast reader leaves a moment between sentences.
        lab.page.wait_for_timeout(150)
    if let_it_learn:
        expect(learning).to_have_count(0, timeout=600_000)
    state = "in mid-training" if learning.count() else "model idle"
    batch = root.locator(".aw-batch").text_content()
    milliseconds = timed(lab, "Enter", f"text('.aw-batch') !== {batch!r} && text('.aw-line')")
    timings[f"last save to next batch, {state}"].append(milliseconds)
    expect(root.locator(".aw-saving")).to_have_text("Saved")


def time_relations(lab: Lab, timings: Timings) -> None:
    """Times the sentence on screen, if it has a suggested arc."""
    root, keys = lab.page.locator(".aw-root"), lab.page.keyboard
    expect(root.locator(".aw-saving")).to_have_text("Saved")
    lab.page.wait_for_timeout(200)
    on_screen = "next(i for i in shown.batch['items'] if i['id'] == shown.batch['position'])"
    item = lab.python(value=on_screen)
    ends = {link["source"] for link in item["relations"]}
    starts, stops = zip(*word_spans(item["text"]), strict=True)
    for entity in item["entities"]:
        (start, stop), *others = entity["spans"]
        if entity["id"] in ends and not others and start in starts and stop in stops:
            break
    else:
        return
    root.locator(f'.aw-label[data-id="{entity["id"]}"]').first.click(position={"x": 4, "y": 8})
    first, last = starts.index(start), stops.index(stop)
    extend = ["Shift+ArrowRight"] * (last - first + 1)
    for key in ["Delete", "Home", *["ArrowRight"] * first, *extend, "Shift+ArrowLeft", "l"]:
        keys.press(key)
    keys.insert_text(entity["label"])
    lab.page.wait_for_timeout(300)
    left = lab.page.evaluate(_SUGGESTED_ARCS)
    lab.python("teach()")
    lab.page.wait_for_timeout(50)
    milliseconds = timed(lab, "Enter", f"{_SUGGESTED_ARCS} > {left}", patience=3000)
    state = "in mid-training" if root.get_by_text("learning").count() else "model idle by then"
    name = f"new entity to its relations, {state}"
    timings[name if milliseconds < math.inf else "new entity, no relation within 3 s"].append(
        milliseconds
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--done", type=int, default=200, help="sentences to start with")
    parser.add_argument("--batches", type=int, default=10)
    parser.add_argument("--engine", default="crf", choices=["crf", "neural"])
    parser.add_argument("--split", default="sentences")
    options = parser.parse_args()

    timings: Timings = defaultdict(list)
    with tempfile.TemporaryDirectory() as home, open_lab(Path(home)) as lab:
        counts = build_project(
            options.corpus,
            lab.folder,
            done=options.done,
            split=options.split,
            engine=options.engine,
        )
        if counts["sentences"] - counts["done"] <= (options.batches + 3) * BATCH_SIZE:
            parser.error("The corpus is too small. Lower --done or --batches.")
        lab.page.evaluate(_STOPWATCH)
        time_opening(lab, timings)
        # First, since the batches are saved unread, which teaches the model to suggest nothing.
        expect(lab.page.locator(".aw-model")).not_to_contain_text("learning", timeout=600_000)
        lab.python(_TEACH)
        for _ in range(RELINKS):
            lab.page.locator(".aw-root").press("s")
            time_relations(lab, timings)
        lab.page.locator(".aw-root").focus()
        batch = lab.page.locator(".aw-batch")
        earlier = batch.text_content()
        while batch.text_content() == earlier:
            lab.page.keyboard.press("s")
            lab.page.wait_for_timeout(300)
        for number in range(options.batches):
            time_batch(lab, timings, let_it_learn=number % 2 == 1)
        serving = lab.python(value="shown.status['serving']['engine']")

    print(f"{counts['sentences']:,} sentences, {counts['done']:,} done at first; engine {serving}")
    print(f"{platform.machine()}, {os.cpu_count()} cores\n")
    print("| Wait | Runs | Median (ms) | Worst (ms) |\n|---|--:|--:|--:|")
    if not any(name.startswith("new entity") for name in timings):
        print("| new entity to its relations: no sentence had a suggested arc | 0 | | |")
    for name, values in timings.items():
        print(f"| {name} | {len(values)} | {statistics.median(values):.0f} | {max(values):.0f} |")


if __name__ == "__main__":
    main()
