import pytest
import spacy
from spacy.language import Language

from annotator_widget.corpus.annotations import Annotations, Entity
from annotator_widget.corpus.documents import Sentence
from annotator_widget.corpus.schema import Schema
from annotator_widget.engines.prediction import predict
from tests.engines.crf_examples import CONDITIONS, DRUGS, clinical, linked, sentence, trained

pytestmark = pytest.mark.filterwarnings("error")


def links(engine, example):
    (found,) = engine.relations([example])
    return linked(example.text, example.annotations.entities, found.relations)


def test_predicts_entities_and_then_relations_in_either_direction():
    texts = [
        "Today digoxin relieved the gout.",
        "The gout was caused by digoxin.",
        "We stock digoxin and never see gout.",
    ]
    found = predict(trained(clinical()), texts)
    assert [linked(t, f.entities, f.relations) for t, f in zip(texts, found, strict=True)] == [
        [("digoxin", "treats", "gout")],
        [("digoxin", "causes", "gout")],
        [],
    ]


def test_a_relation_has_a_distribution_and_an_unrelated_pair_adds_doubt():
    done = clinical()
    related, unrelated = trained(done).relations([done[0], done[-1]])
    (relation,), (distribution,) = related.relations, related.distributions
    assert relation.origin == "suggested"
    assert set(distribution) == {None, "treats", "causes"}
    assert sum(distribution.values()) == pytest.approx(1)
    assert 0.73 < relation.confidence < distribution["treats"]
    assert related.doubt == 0 < unrelated.doubt < 1


def test_keeps_to_the_schema_and_follows_its_changes():
    done = clinical()
    odd = sentence("Today aspirin relieved the insulin.", ("Drug", "aspirin"), ("Drug", "insulin"))
    engine = trained(done)
    assert links(engine, odd) == [("aspirin", "treats", "insulin")]
    ends = ("Drug", "Condition")
    engine.learn(done, [], Schema(relations={"treats": ends, "causes": ends}))
    assert links(engine, odd) == []
    assert links(engine, done[1]) == [("aspirin", "treats", "chest pain")]


def test_a_symmetric_relation_is_one_class_and_is_given_once():
    done = [
        sentence(f"{a} with {b}", ("Drug", a), ("Drug", b), relations=[("interacts", *ends)])
        for a in DRUGS[:2]
        for b in DRUGS[2:]
        for ends in ((0, 1), (1, 0))
    ]
    schema = Schema(relations=["interacts"], symmetric=["interacts"])
    (found,) = trained(done, schema).relations(done[:1])
    (relation,) = found.relations
    assert 0.73 < relation.confidence < 1


def test_a_crowded_sentence_still_gets_its_near_relations():
    part = clinical()[0]
    entities = tuple(
        Entity(f"{copy}{e.id}", e.label, e.shifted(copy * (len(part.text) + 1)).spans)
        for copy in range(500)
        for e in part.annotations.entities
    )
    crowded = Sentence(" ".join([part.text] * 500), Annotations(entities))
    (found,) = trained(clinical()).relations([crowded])
    ends = {(link.source, link.target) for link in found.relations}
    assert ends >= {(f"{copy}T0", f"{copy}T1") for copy in range(500)}
    assert len(ends) <= 4 * len(entities)


@Language.component("parse_by_length")
def parse_by_length(doc):
    """Only the parse shows whether the sentence has an even number of tokens."""
    for token in doc:
        token.head, token.dep_ = doc[0], "odd" if len(doc) % 2 else "even"
    doc[0].dep_ = "ROOT"
    return doc


def test_learns_from_the_parse_when_the_pipeline_has_one(tmp_path):
    def example(drug, condition, padding):
        text = f"Note {drug} , {condition}" + " so" * padding
        relations = [("treats", 0, 1)] * (padding % 2)
        return sentence(text, ("Drug", drug), ("Condition", condition), relations=relations)

    nlp = spacy.blank("en")
    nlp.add_pipe("parse_by_length")
    nlp.to_disk(tmp_path)
    done = [example(d, c, n) for d in DRUGS for c in CONDITIONS[2:] for n in (2, 3, 4, 5)]
    engine = trained(done, pipeline=str(tmp_path))
    assert links(engine, example("aspirin", "gout", 7)) == [("aspirin", "treats", "gout")]
    assert links(engine, example("aspirin", "gout", 6)) == []
