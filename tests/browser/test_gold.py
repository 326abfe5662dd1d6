"""Ten sentences from plain text to their gold state: by keyboard alone, and by mouse alone."""

import os

import pytest
from playwright.sync_api import expect

import annotator_widget as aw
from annotator_widget.corpus.words import word_spans

# The middle of the character at an offset, moved towards one of its ends.
PLACE = """(text, [offset, share]) => {
    const piece = [...text.querySelectorAll("span")].find((span) => offset < span.dataset.end);
    const before = [...piece.textContent].slice(0, offset - piece.dataset.start).join("").length;
    const range = document.createRange();
    range.setStart(piece.firstChild, before);
    range.setEnd(piece.firstChild, before + 1);
    const { left, width, top, height } = range.getBoundingClientRect();
    return [left + width * share, top + height / 2];
}"""


def hardest(sentences, count):
    """Of those of a usual size, the ones with the most kinds of difficulty."""

    def difficulty(sentence):
        entities = sentence.annotations.entities
        nested = any(a.start < b.start < a.end for a in entities for b in entities)
        kinds = [
            nested,
            any(len(e.spans) > 1 for e in entities),
            any(e.attributes for e in entities),
        ]
        return sum(kinds), len({one.label for one in sentence.annotations})

    def is_usual(sentence):
        edges = {at for word in word_spans(sentence.text) for at in word}
        cuts = {
            at for entity in sentence.annotations.entities for span in entity.spans for at in span
        }
        return 5 <= len(sentence.annotations) <= 9 and cuts <= edges

    return sorted(filter(is_usual, sentences), key=difficulty, reverse=True)[:count]


@pytest.fixture(scope="module")
def gold(request, sample_corpus):
    """From eHealth-KD and Chia where those are at hand, and else from the sample corpus."""
    if not os.environ.get("ANNOTATOR_WIDGET_CORPORA"):
        corpus = aw.read(sample_corpus)
        return corpus.schema, hardest(corpus.sentences(), 10)
    folder = request.getfixturevalue("corpora")
    parts = [folder / "ehealthkd-2020/pool", sorted((folder / "chia").glob("*.txt"))[:150]]
    spanish, english = (aw.read(part, split="lines") for part in parts)
    sentences = hardest(spanish.sentences(), 5) + hardest(english.sentences(), 5)
    return spanish.schema.merged(english.schema), sentences


class Hand:
    def __init__(self, widget):
        self.widget, self.page = widget, widget.page

    @property
    def selected(self):
        labels = self.widget.root.locator(".aw-label.aw-selected")
        return labels.evaluate_all("labels => labels.map((label) => label.dataset.id)")


class Keyboard(Hand):
    def entity(self, text, entity):
        starts, ends = zip(*word_spans(text), strict=True)
        for index, (start, end) in enumerate(entity.spans):
            first, last = starts.index(start), ends.index(end)
            # Extending and coming back marks a lone word even where an entity lies on it.
            extend = ["Shift+ArrowRight"] * (last - first) or [
                "Shift+ArrowRight",
                "Shift+ArrowLeft",
            ]
            if first == last == len(starts) - 1:
                extend = extend[:1]
            ways = (
                ["Home", *["ArrowRight"] * first],
                ["End", *["ArrowLeft"] * (len(ends) - 1 - first)],
            )
            self.widget.press(*"f" * bool(index), *min(ways, key=len), *extend)
            self.widget.press(*"f" * bool(index))
        self.find("l", entity.label)
        for name, value in entity.attributes:
            self.find("t", name if value is True else f"{name}: {value}")

    def relation(self, source, target, label):
        self.press_until("n", lambda: source in self.selected)
        self.widget.press("r", *["ArrowLeft"] * self.widget.entities.count())
        self.press_until("ArrowRight", lambda: target in self.selected)
        self.find("l", label)

    def save(self):
        self.widget.press("Enter")

    def find(self, key, name):
        self.widget.press(key)
        self.page.keyboard.insert_text(name)
        self.widget.press("Enter")

    def press_until(self, key, condition):
        for _ in range(30):
            if condition():
                return
            self.widget.press(key)
        raise AssertionError(f"{key} never got there")


class Mouse(Hand):
    def entity(self, text, entity):
        for index, (start, end) in enumerate(entity.spans):
            if index:
                self.widget.button("fragment").click()
            first, last = (
                self.widget.text.evaluate(PLACE, at) for at in [(start, 0.3), (end - 1, 0.7)]
            )
            if (start, end) in word_spans(text) and not index:
                self.page.mouse.dblclick(*first)
            else:
                self.widget.drag(tuple(first), tuple(last))
        self.chip(entity.label)
        for name, value in entity.attributes:
            control = self.widget.root.get_by_label(name, exact=True)
            control.check() if value is True else control.select_option(value)

    def relation(self, source, target, label):
        ends = (
            self.widget.root.locator(f'.aw-label[data-id="{id_}"]').first
            for id_ in (source, target)
        )
        self.widget.drag(*ends)
        self.chip(label)

    def save(self):
        self.widget.button("Save and next").click()

    def chip(self, name):
        if not self.widget.button(name).count():
            self.widget.root.get_by_role("button", name=" more").click()
        self.widget.button(name).click()


def claims(sentence, schema):
    entities = {entity.id: entity.claim for entity in sentence.annotations.entities}
    relations = set()
    for link in sentence.annotations.relations:
        ends = (entities[link.source], entities[link.target])
        relations.add(
            (link.label, frozenset(ends) if schema.relation(link.label).symmetric else ends)
        )
    return {*entities.values(), *relations}


@pytest.mark.parametrize("device", [Keyboard, Mouse])
def test_ten_sentences_reach_their_gold_state(widget, lab, gold, device):
    schema, sentences = gold
    widget.create(
        widget.write({f"{n}.txt": s.text for n, s in enumerate(sentences)}), split="lines"
    )
    lab.python(f"project.schema = aw.Schema.from_json({schema.to_json()!r})")
    lab.python("project.suggestions = 'off'")
    widget.show(repr([sentence.text for sentence in sentences]))
    hand = device(widget)
    for sentence in sentences:
        expect(widget.text).to_have_text(sentence.text)
        ids = {}
        # Longer ones first: a drag from one short entity to another would be an arc.
        for entity in sorted(sentence.annotations.entities, key=lambda e: e.start - e.spans[0][1]):
            hand.entity(sentence.text, entity)
            ids[entity.id] = hand.selected[0]
        for link in sentence.annotations.relations:
            hand.relation(ids[link.source], ids[link.target], link.label)
        hand.save()

    made = {s.text: s for s in aw.read(widget.export(), split="lines").sentences()}
    assert len(made) == 10
    for sentence in sentences:
        assert claims(made[sentence.text], schema) == claims(sentence, schema)
