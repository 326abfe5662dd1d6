import json

import pytest

from annotator_widget.corpus.annotations import Annotations, Entity, Relation
from annotator_widget.corpus.documents import Sentence
from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.corpus.schema import Schema
from annotator_widget.corpus.scoring import score

TEXT = "aspirin ASA eases mild pain and fever"


def annotations(entities, relations=()):
    """Each entity's id is its text."""
    return Annotations(
        tuple(
            Entity(words, label, ((TEXT.index(words), TEXT.index(words) + len(words)),))
            for words, label in entities.items()
        ),
        tuple(Relation(str(link), *link) for link in relations),
    )


GOLD = Sentence(
    TEXT,
    annotations(
        {"aspirin": "Drug", "ASA": "Drug", "mild pain": "Sign", "fever": "Sign"},
        [("same-as", "aspirin", "ASA"), ("treats", "ASA", "mild pain"), ("treats", "ASA", "fever")],
    ),
)
GUESS = annotations(
    {"aspirin": "Drug", "ASA": "Drug", "pain": "Sign", "fever": "Drug", "eases": "Sign"},
    [("same-as", "ASA", "aspirin"), ("treats", "aspirin", "pain"), ("treats", "ASA", "fever")],
)


def test_exact_match_gives_nothing_for_near_misses():
    scores = score([GOLD], [GUESS], Schema())
    assert (scores.entities.precision, scores.entities.recall) == (2 / 5, 2 / 4)
    assert scores.relations.correct == 0
    assert scores.overall.f1 == pytest.approx(2 * 2 / (7 + 8))


def test_a_symmetric_relation_has_no_direction():
    schema = Schema(relations=["same-as"], symmetric=["same-as"])
    assert score([GOLD], [GUESS], schema).relations.labels["same-as"].f1 == 1


def test_the_challenge_gives_half_for_overlaps_and_lets_synonyms_stand_in():
    scores = score([GOLD], [GUESS], Schema(), "ehealthkd")
    assert (scores.entities.precision, scores.entities.recall) == (2.5 / 5, 2.5 / 4)
    assert (scores.relations.correct, scores.relations.spurious) == (2, 1)
    assert scores.overall.recall == 4.5 / 7


def test_only_the_challenge_leaves_out_sentences_without_gold():
    gold, predicted = [GOLD, Sentence(TEXT)], [GOLD.annotations, GUESS]
    assert score(gold, predicted, Schema(), "ehealthkd").overall.f1 == 1
    assert score(gold, predicted, Schema(), "exact").overall.spurious == len(GUESS)


def test_a_wrong_label_counts_against_both_labels():
    labels = score([GOLD], [GUESS], Schema()).entities.labels
    assert (labels["Drug"].precision, labels["Drug"].recall) == (2 / 3, 1)
    assert (labels["Sign"].gold, labels["Sign"].predicted, labels["Sign"].f1) == (2, 2, 0)


def test_json_frame_and_text_agree():
    scores = score([GOLD], [GUESS], Schema())
    data = json.loads(json.dumps(scores.to_json()))
    assert data["entities"]["labels"]["Drug"]["f1"] == 0.8
    assert scores.to_frame().loc[("entities", "Drug"), "f1"] == 0.8
    assert scores.to_frame().loc[("overall", ""), "f1"] == data["overall"]["f1"]
    assert str(scores).splitlines()[2].split() == ["Drug", "0.6667", "1.0000", "0.8000", "2", "3"]


def test_nothing_scores_zero():
    assert score([], [], Schema()).overall.f1 == 0


def test_bad_input_is_explained():
    with pytest.raises(AnnotatorError, match="Did you mean 'ehealthkd'"):
        score([], [], Schema(), "ehealth")
    with pytest.raises(AnnotatorError, match="0 predictions for 1 gold"):
        score([GOLD], [], Schema())
