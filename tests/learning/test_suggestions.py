import subprocess
import sys
from dataclasses import replace

from annotator_widget.corpus.schema import Schema
from annotator_widget.engines.protocol import EntityGuesses, RelationGuesses
from annotator_widget.learning.copying import Memory
from annotator_widget.learning.informativeness import Guesses
from annotator_widget.learning.settings import Settings
from annotator_widget.learning.suggestions import suggest
from tests.learning.marked import marked, told

FOUND = marked("[Aspirin](Drug) eases [back pain](Sign).", (0, "treats", 1))
ALL = ["Aspirin:Drug", "back pain:Sign", "Aspirin treats back pain"]


def shown(found, chances, done=(), least=None, at_once=False, spurious=None, **settings):
    """`chances` are the engine's, for its entities and then its relations."""
    chances = iter(chances)

    def guessed(kind, items):
        items = tuple(replace(item, confidence=next(chances)) for item in items)
        spreads = tuple({item.label: item.confidence, None: 1 - item.confidence} for item in items)
        return kind(items, spreads, 0.1, (spurious,) * len(items) if spurious else None)

    own = found.annotations
    guesses = Guesses(guessed(EntityGuesses, own.entities), guessed(RelationGuesses, own.relations))
    memory = Memory().with_done(done, Schema())
    given = (found.text, guesses, memory, Settings(**settings), Schema(), least)
    return told(found.text, suggest(*given, at_once=at_once))


def test_only_what_is_likely_to_save_work_is_shown():
    assert shown(FOUND, [0.95, 0.95, 0.95]) == ALL
    assert shown(FOUND, [0.95, 0.5, 1]) == ["Aspirin:Drug"]


def test_an_arc_bears_the_doubt_in_its_ends_only_if_it_will_not_follow_them():
    assert shown(FOUND, [0.8, 0.8, 0.8]) == ALL
    assert shown(FOUND, [0.8, 0.8, 0.8], at_once=True) == ALL[:2]


def test_the_user_can_ask_for_more_or_fewer():
    assert shown(FOUND, [0.9, 0.4, 0.4], least=0.3) == ALL
    assert shown(FOUND, [0.9, 0.8, 0.9], least=0.85) == ALL[:1]


def test_a_doubtful_guess_is_shown_if_it_is_at_worst_a_near_miss():
    assert shown(FOUND, [0.4, 0.4, 0.4], spurious=0.05) == ALL
    assert shown(FOUND, [0.65, 0.65, 0.65], spurious=0.35) == []


def test_thresholds_are_entropies_in_bits():
    chances = [0.9, 0.5, 0.5]
    assert shown(FOUND, chances, entity_threshold=1, relation_threshold=1) == ALL
    assert shown(FOUND, chances, entity_threshold=1, relation_threshold=0.99) == ALL[:2]
    assert shown(FOUND, chances, entity_threshold=0.5, relation_threshold=1) == ALL[:1]


def test_off_shows_nothing_and_copying_can_be_off_alone():
    assert shown(FOUND, [1, 1, 1], [FOUND], suggestions="off") == []
    assert shown(FOUND, [1, 0.1, 0.1], [FOUND], copying=False) == ["Aspirin:Drug"]


def test_what_both_find_is_shown_once():
    assert shown(FOUND, [1, 1, 1], [FOUND]) == shown(FOUND, [0.1, 0.1, 0.1], [FOUND]) == ALL


def test_the_engines_arc_moves_to_a_copied_end():
    assert shown(FOUND, [0.1, 1, 0.9], [marked("[aspirin](Drug)")]) == ALL


def test_what_the_user_rejects_is_hidden_whoever_guesses_it():
    unlinked = marked("[Aspirin](Drug) caused [back pain](Sign).")
    assert shown(FOUND, [1, 1, 1], [FOUND, unlinked]) == ALL[:2]
    refused = [marked("[Aspirin](Drug)"), *[marked("Aspirin")] * 30]
    assert shown(FOUND, [1, 1, 1], refused) == ["back pain:Sign"]
    assert shown(FOUND, [1, 1, 1], refused, entity_threshold=3) == ["back pain:Sign"]


def test_the_engine_may_nest_entities_but_a_copy_gives_way_to_a_longer_one():
    nested = marked("[[lung](Part) cancer](Sign)")
    assert shown(nested, [1, 1]) == ["lung:Part", "lung cancer:Sign"]
    assert shown(FOUND, [1, 1, 1], [marked("[pain](Sign)")]) == ALL


def test_a_term_that_the_engine_overlooks_is_suggested_while_it_is_recent():
    fickle = [marked(f"[word{number}](Sign), word{number}") for number in range(2)]
    label, others = marked("[rash](Sign)"), [marked("Nothing here.")] * 10
    assert shown(marked("A rash."), [], [*fickle, *others, label]) == ["rash:Sign"]
    assert shown(marked("A rash."), [], [*fickle, label, *others]) == []


def test_suggesting_needs_no_heavy_library():
    code = "import sys, annotator_widget.learning.suggestions; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pandas", "sklearn", "spacy", "scipy", "matplotlib"} & set(loaded)
