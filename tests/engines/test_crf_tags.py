import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator_widget.engines.crf.tags import Mention, decode, encode

LENGTH = 9
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)
mentions = st.builds(
    Mention,
    st.sets(st.integers(0, LENGTH - 1), min_size=1, max_size=5).map(lambda s: tuple(sorted(s))),
    st.integers(0, 2),
)
tags = st.sampled_from(["O", *(letter + label for letter in "BILUV" for label in "01")])


@seeded
@given(st.sets(mentions, max_size=7))
def test_any_mentions_come_back_from_their_tags(given_mentions):
    layers = encode(given_mentions, LENGTH, most_layers=7)
    assert sorted(m for layer in layers for m in decode(layer)) == sorted(given_mentions)


@seeded
@given(st.lists(tags, max_size=12))
def test_any_tags_decode_to_distinct_ordered_mentions_of_their_own_label(layer):
    found = decode(layer)
    assert len(set(found)) == len(found)
    for tokens, label in found:
        assert list(tokens) == sorted(set(tokens))
        assert {layer[index][1:] for index in tokens} == {str(label)}


@pytest.mark.parametrize(
    ("spelled", "tokens"),
    [
        ("B0 O B0 V0", [(0, 3), (2, 3)]),
        ("V0 V0 L0 O I0 L0", [(0, 1, 2), (0, 1, 4, 5)]),
        ("B0 O U0 L0", [(0, 3), (2,)]),
    ],
)
def test_shared_and_broken_mentions_need_one_layer(spelled, tokens):
    layer = spelled.split()
    assert encode([Mention(own, 0) for own in tokens], len(layer), most_layers=4) == [layer]


def test_the_inner_mention_gets_the_first_layer():
    nested = [Mention((0, 1, 2), 1), Mention((1,), 0)]
    assert encode(nested, 3, most_layers=4) == [["O", "U0", "O"], ["B1", "I1", "L1"]]
    assert encode(nested, 3, most_layers=1) == [["O", "U0", "O"]]
