import pytest

from annotator_widget.corpus.schema import Schema
from annotator_widget.learning.copying import Memory
from annotator_widget.learning.settings import Settings
from annotator_widget.learning.suggestions import NO_GUESSES, suggest
from tests.learning.marked import marked, told

SCHEMA = Schema(relations={"treats": ("Drug", "Sign"), "clashes": None}, symmetric=["clashes"])
TREATS = marked("[Aspirin](Drug) eases [back pain](Sign).", (0, "treats", 1))


def memory_of(*done):
    return Memory().with_done(done, SCHEMA)


def shown(text, memory):
    return told(text, suggest(text, NO_GUESSES, memory, Settings(), SCHEMA))


def test_what_was_labelled_once_is_suggested_at_once():
    assert shown("For back  pain, take aspirin.", memory_of(TREATS)) == [
        "back  pain:Sign",
        "aspirin:Drug",
        "aspirin treats back  pain",
    ]


def test_only_whole_words_in_the_same_case_recur():
    memory = memory_of(marked("[AIDS](Sign) and [ache](Sign)"))
    assert shown("Hearing aids cause headache.", memory) == []


@pytest.mark.parametrize("term", ["头痛", " ".join(f"w{number}" for number in range(30))])
def test_terms_may_be_unspaced_or_long(term):
    assert shown(f"他有{term}了", memory_of(marked(f"[{term}](Sign)"))) == [f"{term}:Sign"]


def test_a_rejection_withdraws_a_term_and_more_labels_bring_it_back():
    label, rejection = marked("A [cold](Sign)."), marked("A cold day.")
    assert shown("cold", memory_of(label).with_done([rejection], SCHEMA)) == []
    assert shown("cold", memory_of(rejection, label)) == []
    assert shown("cold", memory_of(label, rejection, *[label] * 3)) == ["cold:Sign"]


def test_a_pair_left_unlinked_is_withdrawn_but_its_terms_stay():
    memory = memory_of(TREATS, marked("[Aspirin](Drug) caused [back pain](Sign)."))
    assert shown("aspirin, back pain", memory) == ["aspirin:Drug", "back pain:Sign"]


def test_a_changed_label_is_followed():
    memory = memory_of(marked("[iron](Drug)"), marked("[iron](Test)"))
    assert memory.entities("iron").entities[0].label == "Test"


def test_a_term_within_a_longer_one_is_copied_only_if_it_was_labelled_there():
    flat = memory_of(marked("[lung](Part)"), *[marked("[lung cancer](Sign)")] * 2)
    assert shown("lung cancer of the lung", flat) == ["lung cancer:Sign", "lung:Part"]
    assert len(flat.entities("lung cancer").entities) == 1
    nested = memory_of(marked("[[lung](Part) cancer](Sign)"))
    assert shown("lung cancer", nested) == ["lung:Part", "lung cancer:Sign"]


def test_a_repeated_term_is_linked_once_to_its_nearest_partner():
    sentence = marked("[Aspirin](Drug), yes, [aspirin](Drug) for [pain](Sign)", (1, "treats", 2))
    found = memory_of(sentence).relations(sentence, SCHEMA).relations
    assert [(link.source, link.target, link.confidence > 0.8) for link in found] == [
        ("1", "2", True)
    ]


def test_a_symmetric_pair_is_suggested_once_in_either_order():
    memory = memory_of(marked("[iron](Drug) and [zinc](Drug)", (0, "clashes", 1)))
    assert shown("zinc or iron", memory)[2:] == ["iron clashes zinc"]


def test_a_pair_that_the_schema_forbids_is_not_copied():
    relabelled = marked("[Aspirin](Sign) and [back pain](Sign)")
    assert memory_of(TREATS).relations(relabelled, SCHEMA).relations == ()


def test_first_labels_are_not_trusted_where_they_rarely_hold():
    fickle = [marked(f"[word{number}](Sign), word{number}") for number in range(10)]
    memory = memory_of(*fickle, marked("[rash](Sign)"))
    assert shown("rash", memory) == []
    assert shown("rash", memory.with_done([marked("[rash](Sign)")], SCHEMA)) == ["rash:Sign"]


def test_the_part_about_some_texts_says_the_same_of_them():
    memory = memory_of(TREATS, marked("[[lung](Part) cancer](Sign), [cold](Sign) and cold"))
    text = "Aspirin for lung cancer or back pain"
    part = memory.about([text])
    whole, own = (suggest(text, NO_GUESSES, m, Settings(), SCHEMA) for m in (memory, part))
    assert own == whole
    assert len(own) == 5
    assert part.entities("cold").entities == ()


def test_a_memory_is_not_changed_by_learning():
    memory = memory_of(TREATS)
    memory.with_done([marked("Aspirin, aspirin")], SCHEMA)
    assert shown("aspirin", memory) == ["aspirin:Drug"]
