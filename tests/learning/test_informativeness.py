import numpy as np
import pytest

from annotator_widget.corpus.annotations import Entity, Relation
from annotator_widget.engines.protocol import EntityGuesses, RelationGuesses
from annotator_widget.learning.informativeness import Guesses, densities
from annotator_widget.learning.informativeness import informativeness as scored
from annotator_widget.learning.lexicon import Lexicon

SURE = {"A": 1.0, None: 0.0}
ONE_BIT = {"A": 0.5, None: 0.5}
TWO_BITS = dict.fromkeys(["A", "B", "C", None], 0.25)
FOUND = Guesses(
    EntityGuesses((Entity("a", "A", ((0, 1),)), Entity("b", "A", ((2, 3),))), (SURE, ONE_BIT), 5),
    RelationGuesses((Relation("r", "A", "a", "b"),), (TWO_BITS,), 5),
)


def nothing(doubt):
    return Guesses(EntityGuesses(doubt=doubt), RelationGuesses())


def informativeness(strategy, texts, guesses, density, beta, done=()):
    return scored(strategy, texts, guesses, density, beta, Lexicon(texts, done))


def values(strategy, guesses, density=0.5, beta=1.0):
    texts = ["a b"] * len(guesses)
    return informativeness(strategy, texts, guesses, np.full(len(texts), density), beta).values


@pytest.mark.parametrize(
    ("strategy", "bits"), [("paper", 2.5), ("entities", 0.5), ("relations", 2)]
)
def test_the_papers_formula(strategy, bits):
    assert values(strategy, [FOUND, nothing(9)], beta=2) == pytest.approx([bits * 0.25, 0])


@pytest.mark.parametrize("density", [0, 0.5])
def test_the_default_asks_where_the_model_finds_nothing_but_is_unsure(density):
    unsure, sure = values("default", [nothing(3), nothing(0.1)], density)
    assert unsure > sure > 0


def test_the_default_is_the_product_of_its_parts():
    parts = informativeness("default", ["a b"], [FOUND], np.array([0.3]), 2)
    uncertainty = parts.entity_uncertainty + parts.relation_uncertainty
    assert parts.relation_uncertainty[0] > 0
    assert parts.values == pytest.approx(uncertainty * parts.density**2)


def test_density_is_the_mean_cosine_to_the_nearest_done_sentences():
    done = np.array([[2, 0], [0, 3], [-1, 0]], np.float32)
    candidates = np.array([[5, 0], [1, 1], [0, 0]], np.float32)
    assert densities(candidates, done, 2) == pytest.approx([0.5, 0.5**0.5, 0])
    assert densities(candidates, done[2:], 2).tolist() == [0, 0, 0]
    assert densities(candidates, done[:0], 2).tolist() == [1, 1, 1]


def test_the_default_prefers_short_and_typical_sentences_among_equally_unsure_ones():
    pool = [f"Take {name} for pain" for name in ("aspirin", "codeine") * 100]
    texts = [pool[0], f"{pool[0]} and take codeine for pain", "Xyzzy plugh quux wibble", "?", *pool]
    parts = informativeness("default", texts, [nothing(3)] * len(texts), np.ones(len(texts)), 1)
    typical, long, odd, wordless = parts.values[:4]
    assert typical > max(long, odd, wordless)
    assert 0 < parts.density.min() <= parts.density.max() <= 1


def test_the_default_prefers_words_that_recur_and_are_not_done_yet():
    texts = ["Take aspirin", "Take codeine"] * 5
    parts = informativeness("default", texts, [nothing(3)] * 10, np.ones(10), 1, ["Take aspirin"])
    assert parts.values[1] > parts.values[0]
