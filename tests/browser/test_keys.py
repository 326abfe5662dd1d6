from playwright.sync_api import expect

from tests.browser.lab import wait_until

TEXT = "Aspirin eases pain. Insulin lowers glucose. Rest helps."


def test_keys_stay_in_the_widget_until_escape(widget, lab):
    widget.start(TEXT)
    widget.label("Aspirin", "Drug")
    cells = lab.cell_sources()
    widget.press("Escape", "1", "a", "x", "d", "d")
    # The clicked button is gone after the redraw, which must not let the focus out.
    widget.entities.click()
    widget.button("delete").click()
    widget.press("1", "a", "x", "d", "d", "?")
    expect(widget.root.locator(".aw-help")).to_be_visible()
    assert lab.cell_sources() == cells
    widget.press("Escape", "Escape")
    expect(widget.page.locator(".jp-Cell").first).to_be_focused()


def test_a_held_key_saves_or_skips_once(widget):
    widget.start(TEXT)
    for key, following in [("Enter", "Insulin"), ("s", "Rest")]:
        for _ in range(4):
            widget.page.keyboard.down(key)
        widget.page.keyboard.up(key)
        expect(widget.text).to_contain_text(following)
    widget.press("b", "b")
    for name in ["Sentence 1, done", "Sentence 2, skipped", "Sentence 3, open"]:
        expect(widget.button(name)).to_be_visible()
    expect(widget.text).to_contain_text("Aspirin")


def test_a_double_click_saves_once(widget):
    widget.start(TEXT)
    widget.button("Save and next").dblclick()
    widget.expect_saved()
    expect(widget.text).to_contain_text("Insulin")


def test_control_s_saves_the_notebook(widget, lab):
    widget.start(TEXT)
    lab.run_cell(f"# {widget.folder.name}", index=1)
    widget.page.mouse.click(*widget.find("eases"))
    widget.press("ControlOrMeta+s")
    notebook = lab.folder / "test.ipynb"
    wait_until(lambda: widget.folder.name in notebook.read_text(), "the notebook to be saved")
    expect(widget.text).to_contain_text("Aspirin")


def test_the_command_palette_opens_from_the_widget(widget):
    widget.start("Aspirin eases pain.")
    widget.press("Control+Shift+C")
    palette = widget.page.locator(".jp-ModalCommandPalette input")
    expect(palette).to_be_focused()
    widget.press("Escape")
