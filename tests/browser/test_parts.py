"""`aw.show` and `aw.Editor`, which need no project; and Jupyter Notebook 7."""

import nbformat
from playwright.sync_api import expect

import annotator_widget as aw
from tests.browser.annotator import Annotator

TEXT = "Aspirin eases $pain$ </script><b>a lot</b>."
SHOWN = (TEXT, [(0, 7, "Drug"), (15, 19, "<i>Sign")], [(0, 1, "eases")])


def test_a_drawing_outlives_its_kernel_in_a_saved_notebook(widget, lab):
    lab.run_cell(f"import annotator_widget as aw\naw.show(*{SHOWN!r})")
    lab.restart_kernel()
    lab.reload()
    expect(widget.root.locator(".aw-text")).to_have_text(TEXT)
    expect(widget.button("eases: Aspirin → pain")).to_be_visible()
    expect(widget.button("<i>Sign: pain")).to_be_visible()


def test_notebook_7_shows_an_untrusted_drawing_and_runs_the_widget(lab):
    output = nbformat.v4.new_output("display_data", {"text/html": aw.show(*SHOWN).html})
    with lab.in_notebook_7("seven.ipynb", [output]) as notebook:
        area = notebook.page.locator(".jp-OutputArea-output")
        expect(area).to_have_text(
            "Aspirin Drug eases $pain <i>Sign $ </script><b>a lot</b>.Aspirin → eases → pain"
        )
        expect(area.get_by_text("Aspirin", exact=True)).not_to_have_css(
            "background-color", "rgba(0, 0, 0, 0)"
        )

        widget = Annotator(notebook)
        widget.start("Aspirin eases pain.")
        cells = notebook.cell_sources()
        widget.press("1", "a", "x", "d", "d")
        widget.label("Aspirin", "Drug")
        widget.label("pain", "Sign")
        widget.drag(widget.find("Aspirin"), widget.find("pain"))
        widget.type_label("eases")
        assert len(widget.save_and_export()) == 3
        assert notebook.cell_sources() == cells
        assert notebook.take_own_errors() == []


def test_the_editor_takes_the_chosen_class_and_gives_code_points(widget, lab):
    lab.run_cell(
        "import annotator_widget as aw\n"
        "editor = aw.Editor(classes=['Drug', 'Sign'], relation_classes=['eases'])\n"
        "got, texts = [], iter(['Rest helps.', 'Sleep helps.'])\n"
        "editor.on_submit(lambda data: got.append((data, editor.relations)))\n"
        "editor.on_submit(lambda data: editor.display(next(texts)))\n"
        "editor.on_undo(lambda: editor.display('Back again.'))\n"
        "editor.display('🧪 Aspirin eases pain.')\n"
        "editor"
    )
    expect(widget.text).to_contain_text("Aspirin")
    widget.mark("Aspirin")
    widget.press("2")
    widget.mark("pain")
    widget.mark("eases")
    widget.press("Backspace")
    expect(widget.entities).to_have_count(2)
    widget.drag(widget.find("Aspirin"), widget.find("pain"))
    widget.press("Enter")
    expect(widget.text).to_have_text("Rest helps.")
    widget.press("s")
    expect(widget.text).to_have_text("Sleep helps.")
    widget.press("Control+z")
    expect(widget.text).to_have_text("Back again.")
    drug, sign = (2, 9, "Drug"), (16, 20, "Sign")
    assert lab.python(value="got") == [([drug, sign], [(drug, sign, "eases")]), (None, [])]
    widget.button("Submit").click()
    expect(widget.notices).to_contain_text("StopIteration")
