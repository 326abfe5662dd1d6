"""What is marked in the browser lands on the right characters of the exported file."""

import pytest
from playwright.sync_api import expect

from tests.browser.annotator import records


@pytest.mark.parametrize(
    ("text", "marks"),
    [
        ("🧪 𝛼-synuclein binds tau.", {"𝛼-synuclein": "2 13", "tau": "20 23"}),
        ("  Severe  chest pain. ", {"Severe  chest pain": "2 20"}),
        ("Anti-TNF/IL-6 therapy failed.", {"TNF": "5 8", "IL-6": "9 13"}),
        ("患者服用布洛芬后头痛缓解。", {"布洛芬": "4 7", "头痛": "8 10"}),
    ],
    ids=["astral", "spaces", "inside-a-token", "chinese"],
)
def test_offsets_are_code_points_of_the_document(widget, text, marks):
    widget.start(text)
    for phrase in marks:
        widget.label(phrase, "Thing")
    expected = {f"Thing {span}\t{phrase}" for phrase, span in marks.items()}
    assert records(widget.save_and_export()) == expected


def test_windows_line_ends_count_and_are_kept(widget):
    text = "Fever rose.\r\nAspirin helped.\r\n"
    widget.start(text)
    widget.press("Enter")
    widget.label("Aspirin", "Drug")
    assert widget.save_and_export() == ["T1\tDrug 13 20\tAspirin"]
    assert (widget.export() / "a.txt").read_bytes() == text.encode()


def test_a_span_over_a_line_break_is_exported_in_fragments(widget):
    widget.start("Acute renal\nfailure followed.", split="paragraphs")
    expect(widget.root.locator(".aw-line")).to_have_count(2)
    widget.label("Acute renal failure", "Disease")
    assert widget.save_and_export() == ["T1\tDisease 0 11;12 19\tAcute renal failure"]


def test_double_click_marks_that_occurrence_only(widget):
    widget.start("p53 activates p21, and p21 inhibits CDK2.")
    widget.page.mouse.dblclick(*widget.find("p21", 1))
    widget.type_label("Protein")
    assert widget.save_and_export() == ["T1\tProtein 23 26\tp21"]


def test_a_drag_snaps_to_words_unless_alt_is_held(widget):
    widget.start("Hyperglycaemia needs insulin.")
    widget.mark("glyc", hold=["Alt"])
    widget.type_label("Root")
    widget.label("suli", "Drug")
    assert records(widget.save_and_export()) == {"Root 5 9\tglyc", "Drug 21 28\tinsulin"}


def test_right_to_left_words_keep_their_order_and_take_arcs(widget):
    widget.start("החולה קיבל Aspirin בבוקר")
    lefts = [widget.find(word)[0] for word in ["החולה", "קיבל", "Aspirin", "בבוקר"]]
    assert lefts == sorted(lefts, reverse=True)
    widget.label("החולה", "Person")
    widget.label("Aspirin", "Drug")
    widget.drag(widget.find("החולה"), widget.find("Aspirin"))
    widget.type_label("takes")
    head = widget.root.locator(".aw-head").bounding_box()
    assert widget.find("Aspirin")[0] < head["x"] < widget.find("Aspirin", last=True)[0]
    assert records(widget.save_and_export()) == {
        "Person 0 5\tהחולה",
        "Drug 11 18\tAspirin",
        "takes Arg1:T1 Arg2:T2",
    }


@pytest.mark.parametrize(
    ("text", "keys", "record"),
    [
        ("Anti-TNF/IL-6 therapy failed.", "→→→→→⇒⇒", "9 13\tIL-6"),
        ("患者服用布洛芬后头痛缓解。", "→→→→→⇒⇒", "4 7\t布洛芬"),
        ("החולה קיבל Aspirin בבוקר", "←←⇐", "6 18\tקיבל Aspirin"),
    ],
    ids=["inside-a-token", "chinese", "right-to-left"],
)
def test_arrows_move_the_way_that_the_text_is_read(widget, text, keys, record):
    names = {"→": "ArrowRight", "←": "ArrowLeft", "⇒": "Shift+ArrowRight", "⇐": "Shift+ArrowLeft"}
    widget.start(text)
    widget.press(*(names[key] for key in keys))
    widget.type_label("Thing")
    assert widget.save_and_export() == [f"T1\tThing {record}"]


def test_markup_is_shown_as_typed(widget):
    text = "dose <b>low</b> if a<b & p<0.05"
    name = "<b>a&amp;"
    note = f"T1\tDose 0 4\tdose\n#1\tAnnotatorNotes T1\t{text}\n"
    widget.create(widget.write({f"{name}.txt": text, f"{name}.ann": note}), status="draft")
    widget.show()
    widget.label("low", text)
    widget.button("Dose ✎: dose").click()
    expect(widget.summary).to_contain_text(text)
    widget.press("Delete", "Shift+C")
    widget.page.keyboard.type(f"{text}\n")
    expect(widget.root.locator(".aw-note")).to_contain_text(text)
    widget.press("m")
    expect(widget.drawer.get_by_label(f"Name of {text}")).to_have_value(text)
    expect(widget.text).to_have_text(text)
    expect(widget.entities).to_have_text([text])
    expect(widget.root.locator(".aw-place")).to_contain_text(name)
    expect(widget.root.locator("b")).to_have_count(0)
