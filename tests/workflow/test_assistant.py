from dataclasses import replace

import pytest

import annotator_widget as aw
from tests.people import Person, suggestions
from tests.support import WordListEngine

WORDS = {"Aspirin": ("Drug", 0.99), "pain": ("Sign", 0.95), "rest": ("Sign", 0.3)}
WORDS["water"] = ("Drug", 0.75)
TEXT = "Aspirin with water eases pain and fever at rest."


class LinkingEngine(WordListEngine):
    """Links Aspirin to each Sign."""

    def relations(self, sentences):
        return [self._links(s.text, s.annotations.entities) for s in sentences]

    def _links(self, text, entities):
        links = tuple(
            aw.Relation(f"{a.id}>{b.id}", "treats", a.id, b.id, "suggested", confidence=0.95)
            for a in entities
            for b in entities
            if (a.text_in(text), b.label) == ("Aspirin", "Sign")
        )
        return aw.RelationGuesses(links, ({"treats": 0.95, None: 0.05},) * len(links))


@pytest.fixture
def person(open_project, project):
    schema = aw.Schema(relations={"treats": ("Drug", "Sign")})
    open_project(engine=LinkingEngine(WORDS), schema=schema).add({"a": f"{TEXT} More rest."})
    person = Person(project)
    person.wait_for_models()
    return person


def fever(label="Sign"):
    return aw.Entity("fever", label, ((34, 39),), origin="drawn")


def targets(on_screen, offered):
    text_of = {e.id: e.text_in(TEXT) for e in (*on_screen.entities, *offered.undecided.entities)}
    return sorted(text_of[link.target] for link in offered.undecided.relations)


def test_relations_follow_the_users_entities_and_are_logged(project, person):
    card = person.card()
    id_, (first,) = card.sentence.id, card.shown.relations
    drawn = aw.Annotations((*card.shown.entities, fever()), card.shown.relations)
    offered = person.sitting.relink(id_, drawn, card.offer)
    assert (targets(drawn, offered), first in offered.offer.relations) == (["fever", "pain"], True)

    # The first arc is rejected, and stays so; the second goes when its entity is relabelled.
    links = tuple(link for link in offered.undecided.relations if link.id != first.id)
    kept = aw.Annotations(drawn.entities, links)
    assert targets(kept, person.sitting.relink(id_, kept, offered.offer)) == ["fever"]
    relabelled = aw.Annotations((*card.shown.entities, fever("Drug")), links)
    assert targets(relabelled, person.sitting.relink(id_, relabelled, offered.offer)) == []

    person.send("save", card, kept, offered.offer)
    logged = [s for s in project.history().suggestions[0] if s["label"] == "treats"]
    assert [(s["outcome"], s["author"]) for s in logged] == [
        ("rejected", "LinkingEngine@0"),
        ("kept", "LinkingEngine@0"),
    ]


def test_a_touched_relation_stays_as_it_is(person):
    card = person.card()
    changed = replace(card.shown.relations[0], label="causes", origin="drawn")
    on_screen = aw.Annotations(card.shown.entities, (changed,))
    offered = person.sitting.relink(card.sentence.id, on_screen, card.offer)
    assert (offered.undecided.relations, offered.offer) == ((), card.offer)


def test_in_a_done_sentence_only_new_entities_get_suggested_relations(person):
    person.save("Aspirin", {"Aspirin": "Drug", "pain": "Sign"})
    card = person.card("Aspirin")
    drawn = aw.Annotations((*card.shown.entities, fever()))
    assert targets(drawn, person.sitting.relink(card.sentence.id, drawn, card.offer)) == ["fever"]


def test_the_slider_shows_more_or_fewer_and_keeps_decisions(person):
    card = person.card()
    assert list(suggestions(card)) == ["Aspirin", "water", "pain"]
    on_screen = card.shown.where(lambda one: one != card.shown.entities[1])
    person.send("draft", card, on_screen)
    for least, expected in [(0.2, ["Aspirin", "pain", "rest"]), (0.97, ["Aspirin"])]:
        card = person.card()
        offered = person.sitting.set_least(least, card.sentence.id, card.shown, card.offer)
        assert [entity.text_in(TEXT) for entity in offered.undecided.entities] == expected
        assert (list(suggestions(person.card())), person.screen.least) == (expected, least)
        assert suggestions(person.card("More")) == ({"rest": "Sign"} if least < 0.3 else {})
    person.sitting.set_least(None)
    assert list(suggestions(person.card())) == ["Aspirin", "pain"]


def test_a_drawn_span_or_arc_has_a_likeliest_label(person):
    card = person.card()
    id_, (aspirin, _, pain) = card.sentence.id, card.shown.entities
    assert list(person.sitting.entity_labels(id_, pain.spans)) == ["Sign"]
    assert list(person.sitting.relation_labels(id_, card.shown, aspirin.id, pain.id)) == ["treats"]


def test_a_suggestion_has_a_similar_example(study):
    study.add({"a": "Take insulin. Give ampicillin. Ampicillin City. Try amoxicillin."})
    study.suggesters.add_terms({"amoxicillin": "Drug"})
    person = Person(study)
    card = person.card("Try")
    asked = (card.sentence.id, card.shown, card.shown.entities[0].id)
    assert person.sitting.example(*asked) is None
    person.save("Give", {"ampicillin": "Drug"})
    person.save("Take", {"insulin": "Drug"})
    person.save("City", {"Ampicillin": "Place"})
    example = person.sitting.example(*asked)
    assert (example.text, example.annotations.entities[0].spans) == ("Give ampicillin.", ((5, 15),))
