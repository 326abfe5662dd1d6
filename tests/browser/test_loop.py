"""From raw text, through batches and suggestions, to ANN files."""

import re
import shutil

from playwright.sync_api import expect

from tests.browser.annotator import records
from tests.browser.lab import PATIENCE_SECONDS

PAIRS = {
    "Aspirin": "headache",
    "Insulin": "diabetes",
    "Salbutamol": "asthma",
    "Amoxicillin": "pneumonia",
    "Sertraline": "depression",
    "Allopurinol": "gout",
}


def test_two_batches_from_an_empty_schema_to_an_export(widget):
    files = {f"{drug}.txt": f"{drug} is given for {ill}." for drug, ill in PAIRS.items()}
    widget.create(widget.write(files), batch_size=3)
    widget.show()
    widget.root.get_by_role("combobox", name="Suggestions").select_option("off")
    for count in range(6):
        expect(widget.root.locator(".aw-batch")).to_have_text(f"Batch {count // 3 + 1}")
        expect(widget.root.locator(".aw-place")).to_contain_text(f"{count % 3 + 1} of 3")
        drug = widget.text.text_content().split()[0]
        for word, label, digit in [(drug, "Drug", "1"), (PAIRS[drug], "Condition", "2")]:
            widget.mark(word)
            if count == 0:
                if label == "Condition":
                    widget.button("+ label").click()
                widget.page.keyboard.type(f"{label}\n")
            else:
                widget.press(digit)
        widget.drag(widget.find(drug), widget.find(PAIRS[drug]))
        if count == 0:
            widget.type_label("treats")
        widget.press("Enter")

    expect(widget.root).to_contain_text("Nothing is left to annotate")
    expect(widget.root).to_contain_text("6 done")
    out = widget.export()
    for drug, ill in PAIRS.items():
        start = files[f"{drug}.txt"].index(ill)
        assert records((out / f"{drug}.ann").read_text().splitlines()) == {
            f"Drug 0 {len(drug)}\t{drug}",
            f"Condition {start} {start + len(ill)}\t{ill}",
            "treats Arg1:T1 Arg2:T2",
        }
    widget.press("b")
    expect(widget.arcs).to_have_count(1)


def test_suggestions_become_labels_only_as_the_mode_says(widget, lab, sample_corpus):
    sentences = [f"Ibuprofen can cause {ill} in children." for ill in ["nausea", "asthma", "fever"]]
    source = widget.write({f"{index}.txt": text for index, text in enumerate(sentences)})
    for path in [*sample_corpus.glob("[a-d]*.txt"), *sample_corpus.glob("[a-d]*.ann")]:
        shutil.copy(path, source)
    widget.create(source)
    widget.show(repr(sentences))
    offer = widget.root.get_by_role("button", name=re.compile(r"show \d+ suggestion"))
    expect(widget.root).to_contain_text(
        re.compile(r"\d suggestion"), timeout=PATIENCE_SECONDS * 1000
    )
    if offer.is_visible():
        expect(widget.suggestions).to_have_count(0)
        offer.click()
    expect(widget.suggestions.first).to_contain_text("%")
    expect(widget.root.locator(".aw-suggested .aw-box").first).not_to_have_css(
        "stroke-dasharray", "none"
    )
    offered = widget.entities.count()
    widget.press("Tab")
    expect(widget.root.locator(".aw-summary")).to_contain_text(re.compile(r"\d+% sure"))
    widget.press("Delete", "Enter")

    mode = widget.root.get_by_role("combobox", name="Suggestions")
    mode.select_option("confirm")
    widget.expect_saved()
    widget.root.focus()
    widget.press("Tab", "a", "Enter")

    expect(widget.suggestions.first).to_be_visible()
    mode.select_option("off")
    expect(widget.suggestions).to_have_count(0)
    widget.button("Save and next").click()

    out = widget.export()
    counts = [len(re.findall("^T", (out / f"{n}.ann").read_text(), re.MULTILINE)) for n in range(3)]
    assert counts == [offered - 1, 1, 0]


def test_an_empty_project_asks_for_text(widget):
    widget.reopen("")
    expect(widget.root).to_contain_text("Add some text")
    expect(widget.button("Save and next")).to_be_disabled()


def test_a_new_label_is_suggested_in_the_very_next_sentence(widget, lab):
    widget.create(widget.write({"a.txt": "Aspirin helps. So take aspirin."}))
    widget.show("project.sentences()")
    widget.label("Aspirin", "Drug")
    widget.expect_saved()
    # With the page's timers held, the kernel's answer is what ends the wait, however slow it is.
    widget.page.evaluate("() => { window.realTimeout = setTimeout; setTimeout = () => 0; }")
    try:
        widget.press("Enter")
        expect(widget.text).to_contain_text("So take")
    finally:
        widget.page.evaluate("() => { setTimeout = window.realTimeout; }")
    expect(widget.suggestions).to_contain_text(["Drug"])
