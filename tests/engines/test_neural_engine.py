"""The neural engine, with the small real encoder that conftest.py names."""

import os
import random
from dataclasses import replace

import numpy as np
import pytest

import annotator_widget as aw
from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.documents import Sentence
from annotator_widget.corpus.scoring import score
from annotator_widget.engines.neural import NeuralEngine, training
from annotator_widget.engines.prediction import predict

DRUGS = "aspirin ibuprofen insulin morphine codeine warfarin heparin penicillin".split()
SIGNS = "fever nausea pain cough swelling bleeding itching dizziness".split()
PARTS = "lung skin liver bone breast brain colon throat".split()
SCHEMA = aw.Schema(relations={"treats": ("Drug", "Sign"), "causes": ("Drug", "Sign")})


def sentence(text, entities, links=()):
    """An entity is (label, its fragments separated by |, attributes)."""
    made = []
    for number, (label, words, *attributes) in enumerate(entities):
        spans = tuple((text.index(w), text.index(w) + len(w)) for w in words.split("|"))
        made.append(aw.Entity(f"T{number}", label, spans, tuple(attributes)))
    arcs = (aw.Relation(f"R{a}{b}", label, f"T{a}", f"T{b}") for a, label, b in links)
    return Sentence(text, Annotations(tuple(made), tuple(arcs)))


def plain(draw):
    drug, sign, verb = draw.choice(DRUGS), draw.choice(SIGNS), draw.choice(["treats", "causes"])
    text = f"In {draw.randrange(2, 999)} cases {drug} {verb} {sign}."
    return sentence(text, [("Drug", drug), ("Sign", sign)], [(0, verb, 1)])


def hard(draw):
    (one, other), drug, sign = draw.sample(PARTS, 2), draw.choice(DRUGS), draw.choice(SIGNS)
    rule = f"take {drug} twice a day with water for {draw.randrange(2, 99)} days after meals"
    return draw.choice(
        [
            sentence(f"She has {one} cancer now.", [("Sign", f"{one} cancer"), ("Part", one)]),
            sentence(
                f"We saw {one} and {other} damage.",
                [("Harm", f"{one}|damage"), ("Harm", f"{other} damage")],
            ),
            sentence(f"Advice: {rule}.", [("Rule", rule)]),
            sentence(f"He denies any {sign}.", [("Sign", sign, ("Negated", True))]),
            sentence(f"He has severe {sign}.", [("Sign", sign, ("Severity", "high"))]),
        ]
    )


def drawn(kind, count, seed=0):
    draw = random.Random(seed)
    return [kind(draw) for _ in range(count)]


def new_engine(**options):
    return NeuralEngine(encoder=os.environ["ANNOTATOR_WIDGET_ENCODER"], **options)


def f1(engine, test):
    return score(test, predict(engine, [s.text for s in test]), SCHEMA, "exact").overall.f1


def renamed(sentences, old, new):
    def rename(items):
        return tuple(replace(one, label=new) if one.label == old else one for one in items)

    parts = ((s.text, s.annotations.entities, s.annotations.relations) for s in sentences)
    return [Sentence(text, Annotations(rename(e), rename(r))) for text, e, r in parts]


@pytest.fixture(scope="module")
def trained():
    engine = new_engine()
    engine.learn(drawn(plain, 40), [], SCHEMA)
    return engine


@pytest.fixture
def steps(monkeypatch):
    """The number of gradient steps in each bout of training."""
    counts, study = [], training.Student.study

    def counted(student, batches, *rest):
        counts.append(len(batches))
        study(student, batches, *rest)

    monkeypatch.setattr(training.Student, "study", counted)
    return counts


def test_it_finds_nothing_before_it_has_seen_a_label():
    engine = new_engine()
    engine.learn([Sentence("Nothing here.")], ["More text."], aw.Schema())
    assert predict(engine, ["Aspirin treats fever."]) == [Annotations()]


def test_it_learns_entities_and_relations_from_a_few_sentences(trained):
    assert f1(trained, drawn(plain, 30, seed=1)) > 0.95


def test_guesses_have_distributions_that_agree_with_their_confidence(trained):
    (found,) = trained.entities(["In 5 cases aspirin treats fever."])
    assert len(found.entities) == 2
    for entity, shares in zip(found.entities, found.distributions, strict=True):
        assert sum(shares.values()) == pytest.approx(1)
        assert 0.5 < shares[entity.label] == entity.confidence < 1


def test_it_predicts_nested_long_and_discontinuous_entities_and_attributes():
    engine, test = new_engine(), drawn(hard, 30, seed=1)
    engine.learn(drawn(hard, 250), [], aw.Schema())
    for gold, found in zip(test, predict(engine, [s.text for s in test]), strict=True):
        assert {e.claim for e in found.entities} == {e.claim for e in gold.annotations.entities}


def test_it_keeps_to_the_schema(trained):
    given = sentence("In 5 cases aspirin treats fever.", [("Drug", "aspirin"), ("Sign", "fever")])
    assert [r.label for r in trained.relations([given])[0].relations] == ["treats"]
    assert not trained.relations(renamed([given], "Sign", "Drug"))[0].relations
    assert not trained.relation_labels(given, "T1", "T0")


def test_what_is_drawn_gets_its_likeliest_label(trained):
    given = sentence("In 5 cases aspirin causes fever.", [("Drug", "aspirin"), ("Sign", "fever")])
    assert trained.entity_labels(given.text, ((11, 18),))["Drug"] > 0.9
    assert trained.relation_labels(given, "T0", "T1")["causes"] > 0.9


def test_a_sentence_longer_than_the_encoders_window_is_covered_whole(trained):
    text = " ".join(one.text for one in drawn(plain, 150, seed=2))
    (encoded,) = trained.features.of([text])
    assert len(encoded) > 1000
    assert encoded.vectors.any(1).all()
    assert encoded.attention.any((1, 2)).all()
    found = predict(trained, [text])[0].entities
    assert {10 * entity.start // len(text) for entity in found} == set(range(10))


def test_odd_texts_give_spans_that_lie_within_them(trained):
    draw = random.Random(0)
    parts = ["aspirin ", "fever", " ", "\n", "😀", "药", "\u200b", "é", "\x00", "\ud800", "x" * 900]
    texts = ["", *("".join(draw.choices(parts, k=draw.randrange(1, 12))) for _ in range(60))]
    assert np.isfinite(trained.vectors(texts)).all()
    for text, found in zip(texts, predict(trained, texts), strict=True):
        assert all(0 <= e.start < e.end <= len(text) for e in found.entities)


def test_an_update_is_short_and_labels_can_change_without_starting_again(steps):
    engine, done, test = new_engine(), drawn(plain, 200), drawn(plain, 30, seed=1)
    engine.learn(done[:-1], [], SCHEMA)
    course = sum(steps)
    steps.clear()
    engine.learn(done, [], SCHEMA)
    engine.learn(done, [], SCHEMA)
    assert len(steps) == 1

    done, test = (renamed(renamed(s, "Drug", "Pill"), "causes", "brings") for s in (done, test))
    engine.learn(done, [], aw.Schema())
    assert f1(engine, test) > 0.95
    assert max(steps) < course / 5

    doses = [sentence(f"Give {n} mg at night.", [("Dose", f"{n} mg")]) for n in range(11, 22)]
    engine.learn(done + doses[1:], [], aw.Schema())
    assert f1(engine, doses[:1]) == 1
    assert f1(engine, test) > 0.95
    assert max(steps) < course / 2


def test_confidence_falls_when_guesses_prove_wrong():
    """The same text, labelled at random, can be learned by heart but not foreseen."""
    draw, engine = random.Random(0), new_engine()
    done = [renamed([one], "Drug", draw.choice("ABC"))[0] for one in drawn(plain, 150)]
    done = [Sentence(s.text, Annotations(s.annotations.entities[:1])) for s in done]
    engine.learn(done, [], aw.Schema())
    guesses = engine.entities([s.text for s in drawn(plain, 50, seed=1)])
    assert 0.2 < np.mean([e.confidence for found in guesses for e in found.entities]) < 0.5


def test_a_saved_model_predicts_the_same_and_a_damaged_one_says_so(trained, tmp_path):
    texts = [s.text for s in drawn(plain, 10, seed=1)]
    trained.save(tmp_path)
    assert predict(NeuralEngine.load(tmp_path), texts) == predict(trained, texts)
    (file,) = tmp_path.iterdir()
    file.write_bytes(file.read_bytes()[:-100])
    with pytest.raises(aw.AnnotatorError, match="missing or damaged"):
        NeuralEngine.load(tmp_path)
