import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator_widget.corpus.annotations import Annotations, Entity, normalise_spans
from annotator_widget.corpus.documents import Sentence
from annotator_widget.engines.crf import chain
from tests.engines.crf_examples import clinical, marked, sentence, trained

pytestmark = pytest.mark.filterwarnings("error")
NEW = sentence("Today digoxin relieved the gout.", ("Drug", "digoxin"), ("Condition", "gout"))


@pytest.mark.parametrize("trainer", ["lbfgs", "passive-aggressive"])
def test_finds_an_unseen_word_by_its_context(trainer):
    (found,) = trained(clinical(), trainer=trainer).entities([NEW.text])
    assert marked(found) == marked(NEW.annotations)
    for entity, distribution in zip(found.entities, found.distributions, strict=True):
        assert entity.origin == "suggested"
        assert 0.4 < entity.confidence < 1
        assert set(distribution) == {None, "Drug", "Condition"}
        assert sum(distribution.values()) == pytest.approx(1)
        assert max(distribution, key=distribution.get) == entity.label


def test_a_large_training_set_with_a_very_long_sentence_is_learned(monkeypatch):
    monkeypatch.setattr(chain, "MOST_TOKENS_FOR_LBFGS", 100)
    (found,) = trained([*clinical(), Sentence("so " * 2000)]).entities([NEW.text])
    assert marked(found) == marked(NEW.annotations)


def test_is_less_sure_of_what_it_has_not_seen():
    engine = trained(clinical())
    seen, new, strange = engine.entities([clinical()[0].text, NEW.text, "Zebras graze; owls hoot"])
    assert new.entities[0].confidence < seen.entities[0].confidence
    assert strange.doubt > 3 * seen.doubt > 0


def test_one_example_does_not_make_it_sure():
    (found,) = trained([sentence("gout", ("Condition", "gout"))]).entities(["hello"])
    assert all(entity.confidence <= 0.5 for entity in found.entities)


@pytest.mark.parametrize(
    "example",
    [
        sentence("Anti-TNF/IL-6 therapy failed.", ("Protein", "TNF"), ("Protein", "IL-6")),
        sentence("患者服用布洛芬后头痛缓解。", ("Drug", "布洛芬"), ("Condition", "头痛")),
        sentence("Take 10mg daily.", ("Amount", "10"), ("Unit", "mg")),
        sentence("🧪 𝛼-synuclein binds tau.", ("Protein", "𝛼-synuclein"), ("Protein", "tau")),
        sentence("  Severe  chest\r\npain. ", ("Condition", "Severe  chest\r\npain")),
        sentence(
            "Liver and kidney damage occurred.",
            ("Condition", "Liver", "damage"),
            ("Condition", "kidney damage"),
        ),
        sentence(
            "The IL-2 receptor gene is silent.",
            ("Protein", "IL-2"),
            ("Protein", "IL-2 receptor"),
            ("Complex", "IL-2 receptor"),
            ("Gene", "IL-2 receptor gene"),
        ),
    ],
    ids=["in a token", "Chinese", "in a word", "astral", "spaces", "discontinuous", "nested"],
)
def test_hard_spans_are_learned_exactly(example):
    (found,) = trained([example] * 8).entities([example.text])
    assert marked(found) == marked(example.annotations)
    assert len({entity.id for entity in found.entities}) == len(found.entities)


def test_a_slip_of_the_hand_does_not_cut_a_word_everywhere():
    slip = sentence("Today aspirin relieved the gout.", ("Drug", "spirin"))
    (found,) = trained([*clinical(), slip]).entities([slip.text])
    assert found.entities[0].text_in(slip.text) == "aspirin"


@pytest.mark.parametrize("labels", [("O", "B-x"), ("Side effect", "Белок")])
def test_any_label_text_works(labels):
    (found,) = trained(clinical(*labels)).entities([NEW.text])
    assert tuple(entity.label for entity in found.entities) == labels


awkward = st.text("ab1.-/ \t\n\u00a0\u0301\u200d\0é患ก𝛼🧪א", max_size=6)


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(awkward, awkward.map(str.strip).filter(bool), awkward)
def test_offsets_are_code_points_into_any_text(before, inside, after):
    text = f"{before} x{inside} {after}"
    start = len(before) + 1
    spans = normalise_spans([(start, start + 1 + len(inside))], text)
    example = Sentence(text, Annotations((Entity("T1", "Thing", spans),)))
    (found,) = trained([example] * 20, language="xx").entities([text])
    assert marked(found) == {("Thing", spans)}
