"""A scripted annotator who works on a `Sitting`, below the widget."""

import uuid
from dataclasses import replace

import annotator_widget as aw
from annotator_widget.workflow.edits import Edit
from annotator_widget.workflow.routes import Search, choose_route
from annotator_widget.workflow.sitting import Sitting
from tests.support import wait_until, write_files


class Person:
    def __init__(self, project, name=None, picks=None, **search):
        self.sitting = Sitting(project._workspace, choose_route(picks, Search(**search)), name)
        self.client, self.seq = uuid.uuid4().hex, 0

    @property
    def screen(self):
        return self.sitting.screen()

    @property
    def texts(self):
        return [card.sentence.text for card in self.screen.cards]

    def card(self, part=""):
        """The sentence that holds `part`; by default the first unfinished one."""
        screen = self.screen
        if part:
            return next(c for c in (*screen.cards, *screen.earlier) if part in c.sentence.text)
        return next(card for card in screen.cards if not card.item.finished)

    def send(self, action, card, on_screen=None, offer=None):
        self.seq += 1
        shown = card.shown if on_screen is None else on_screen
        edit = Edit(action, card.sentence.id, shown, card.offer if offer is None else offer)
        numbered = {"revision": card.sentence.revision, "client": self.client, "seq": self.seq}
        return self.sitting.edit(replace(edit, **numbered))

    def save(self, part="", labels=None, links=(), action="save"):
        """Save the sentence as it is shown, or with just these {words: label} and links."""
        card = self.card(part)
        drawn = None if labels is None else annotated(card.sentence.text, labels, links)
        stored = self.send(action, card, drawn)
        assert not stored.clashed
        return card.sentence.id

    def wait_for_models(self):
        wait_until(lambda: self.sitting.refresh() or not self.sitting.learning)


def annotated(text, labels, links=()):
    """`links` are (source words, label, target words)."""
    entities = {}
    for words, label in labels.items():
        spans = ((text.index(words), text.index(words) + len(words)),)
        entities[words] = aw.Entity(f"n{uuid.uuid4().hex}", label, spans, origin="drawn")
    relations = [
        aw.Relation(f"n{uuid.uuid4().hex}", label, entities[a].id, entities[b].id, "drawn")
        for a, label, b in links
    ]
    return aw.Annotations(tuple(entities.values()), tuple(relations))


def suggestions(card):
    """{words: label} of the entities that are suggested."""
    found = (entity for entity in card.shown.entities if entity.origin == "suggested")
    return {entity.text_in(card.sentence.text): entity.label for entity in found}


def add_brat(project, text, standoff, name="a", **options):
    folder = project.folder.parent / f"in-{uuid.uuid4().hex[:6]}"
    files = {f"{name}.txt": text, f"{name}.ann": standoff}
    return project.add(write_files(folder, files), **options)


def entity_labels(project):
    return sorted(map(tuple, project.entities()[["text", "label"]].values))


def relation_labels(project):
    return sorted(map(tuple, project.relations()[["source_text", "label", "target_text"]].values))
