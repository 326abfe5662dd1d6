"""Two annotators' versions in one picture, settled in a real JupyterLab."""

from playwright.sync_api import expect

SETUP = """
import annotator_widget as aw
from tests.people import Person, entity_labels, relation_labels
from tests.support import WordListEngine
project = aw.Project("reviewed", engine=WordListEngine(), strategy="in-order", overlap=1)
project.add({"leaflet": "Aspirin eases a high fever and pain. Codeine <b>helps</b> too."})
ann = Person(project, "ann")
labels = {"Aspirin": "Drug", "high fever": "Sign", "pain": "Sign"}
ann.save("eases", labels, [("Aspirin", "treats", "high fever"), ("Aspirin", "treats", "pain")])
ann.save("Codeine", {"Codeine": "Drug"})
bob = Person(project, "bob")
labels = {"Aspirin": "Drug", "fever": "Sign", "pain": "Sign"}
bob.save("eases", labels, [("Aspirin", "treats", "fever")])
bob.save("Codeine", {"Codeine <b>helps</b>": "Drug"})
"""


def test_disagreements_are_settled_by_key_and_by_mouse(widget, lab):
    lab.python(SETUP)
    lab.run_cell("project.review()")
    root = lab.page.locator(".aw-review")
    labels = root.locator(".aw-entity-label")
    expect(labels).to_have_count(4)
    assert sorted(labels.all_inner_texts()) == ["Drug", "Sign", "Sign · ann", "Sign · bob"]
    root.focus()
    lab.page.keyboard.press("2")
    expect(labels).to_have_count(3)
    lab.page.keyboard.press("Enter")
    expect(root.get_by_role("alert")).to_have_text("Decide this point first.")
    for key in ("1", "Enter"):
        lab.page.keyboard.press(key)
    expect(root.get_by_role("table")).to_contain_text("<b>helps</b>")
    lab.page.keyboard.press("b")
    expect(root.get_by_role("table")).to_contain_text("high fever")
    lab.page.keyboard.press("s")
    expect(root.get_by_role("table")).to_contain_text("<b>helps</b>")
    root.get_by_title("As ann has it").click()
    root.get_by_role("button", name="Settle and next").click()
    expect(root).to_contain_text("There is no disagreement to settle.")
    found = lab.python(value="(entity_labels(project), relation_labels(project))")
    assert found == (
        [("Aspirin", "Drug"), ("Codeine", "Drug"), ("fever", "Sign"), ("pain", "Sign")],
        [("Aspirin", "treats", "fever"), ("Aspirin", "treats", "pain")],
    )
