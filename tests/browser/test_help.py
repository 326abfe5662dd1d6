"""What the models add while the user edits."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.lab import PATIENCE_SECONDS

ENGINE = """
import re
import numpy as np

class Rules:
    '''Finds two words, and relates each Drug to each Sign.'''
    def learn(self, done, pool, schema): pass
    def vectors(self, texts): return np.ones((len(texts), 2), dtype=np.float32)
    def entity_labels(self, text, spans): return {"Sign": 0.7, "Drug": 0.3}
    def relation_labels(self, sentence, source, target): return {"causes": 0.6, "eases": 0.4}
    def entities(self, texts): return [self._entities(text) for text in texts]
    def relations(self, sentences): return [self._links(s.annotations.entities) for s in sentences]

    def _entities(self, text):
        words = {"Codeine": ("Drug", 0.95, ()), "cough": ("Sign", 0.95, (("Negated", True),)),
                 "rash": ("Sign", 0.3, ())}
        found = [(m, *words[m[0]]) for m in re.finditer(r"\\w+", text) if m[0] in words]
        return aw.EntityGuesses(
            tuple(aw.Entity(f"e{m.start()}", label, (m.span(),), more, "suggested", confidence=p)
                  for m, label, p, more in found),
            tuple({label: p, None: 1 - p} for _, label, p, _ in found))

    def _links(self, entities):
        drugs, signs = ([e for e in entities if e.label == label] for label in ("Drug", "Sign"))
        pairs = [(drug, sign) for drug in drugs for sign in signs]
        return aw.RelationGuesses(
            tuple(aw.Relation(f"r{n}", "eases", a.id, b.id, "suggested", confidence=0.95)
                  for n, (a, b) in enumerate(pairs)),
            tuple({"eases": 0.95, None: 0.05} for _ in pairs))

project.engine = Rules()
project.labels.add("causes", "relation")
project.labels.add("Negated", "attribute")
"""
DONE = "T1\tDrug 0 7\tAspirin\nT2\tSign 14 18\tpain\nR1\teases Arg1:T1 Arg2:T2\n"
TEXT = "Codeine eases cough, fever, itch and rash."


@pytest.fixture
def helped(widget, lab):
    widget.create(
        widget.write({"done.txt": "Aspirin eases pain.", "done.ann": DONE, "a.txt": TEXT})
    )
    lab.python(ENGINE)
    widget.show()
    expect(widget.root).to_contain_text(
        re.compile(r"\d suggestions"), timeout=PATIENCE_SECONDS * 1000
    )
    widget.press("v")
    expect(widget.suggestions).to_have_count(3)
    return widget


def arc(widget, target):
    return widget.root.get_by_role("button", name=re.compile(f": Codeine → {target}"))


def draw(widget, word):
    """A guess that is slow in coming is only offered, and Enter takes it."""
    widget.mark(word)
    expect(widget.summary).to_contain_text("Sign")
    if "Enter takes" in widget.summary.text_content():
        widget.press("Enter")


def test_relations_follow_the_entities_and_touched_ones_stay(helped):
    arc(helped, "cough").locator(".aw-cross").click()
    draw(helped, "fever")
    expect(arc(helped, "fever")).to_contain_text("eases 95%")
    arc(helped, "fever").click()
    helped.button("causes").click()
    draw(helped, "itch")
    expect(arc(helped, "itch")).to_be_visible()
    expect(arc(helped, "fever")).to_have_text("causes")
    expect(arc(helped, "cough")).to_have_count(0)
    helped.button("Drug").click()
    expect(arc(helped, "itch")).to_have_count(0)
    helped.expect_saved()
    helped.press("Enter")
    made = helped.lab.python(value="project.history().suggestions.iloc[-1]")
    outcomes = [one["outcome"] for one in made if one["label"] == "eases"]
    assert sorted(outcomes) == ["edited", "kept", "kept", "rejected"]


def test_a_suggestion_gives_its_grounds_and_the_slider_shows_more(helped):
    expect(helped.suggestions.filter(has_text="Sign · Negated")).to_be_visible()
    helped.press("Tab", "Tab", "Tab")
    expect(helped.summary).to_contain_text(
        re.compile(r"95% sure · .*Rules.* · like “Aspirin eases pain")
    )
    helped.press("w")
    expect(helped.drawer.locator(".aw-arc-label")).to_have_text("eases")
    helped.press("Escape")
    rash = helped.root.get_by_role("button", name="Sign: rash")
    helped.root.get_by_role("slider").fill("90")
    expect(rash).to_be_visible()
    helped.root.focus()
    helped.press("-", "-", "-", "-")
    expect(rash).to_have_count(0)
    expect(helped.root.locator(".aw-model")).to_contain_text("Rules")


def test_by_keyboard_the_likeliest_label_waits_for_enter(helped):
    helped.press("End", *["ArrowLeft"] * 3, "Space")
    expect(helped.summary).to_contain_text("Enter takes Sign")
    expect(helped.button("Sign: itch")).to_have_count(0)
    helped.press("Enter", "r")
    expect(helped.summary).to_contain_text("Enter takes causes")
    helped.press("Enter")
    expect(helped.button("causes: itch → cough")).to_be_visible()
