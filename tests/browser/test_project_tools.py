"""What the widget does to a project beyond one sentence's annotations."""

from playwright.sync_api import expect

from tests.browser.annotator import Annotator, records

TEXT = "Aspirin eases pain. Take aspirin daily. No aspirin for children. Rest helps."


def column(widget, table, name):
    widget.expect_saved()
    return widget.lab.python(value=f"project.{table}().{name}.tolist()")


def test_everywhere_previews_applies_and_undoes_as_one_step(widget):
    widget.start(TEXT)
    widget.label("Aspirin", "Drug")
    widget.press("e")
    expect(widget.button("Label 2 occurrences")).to_be_focused()
    widget.press("ArrowDown", "ArrowDown", "Space", "Enter")
    expect(widget.notices).to_contain_text("1 time")
    assert column(widget, "sentences", "status") == ["draft", "draft", "open", "open"]
    widget.press("Control+z")
    expect(widget.notices).to_contain_text("Undone")
    assert column(widget, "entities", "text") == ["Aspirin"]
    widget.press("Control+z")
    expect(widget.entities).to_have_count(0)


def test_joining_allows_a_relation_across_sentences_and_splitting_keeps_it(widget):
    widget.start("Aspirin was given. Pain ended.")
    widget.label("Aspirin", "Drug")
    widget.press("j")
    expect(widget.text).to_have_text("Aspirin was given. Pain ended.")
    widget.label("Pain", "Sign")
    widget.drag(widget.find("Aspirin"), widget.find("Pain"))
    widget.type_label("eases")
    widget.button("Sign: Pain").click()
    widget.press("k")
    expect(widget.text).to_have_text("Aspirin was given.")
    expect(widget.root.locator(".aw-arc-label")).to_have_text("eases → “Pain” ↓")
    widget.press("Enter")
    expect(widget.text).to_have_text("Pain ended.")
    expected = {"Drug 0 7\tAspirin", "Sign 19 23\tPain", "eases Arg1:T1 Arg2:T2"}
    assert records(widget.save_and_export()) == expected


def test_notes_and_flags_are_stored_and_can_be_searched(widget):
    widget.start(TEXT)
    widget.label("Aspirin", "Drug")
    widget.press("c")
    widget.page.keyboard.type("a brand?\n")
    widget.press("Enter", "g", "c", "a", "Shift+Enter", "b", "Escape")
    expect(widget.root.locator(".aw-flag")).to_be_visible()
    assert column(widget, "entities", "note") == ["a brand?"]
    assert column(widget, "sentences", "note") == ["", "a\nb", "", ""]
    widget.press("s", "/")
    widget.drawer.get_by_label("flagged").check()
    widget.button("Search").click()
    expect(widget.root.locator(".aw-batch")).to_have_text("flagged")
    expect(widget.text).to_have_text("Take aspirin daily.")
    widget.press("/")
    widget.page.keyboard.type("no such words\n")
    expect(widget.notices).to_contain_text("no such words")
    widget.press("Escape", "Enter")
    widget.button("Go on with the ranked queue").click()
    expect(widget.root.locator(".aw-batch")).to_contain_text("Batch")


def test_an_earlier_version_can_be_restored(widget):
    widget.start("Aspirin eases pain.")
    widget.label("Aspirin", "Drug")
    widget.press("Enter", "b")
    widget.label("pain", "Sign")
    widget.press("Enter", "b", "h")
    expect(widget.drawer.locator(".aw-figure:has(.aw-label)")).to_have_count(2)
    widget.button("Restore").nth(1).click()
    assert widget.save_and_export() == ["T1\tDrug 0 7\tAspirin"]


def test_labels_are_managed_in_mid_work(widget, lab):
    widget.start("Aspirin eases pain.", "T1\tDrgu 0 7\tAspirin\nT2\tSign 14 18\tpain\n")
    widget.press("m")
    widget.page.keyboard.type("Symptom\n")
    widget.drawer.get_by_label("Name of Drgu").fill("Drug")
    widget.press("Tab")
    expect(widget.button("Drug: Aspirin")).to_be_visible()
    widget.drawer.get_by_label("Description of Drug").fill("Any medicine")
    widget.press("Enter")
    expect(widget.button("Drug")).to_have_attribute("title", "Any medicine")
    widget.drawer.get_by_label("Colour of Drug").fill("#008080")
    expect(widget.button("Drug")).to_have_attribute("style", "--aw-color: #008080;")
    widget.drawer.get_by_label("Merge Sign into").select_option("Symptom")
    widget.button("Merge").click()
    expect(widget.button("Symptom: pain")).to_be_visible()
    widget.button("Delete Drug").click()
    expect(widget.drawer).to_contain_text("1 entity in 1 sentence")
    widget.button("Delete").click()
    expect(widget.entities).to_have_text(["Symptom"])
    widget.button("Undo that").click()
    expect(widget.entities).to_have_count(2)
    lab.python("project.labels.rename('Symptom', 'Finding')")
    expect(widget.button("Finding: pain")).to_be_visible()
    widget.root.focus()
    assert records(widget.save_and_export()) == {"Drug 0 7\tAspirin", "Finding 14 18\tpain"}


def test_a_late_label_offers_the_done_sentences_that_need_it(widget):
    files = {
        "a.txt": "Aspirin eases pain.",
        "a.ann": "T1\tDrug 0 7\tAspirin\n",
        "b.txt": "No pain.",
    }
    widget.create(widget.write(files))
    widget.show()
    widget.label("pain", "Sign")
    widget.press("Enter")
    widget.button("Go through them").click()
    expect(widget.text).to_have_text("Aspirin eases pain.")
    expect(widget.suggestions).to_contain_text(["Sign"])
    assert "Sign 14 18\tpain" in records(widget.save_and_export())


def test_two_widgets_on_one_page_are_both_live(widget, lab):
    widget.start(TEXT)
    lab.run_cell("other = project.annotate(text='Rest'); other", index=1)
    second = Annotator(lab, 1)
    expect(second.text).to_have_text("Rest helps.")
    second.label("Rest", "Care")
    second.press("Enter")
    widget.mark("Aspirin")
    widget.button("Care").click()
    widget.press("Enter")
    for view in (widget, second):
        expect(view.root).to_contain_text("2 done")
    assert column(widget, "entities", "text") == ["Aspirin", "Rest"]
    lab.run_cell("replaced, other = other, project.annotate(text='daily'); other", index=1)
    assert lab.python(value="replaced.comm is None")
    widget.label("daily", "Dose")
    widget.expect_saved()
