"""Small annotated sentences for the engine's tests."""

from annotator_widget.corpus.annotations import Annotations, Entity, Relation
from annotator_widget.corpus.documents import Sentence
from annotator_widget.corpus.schema import Schema
from annotator_widget.engines.crf import CrfEngine

DRUGS = ["aspirin", "insulin", "warfarin", "heparin", "metformin"]
CONDITIONS = ["fever", "chest pain", "gout", "asthma"]


def sentence(text, *entities, relations=()):
    """An entity is (label, fragment, ...), and a relation (label, source index, target index)."""
    return Sentence(
        text,
        Annotations(
            tuple(
                Entity(
                    f"T{i}", label, tuple((text.index(p), text.index(p) + len(p)) for p in parts)
                )
                for i, (label, *parts) in enumerate(entities)
            ),
            tuple(
                Relation(f"R{i}", label, f"T{source}", f"T{target}")
                for i, (label, source, target) in enumerate(relations)
            ),
        ),
    )


def clinical(drug_label="Drug", condition_label="Condition"):
    frames = [
        ("Today {d} relieved the {c}.", [("treats", 0, 1)]),
        ("The {c} was caused by {d}.", [("causes", 0, 1)]),
        ("We stock {d} and never see {c}.", []),
    ]
    return [
        sentence(frame.format(d=d, c=c), (drug_label, d), (condition_label, c), relations=links)
        for frame, links in frames
        for d in DRUGS
        for c in CONDITIONS
    ]


def trained(done, schema=None, **settings):
    engine = CrfEngine(**settings)
    engine.learn(done, [s.text for s in done], schema or Schema())
    return engine


def marked(annotations):
    return {(entity.label, entity.spans) for entity in annotations.entities}


def linked(text, entities, relations):
    words = {entity.id: entity.text_in(text) for entity in entities}
    return [(words[link.source], link.label, words[link.target]) for link in relations]
