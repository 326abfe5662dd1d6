"""From the scores of pairs to the relations between given entities."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from annotator_widget.corpus.annotations import Entity, Relation
from annotator_widget.corpus.documents import Sentence
from annotator_widget.engines.neural.batches import Batch, Pairs
from annotator_widget.engines.neural.calibration import Floats
from annotator_widget.engines.neural.features import Features
from annotator_widget.engines.neural.findings import FAINT, Findings, bits, distribution
from annotator_widget.engines.neural.hardware import array, tensor
from annotator_widget.engines.neural.spans import rows_of
from annotator_widget.engines.neural.trained import Trained


def find_relations(
    trained: Trained, features: Features, sentences: Sequence[Sentence]
) -> list[Findings[Relation]]:
    if not trained.labels["relations"]:
        return [Findings[Relation]() for _ in sentences]

    def find(indexes: list[int], batch: Batch, states: Tensor) -> list[Findings[Relation]]:
        return _find(trained, batch, states, [sentences[index] for index in indexes])

    return trained.each(features, [sentence.text for sentence in sentences], find)


def label_link(
    trained: Trained, features: Features, sentence: Sentence, source: str, target: str
) -> dict[str, float]:
    """The chance of each label for an arc between two of the sentence's entities."""
    if not (names := trained.labels["relations"]):
        return {}
    ((entities, pairs, chances),) = trained.each(
        features,
        [sentence.text],
        lambda _, batch, states: [_scored(trained, batch, states, [sentence])],
    )
    for index, (start, end) in enumerate(zip(pairs.source, pairs.target, strict=True)):
        if (entities[start].id, entities[end].id) == (source, target):
            backwards, row = divmod(index, len(pairs))
            both = chances[row, 1:].reshape(2, len(names))
            own = np.where(trained.symmetric, both[0], both[backwards]).tolist()
            return {name: p / sum(own) for name, p in zip(names, own, strict=True) if p}
    return {}


def _find(
    trained: Trained, batch: Batch, states: Tensor, sentences: Sequence[Sentence]
) -> list[Findings[Relation]]:
    entities, pairs, chances = _scored(trained, batch, states, sentences)
    names = trained.labels["relations"]
    owners = batch.sentence[pairs.nodes[pairs.source[: len(pairs)], 0]]
    found = [
        Findings[Relation](d) for d in np.bincount(owners, bits(chances), len(sentences)).tolist()
    ]
    rows = np.flatnonzero(1 - chances[:, 0] > FAINT)
    linked = chances[rows, 1:]
    raw = np.stack([linked.max(1), linked.sum(1)], 1)
    backwards, labels = np.divmod(linked.argmax(1), len(names))
    right, spurious = trained.chances("relations", raw, labels)
    directed = rows + backwards * len(pairs)
    one_way = linked.reshape(len(rows), 2, len(names))[np.arange(len(rows)), backwards]
    parts = (owners[rows], pairs.source[directed], pairs.target[directed], labels, one_way, raw)
    for owner, source, target, label, own_chances, scores, confidence, wasted in zip(
        *(part.tolist() for part in (*parts, right, spurious)), strict=True
    ):
        own, ends = found[owner], (entities[source].id, entities[target].id)
        link = Relation(f"r{len(own.guesses)}", names[label], *ends, "suggested", "", confidence)
        own.add(link, distribution(names, own_chances, label, confidence), wasted, scores)
    return found


def _scored(
    trained: Trained, batch: Batch, states: Tensor, sentences: Sequence[Sentence]
) -> tuple[list[Entity], Pairs, Floats]:
    """The entities, their pairs, and each pair's chances of nothing, each label, each reversed.

    All of a symmetric label's chance is in its forward column.
    """
    index = {name: number for number, name in enumerate(trained.labels["entities"])}
    # An entity whose label the model has not learned yet can be in no relation that it knows.
    placed = [
        (entity, batch.fragments(at, entity.spans))
        for at, sentence in enumerate(sentences)
        for entity in sentence.annotations.entities
        if entity.label in index
    ]
    entities = [entity for entity, _ in placed]
    nodes = rows_of(((own[0][0], own[-1][1], index[e.label]) for e, own in placed), 3)
    pairs, count = Pairs.among(batch, nodes), len(trained.labels["relations"])
    if not len(pairs):
        return entities, pairs, np.zeros((0, 1 + 2 * count), np.float32)

    names = trained.labels["entities"]
    kinds, kind_of = np.unique(
        nodes[pairs.source, 2] * len(names) + nodes[pairs.target, 2], return_inverse=True
    )
    table = [trained.allowed(names[kind // len(names)], names[kind % len(names)]) for kind in kinds]
    allowed = np.pad(
        np.hstack(np.split(np.array(table)[kind_of], 2)), ((0, 0), (1, 0)), constant_values=True
    )
    logits = torch.stack([head(states, pairs) for head in trained.network.links]).mean(0)
    logits = logits.masked_fill(tensor(~allowed), -torch.inf)
    chances = array(logits.softmax(1))
    forward, backward = chances[:, 1 : 1 + count], chances[:, 1 + count :]
    forward += backward * trained.symmetric
    backward *= ~trained.symmetric
    return entities, pairs, chances
