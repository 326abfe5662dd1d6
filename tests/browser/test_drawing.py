from collections import Counter
from pathlib import Path

import pytest
from playwright.sync_api import expect

FAULTS = Path(__file__).with_name("geometry.js").read_text()
CROWDED = 25

# The lowest WCAG contrast of any label or chip against what lies behind it.
CONTRAST = """(root) => {
    const context = document.createElement("canvas").getContext("2d");
    const luminance = (...layers) => {
        for (const color of layers) {
            context.fillStyle = color;
            context.fillRect(0, 0, 1, 1);
        }
        const [r, g, b] = [...context.getImageData(0, 0, 1, 1).data].map((v) => (v / 255) ** 2.2);
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    const paper = getComputedStyle(root).backgroundColor;
    const ratios = [...root.querySelectorAll(".aw-label, .aw-chip, .aw-line")].map((node) => {
        const { color, backgroundColor } = getComputedStyle(node);
        const ratio = luminance(paper, backgroundColor, color) / luminance(paper, backgroundColor);
        return Math.max(ratio, 1 / ratio);
    });
    return Math.min(...ratios);
}"""


def most_annotated_sentences(lab):
    counts = Counter()
    for table in ["entities", "relations"]:
        counts.update(lab.python(value=f"project.{table}().sentence.tolist()"))
    return [sentence for sentence, _ in counts.most_common(CROWDED)]


def resize(widget, width):
    script = """async (root, width) => {
        root.style.width = `${width}px`;
        for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    }"""
    widget.root.evaluate(script, width)


def test_crowded_sentences_have_nothing_covered_or_clipped(widget, lab, sample_corpus):
    widget.create(sample_corpus, status="draft")
    widget.show(repr(most_annotated_sentences(lab)))
    lines = Counter()
    for width in [600, 1200]:
        resize(widget, width)
        for index in range(CROWDED):
            assert widget.root.locator(".aw-stage").evaluate(FAULTS) == []
            assert widget.entities.count() >= 4
            lines[width] += widget.root.locator(".aw-line").count()
            widget.button(f"Sentence {(index + 1) % CROWDED + 1}, draft").click()
    assert lines[600] > lines[1200]


@pytest.mark.parametrize("theme", ["Dark", "Light"])
def test_any_colour_is_legible_in_both_themes(widget, lab, theme):
    colors = ["white", "black", "lightblue", "#ff0", "navy", "nonsense"]
    text = " ".join(colors)
    spans = [(text.index(color), text.index(color) + len(color)) for color in colors]
    entities = [f"T{n}\tL{n} {a} {b}\t{text[a:b]}\n" for n, (a, b) in enumerate(spans, 1)]
    drawing = [f"L{n}\tbgColor:{color}\n" for n, color in enumerate(colors, 1)]
    files = {
        "a.txt": text,
        "a.ann": "".join(entities),
        "annotation.conf": "[entities]\n" + "".join(f"L{n}\n" for n in range(1, 7)),
        "visual.conf": "[labels]\n[drawing]\n" + "".join(drawing),
    }
    widget.create(widget.write(files), status="draft")
    widget.show()
    lab.command("apputils:change-theme", theme=f"JupyterLab {theme}")
    paper = {"Dark": "rgb(17, 17, 17)", "Light": "rgb(255, 255, 255)"}[theme]
    expect(widget.root).to_have_css("background-color", paper)
    lab.wait_for_kernel()
    assert widget.root.evaluate(CONTRAST) >= 4.5
