"""Explore, progress, audit and the graph in a real JupyterLab."""

from playwright.sync_api import expect

SETUP = """
import uuid
import annotator_widget as aw
from tests.people import entity_labels
from tests.views.helpers import SLIPS, Memoriser, add_marked, consistent
project = aw.Project(f"{uuid.uuid4().hex}/study", engine=Memoriser(), strategy="paper")
add_marked(project, [*consistent(72), *SLIPS.values()])
project.add([f"The nurse gave <b>aspirin</b> on ward {n}." for n in range(25)])
project.add([f"Heavy rain and wind reached town at {n}." for n in range(15)])
"""
# How many of the map's pixels have a colour.
COLOURED = """(canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return data.filter((value, at) => at % 4 === 0 && Math.abs(value - data[at + 2]) > 25).length;
}"""


def opened(lab, call):
    lab.python(SETUP)
    lab.run_cell(f"view = project.{call}\nview")
    return lab.page.locator(".aw-view")


def editor(lab):
    return lab.page.locator(".aw-root:not(.aw-view)")


def test_the_table_and_the_map_are_linked_and_a_selection_is_annotated(widget, lab):
    root, mouse = opened(lab, "explore()"), lab.page.mouse
    canvas, rows = root.locator("canvas"), root.locator(".aw-pool tbody tr")
    expect(root).to_contain_text("all 40 sentences scored")
    expect(canvas).to_have_attribute("data-points", "117")
    expect(rows.first).to_contain_text("<b>aspirin</b>")

    lab.page.wait_for_function(f"(canvas) => ({COLOURED})(canvas) > 0", arg=canvas.element_handle())
    root.get_by_label("Search").fill("no such words")
    expect(root).to_contain_text("No sentence matches.")
    lab.page.wait_for_function(f"(canvas) => !({COLOURED})(canvas)", arg=canvas.element_handle())
    root.get_by_label("Search").fill("")

    box, rain = canvas.bounding_box(), lab.python(value="view._browser.points[-15:].tolist()")
    xs = [box["x"] + x * box["width"] for x, _ in rain]
    ys = [box["y"] + y * box["height"] for _, y in rain]
    left, right, top, bottom = min(xs) - 5, max(xs) + 5, min(ys) - 5, max(ys) + 5
    mouse.move(left, top)
    mouse.down()
    for corner in ((right, top), (right, bottom), (left, bottom)):
        mouse.move(*corner)
    mouse.up()
    expect(root).to_contain_text("1–10 of 15")
    mouse.click(xs[0], ys[0])
    expect(root.locator(".aw-heat")).to_contain_text("Heavy rain")
    root.get_by_role("button", name="Clear region").click()
    expect(root).to_contain_text("of 40")

    expect(rows.first.locator(".aw-number").first).to_have_text("0.469")
    root.get_by_label("Entities : relations").fill("1")
    expect(rows.first.locator(".aw-number").first).to_have_text("0.938")
    rows.nth(3).get_by_role("checkbox").click()
    root.get_by_role("button", name="Annotate 1 selected").click()
    expect(editor(lab)).to_be_focused()
    lab.page.keyboard.press("Enter")
    expect(root).to_contain_text("trained on 78 sentences")
    expect(root.locator(".aw-heat")).to_contain_text("Heavy rain")
    expect(root.get_by_label("Entities : relations")).to_have_value("1")


def test_the_audit_is_worked_through_by_key(widget, lab):
    root = opened(lab, "audit()")
    expect(root).to_contain_text("Memoriser models")
    root.get_by_text("Change “heparin” from Sign to Drug").first.click()
    expect(root.locator(".aw-verdict")).to_contain_text("Elsewhere “heparin” is Drug")
    expect(root.locator(".aw-case .aw-entity-label")).to_have_text(["Sign", "Drug"])
    for key, left in (("a", 4), ("d", 3), ("u", 4)):
        lab.page.keyboard.press(key)
        expect(root.locator(".aw-findings tr")).to_have_count(left)
    assert ("heparin", "Sign") not in lab.python(value="entity_labels(project)")
    assert len(lab.cell_sources()) == 2


def test_a_confusion_opens_in_the_editor(widget, lab):
    root = opened(lab, "progress()")
    expect(root.get_by_role("status")).to_contain_text("90% interval")
    expect(root.get_by_role("img", name="Learning curve")).to_be_visible()
    root.get_by_title("Open in the editor").first.click()
    expect(editor(lab)).to_contain_text("eased")
    root.get_by_role("button", name="Close it").click()
    expect(editor(lab)).to_have_count(0)


def test_a_term_of_the_graph_leads_to_its_sentences(widget, lab):
    root = opened(lab, "graph()")
    root.locator(".aw-node", has_text="insulin was").click()
    expect(root.locator(".aw-quotation")).to_have_count(1)
    root.get_by_title("Open in the editor").click()
    expect(editor(lab)).to_contain_text("dawn")
