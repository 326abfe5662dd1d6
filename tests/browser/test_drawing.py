import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import annotator_widget as aw
from tests.browser.lab import wait_until

FAULTS = Path(__file__).with_name("geometry.js").read_text()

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
    const shown = ".aw-label, .aw-chip, .aw-line, .aw-muted, .aw-context";
    const ratios = [...root.querySelectorAll(shown)].map((node) => {
        const { color, backgroundColor } = getComputedStyle(node);
        const ratio = luminance(paper, backgroundColor, color) / luminance(paper, backgroundColor);
        return Math.max(ratio, 1 / ratio);
    });
    return Math.min(...ratios);
}"""


# The smallest distance in Oklab between the text colours of any two chips.
NEAREST_COLOURS = """(root) => {
    const colours = [...root.querySelectorAll(".aw-chip")].map((chip) => {
        const [l, c, h] = getComputedStyle(chip).color.match(/[\\d.]+/g).map(Number);
        return [l, c * Math.cos(h * Math.PI / 180), c * Math.sin(h * Math.PI / 180)];
    });
    const apart = (a, b) => Math.hypot(...a.map((value, axis) => value - b[axis]));
    return Math.min(...colours.flatMap((a, i) => colours.slice(0, i).map((b) => apart(a, b))));
}"""

# The labels that a click in their middle would not reach.
UNREACHABLE = """(stage) => [...stage.querySelectorAll(".aw-label")].filter((label) => {
    const place = () => label.getBoundingClientRect();
    if (place().top < 0 || place().bottom > innerHeight) label.scrollIntoView();
    const { left, top, width, height } = place();
    return !label.contains(document.elementFromPoint(left + width / 2, top + height / 2));
}).map((label) => label.ariaLabel)"""


@pytest.fixture
def page(lab):
    """A page with no Jupyter in it."""
    blank = lab.page.context.new_page()
    yield blank
    blank.close()


@pytest.mark.parametrize("name", ["sample", "ehealthkd-2020/pool", "chia"])
def test_the_most_crowded_sentences_have_nothing_covered_clipped_or_astray(page, request, name):
    if name == "sample":
        corpus = aw.read(request.getfixturevalue("sample_corpus"))
    else:
        corpus = aw.read(request.getfixturevalue("corpora") / name, split="lines")
    crowded = sorted(corpus.sentences(), key=lambda one: -len(one.annotations))[:100]
    check = f"""(stages, all) => stages.flatMap((stage, index) =>
        [...({FAULTS})(stage, all[index]), ...({UNREACHABLE})(stage)])"""
    lines = []
    for width in [600, 1200]:
        page.set_viewport_size({"width": width, "height": 3000})
        page.set_content(f'<body style="margin:0">{aw.show(crowded, schema=corpus.schema).html}')
        expect(page.locator(".aw-stage:has(.aw-line)")).to_have_count(100)
        annotations = [sentence.annotations.to_json() for sentence in crowded]
        assert page.locator(".aw-stage").evaluate_all(check, annotations) == []
        lines.append(page.locator(".aw-line").count())
    assert lines[0] > lines[1]


def test_the_editor_is_laid_out_again_when_it_is_resized(widget, lab, sample_corpus):
    widget.create(sample_corpus, status="draft")
    lab.python("most = int(project.entities().sentence.mode()[0])")
    lab.run_cell("shown = project.annotate(most); shown")
    item = json.loads(lab.python("import json", value="json.dumps(shown.batch['items'][0])"))
    for width in [1200, 600, 400]:
        widget.root.evaluate("(root, width) => { root.style.width = `${width}px`; }", width)
        wait_until(
            lambda: widget.root.locator(".aw-stage").evaluate(FAULTS, item) == [], "a layout"
        )
        assert widget.root.evaluate("root => root.scrollWidth <= root.clientWidth")


def test_pointing_brings_links_forward_and_dims_the_rest(widget):
    entities = ["T1\tDrug 0 7\tAspirin", "T2\tSign 14 18\tpain", "T3\tSign 23 28\tfever"]
    arcs = ["R1\teases Arg1:T1 Arg2:T2", "R2\twith Arg1:T2 Arg2:T3"]
    widget.start("Aspirin eases pain and fever.", "\n".join([*entities, *arcs, ""]))
    near = ["Drug: Aspirin", "Sign: pain", "eases: Aspirin → pain"]
    for pointed in (near[0], near[2]):
        widget.button(pointed).hover()
        for name in ["Sign: fever", "with: pain → fever"]:
            expect(widget.button(name)).to_have_css("opacity", "0.22")
        for name in near:
            expect(widget.button(name)).to_have_css("opacity", "1")
    widget.summary.hover()
    expect(widget.button("Sign: fever")).to_have_css("opacity", "1")


def test_links_that_leave_the_sentence_and_events_are_shown(widget):
    lines = ["T1\tDrug 0 7\tAspirin", "T2\tGive 12 17\tgiven", "T3\tSign 19 23\tPain"]
    lines += ["E1\tGive:T2 Theme:T1", "R1\teases Arg1:T1 Arg2:T3", ""]
    widget.start("Aspirin was given. Pain ended.", "\n".join(lines))
    labels = widget.root.locator(".aw-arc-label")
    expect(labels).to_have_text(["eases → “Pain” ↓", "Theme"])
    widget.press("Enter")
    expect(labels).to_have_text(["“Aspirin” ↑ → eases"])
    assert widget.save_and_export() == lines[:-1]


def test_every_control_has_a_name_and_colours_are_distinct(widget):
    widget.start("Aspirin eases pain. So does aspirin.", "T1\tDrug 0 7\tAspirin\n")
    widget.lab.python("for n in range(11): project.labels.add(f'Label {n}')")
    expect(widget.root.locator(".aw-chip")).to_have_count(12)
    assert widget.root.evaluate(NEAREST_COLOURS) > 0.04
    nameless = re.compile(r"- (button|textbox|combobox|checkbox|slider)(?! \")")
    for key, content in [("e", "aspirin"), ("m", "Entities"), ("/", "Search"), ("h", "Imported")]:
        widget.entities.click()
        widget.press(key)
        expect(widget.drawer).to_contain_text(content)
        assert not nameless.search(widget.root.aria_snapshot())
        widget.press("Escape")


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
