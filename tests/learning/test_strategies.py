import numpy as np
import pytest

from annotator_widget.learning import strategies
from annotator_widget.learning.lexicon import Lexicon
from annotator_widget.learning.settings import STRATEGIES
from annotator_widget.learning.strategies import without_model

TEXTS = [
    "Take 5 mg of aspirin twice a day.",
    "Take 10 mg of aspirin twice a day.",
    "Take 20 mg of aspirin twice each day!",
    "Fever is common in young children who have had a cold or an ear infection.",
    "Smoking harms lungs.",
]
VALUES = np.array([9, 8, 7, 1, 0.5])


def most_informative(strategy, texts, values, count, in_hand):
    return strategies.most_informative(strategy, texts, values, count, in_hand, Lexicon(texts), 1)


def test_the_paper_takes_the_top_as_it_is():
    assert most_informative("paper", TEXTS, VALUES, 3, []) == [0, 1, 2]


def test_the_default_leaves_near_duplicates_until_last():
    chosen = most_informative("default", TEXTS, VALUES, 9, [])
    assert chosen[:3] == [0, 3, 4]
    assert sorted(chosen) == [0, 1, 2, 3, 4]


def test_the_default_avoids_what_is_like_a_sentence_in_hand():
    assert most_informative("default", TEXTS[1:], VALUES[1:], 2, TEXTS[:1]) == [2, 3]


def test_baselines():
    assert without_model("in-order", TEXTS, 2, 0) == [0, 1]
    assert without_model("longest", TEXTS, 1, 0) == [3]
    draws = [without_model("random", TEXTS, 5, seed) for seed in (0, 0, 1)]
    assert draws[0] == draws[1] != draws[2]


def test_the_first_batch_covers_what_recurs_and_does_not_repeat_itself():
    fever = ["Fever is common in children.", "Fever is common in adults."]
    texts = [*TEXTS[:3], *fever, "Xyzzy plugh quux frobnicate wibble wobble flob."]
    assert {texts[i][:4] for i in without_model("default", texts, 2, 0)} == {"Take", "Feve"}


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("texts", [[], ["?", "…"]])
def test_a_small_or_wordless_pool_is_queued_whole(strategy, texts):
    everything = list(range(len(texts)))
    assert sorted(without_model(strategy, texts, 5, 0)) == everything
    assert sorted(most_informative(strategy, texts, np.zeros(len(texts)), 5, [])) == everything
