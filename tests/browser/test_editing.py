from playwright.sync_api import expect

from tests.browser.annotator import records

CONFIGURATION = """[entities]
Drug
Condition
[relations]
treats\tArg1:Drug, Arg2:Condition
causes\tArg1:Condition, Arg2:Condition
precedes\tArg1:Condition, Arg2:Condition
[events]
[attributes]
Negated\tArg:Condition
Severity\tArg:Condition, Value:mild|severe
"""


def test_arcs_follow_the_schema_and_can_be_edited(widget):
    files = {
        "a.txt": "Aspirin eases pain and fever.",
        "a.ann": "",
        "annotation.conf": CONFIGURATION,
    }
    widget.create(widget.write(files))
    widget.show()
    for word, digit in [("Aspirin", "1"), ("pain", "1"), ("fever", "2")]:
        widget.mark(word)
        widget.press(digit)
    widget.page.mouse.click(*widget.find("pain"))
    widget.button("Condition").click()
    widget.root.get_by_label("Negated", exact=True).check()
    widget.root.get_by_role("combobox", name="Severity").select_option("mild")

    widget.drag(widget.find("Aspirin"), widget.find("pain"))
    expect(widget.button("treats: Aspirin → pain")).to_be_visible()
    widget.drag(widget.entities.filter(has_text="Negated"), widget.button("Condition: fever"))
    widget.press("Escape")
    widget.drag(widget.find("pain"), widget.button("Condition: fever"))
    expect(widget.root.locator(".aw-chip bdi")).to_have_text(["causes", "precedes"])
    widget.press("2", "r")
    widget.button("treats: Aspirin → pain").click()
    widget.press("Delete", "Control+z", "Control+Shift+z")
    expect(widget.arcs).to_have_count(1)
    widget.button("Undo").click()

    assert records(widget.save_and_export()) == {
        "Drug 0 7\tAspirin",
        "Condition 14 18\tpain",
        "Condition 23 28\tfever",
        "treats Arg1:T1 Arg2:T2",
        "precedes Arg1:T3 Arg2:T2",
        "Negated T2",
        "Severity T2 mild",
    }


def test_nested_and_same_span_entities_each_have_a_label_to_click(widget):
    text = "The IL-2 receptor gene is silent."
    nested = [("Protein", 8), ("Protein", 17), ("Receptor", 17), ("Gene", 22)]
    lines = [f"T{n}\t{label} 4 {end}\t{text[4:end]}" for n, (label, end) in enumerate(nested, 1)]
    widget.start(text, "\n".join(lines) + "\n")
    expect(widget.text).to_have_text(text)
    expect(widget.entities).to_have_count(4)
    for label, end in nested:
        widget.button(f"{label}: {text[4:end]}").click()
        expect(widget.root.locator(".aw-summary")).to_have_text(f"{text[4:end]} · {label}")
    widget.label("silent", "State")
    widget.label("receptor gene", "Part")
    added = {"State 26 32\tsilent", "Part 9 22\treceptor gene"}
    assert records(widget.save_and_export()) == records(lines) | added


def test_discontinuous_entities_survive_a_save(widget):
    lines = ["T1\tHarm 0 5;17 23\tLiver damage", "T2\tHarm 10 23\tkidney damage"]
    widget.start("Liver and kidney damage occurred.", "\n".join(lines) + "\n")
    expect(widget.entities).to_have_count(2)
    assert widget.save_and_export() == lines


def test_modifiers_add_a_fragment_and_span_two_entities(widget):
    widget.start("Liver and kidney damage occurred.")
    widget.label("Liver", "Harm")
    widget.mark("damage", hold=["ControlOrMeta"])
    widget.label("kidney", "Organ")
    widget.mark("kidney damage", hold=["Shift"])
    widget.type_label("Harm")
    assert records(widget.save_and_export()) == {
        "Harm 0 5;17 23\tLiver damage",
        "Organ 10 16\tkidney",
        "Harm 10 23\tkidney damage",
    }


def test_an_equivalence_is_a_chain_and_loses_one_link(widget):
    entities = ["T1\tSign 0 5\tCough", "T2\tSign 7 12\tfever", "T3\tSign 16 20\trash"]
    widget.start("Cough, fever or rash.", "\n".join([*entities, "*\tOR T1 T2 T3", ""]))
    expect(widget.arcs).to_have_count(2)
    expect(widget.button("OR: Cough ↔ fever")).to_be_visible()
    widget.button("OR: fever ↔ rash").click()
    widget.press("Delete")
    assert widget.save_and_export() == [*entities, "*\tOR T1 T2"]


def test_saving_one_copy_offers_to_finish_the_others(widget):
    widget.create(widget.write({"a.txt": "Insulin lowers glucose. " * 500}))
    widget.show()
    widget.label("Insulin", "Drug")
    widget.label("glucose", "Measure")
    widget.label("Insulin", "Drug")
    expect(widget.entities).to_have_count(2)
    widget.button("Save and next").click()
    widget.button("Finish 499 identical sentences too").click()
    expect(widget.root).to_contain_text("Nothing is left to annotate")
    assert len((widget.export() / "a.ann").read_text().splitlines()) == 1000


def test_slips_are_caught(widget):
    conf = "[entities]\nDrug\nSign\n[relations]\neases Arg1:Drug, Arg2:Sign\n"
    widget.create(widget.write({"a.txt": "Aspirin eases pain.", "annotation.conf": conf}))
    widget.show()
    widget.mark("Aspirin")
    widget.press("Enter")
    expect(widget.notices).to_contain_text("has no label yet")
    widget.type_label("drug")
    widget.label("pain", "Sign")
    widget.drag(widget.find("pain"), widget.find("Aspirin"))
    expected = {"Drug 0 7\tAspirin", "Sign 14 18\tpain", "eases Arg1:T1 Arg2:T2"}
    assert records(widget.save_and_export()) == expected


def test_boundaries_move_by_handle_and_by_key(widget):
    widget.start("Very severe chest pains began.", "T1\tSign 12 17\tchest\n")
    widget.entities.click()
    handles = widget.root.locator(".aw-handle")
    widget.drag(handles.last, widget.find("pains", last=True))
    widget.drag(handles.first, widget.find("Very"))
    expect(widget.summary).to_contain_text("Very severe chest pains")
    widget.press("]", ".", ",", "Alt+,")
    assert widget.save_and_export() == ["T1\tSign 5 22\tsevere chest pain"]


def test_the_link_button_ends_where_the_user_clicks(widget):
    lines = ["T1\tSign 0 5\tCough", "T2\tSign 7 12\tfever", "T3\tSign 16 20\trash"]
    widget.start("Cough, fever or rash.", "\n".join([*lines, ""]))
    widget.button("Sign: Cough").click()
    widget.button("link").click()
    widget.button("Sign: rash").click()
    widget.type_label("with")
    widget.button("reverse").click()
    assert widget.save_and_export() == [*lines, "R1\twith Arg1:T3 Arg2:T1"]


def test_a_few_letters_find_one_of_fifty_labels(widget, lab):
    widget.start("Aspirin eases pain.")
    names = [f"Kind {n}" for n in range(48)] + ["Side effect", "Médicament"]
    lab.python(f"project.schema = aw.Schema({names!r})")
    expect(widget.button("40 more")).to_be_visible()
    for word, letters in [("Aspirin", "med"), ("pain", "se")]:
        widget.mark(word)
        widget.page.keyboard.type(f"l{letters}\n")
    expect(widget.button("Médicament: Aspirin")).to_be_visible()
    expect(widget.button("Side effect: pain")).to_be_visible()
    assert lab.python(value="len(project.schema.entities)") == 50


def test_the_first_label_and_the_first_relation_are_simply_typed(widget):
    widget.start("Aspirin eases pain. Rest helps.")
    widget.mark("Aspirin")
    widget.page.keyboard.type("Substance\n")
    widget.mark("pain")
    widget.press("1")
    widget.drag(widget.find("Aspirin"), widget.find("pain"))
    widget.page.keyboard.type("eases\n")
    expect(widget.entities).to_have_text(["Substance", "Substance"])
    expect(widget.root.locator(".aw-arc-label")).to_have_text("eases")
