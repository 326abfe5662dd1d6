"""How wrong a network is about a batch of done sentences."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from annotator_widget.corpus.schema import Schema
from annotator_widget.engines.neural.batches import SHORT_SPAN, Batch, Pairs
from annotator_widget.engines.neural.dropout import Dropout
from annotator_widget.engines.neural.encoded import Ints
from annotator_widget.engines.neural.hardware import array, tensor
from annotator_widget.engines.neural.lessons import Labels, Lesson
from annotator_widget.engines.neural.network import Network
from annotator_widget.engines.neural.spans import LIKELY_FRAGMENT, Rows, long_spans, rows_of

_BOUNDARY_WEIGHT = 0.3


class Loss:
    def __init__(self, labels: Labels, schema: Schema, has_fragments: bool) -> None:
        self._index = {
            kind: {label: index for index, label in enumerate(names)}
            for kind, names in labels.items()
        }
        self._symmetric = {name for name in labels["relations"] if schema.relation(name).symmetric}
        self._has_fragments = has_fragments

    def of(
        self, network: Network, batch: Batch, lessons: Sequence[Lesson], drop: Dropout
    ) -> Tensor:
        states = network.body(batch, drop)
        fragments = [
            batch.fragments(index, entity.spans)
            for index, lesson in enumerate(lessons)
            for entity in lesson.entities
        ]
        labels = [self._index["entities"][e.label] for one in lessons for e in one.entities]
        nodes = rows_of(
            ((own[0][0], own[-1][1], label) for own, label in zip(fragments, labels, strict=True)),
            3,
        )
        loss = self._of_entities(network, batch, states, fragments, nodes, drop)
        # Where each lesson's entities start among the nodes.
        placed = list(zip(np.cumsum([0, *(len(one.entities) for one in lessons)]), lessons))  # noqa: B905
        if self._index["relations"] and len(pairs := Pairs.among(batch, nodes)):
            links = [
                (at + a, at + b, self._index["relations"][label])
                for at, lesson in placed
                for source, target, label in lesson.links
                for a, b in [(source, target), (target, source)][: 1 + (label in self._symmetric)]
            ]
            each = [_of_pairs(head(states, pairs, drop), pairs, links) for head in network.links]
            loss = loss + torch.stack(each).mean()
        if self._index["attributes"] and len(nodes):
            given = [
                (at + entity, self._index["attributes"][label])
                for at, lesson in placed
                for entity, label in lesson.attributes
            ]
            loss = loss + _of_switches(network.attributes(states, nodes, drop), given)
        return loss

    def _of_entities(
        self,
        network: Network,
        batch: Batch,
        states: Tensor,
        fragments: Sequence[Sequence[tuple[int, int]]],
        nodes: Ints,
        drop: Dropout,
    ) -> Tensor:
        starts, ends = network.spans.boundaries(states)
        pieces = rows_of(
            (
                (*piece, label)
                for own, label in zip(fragments, nodes[:, 2], strict=True)
                for piece in own
            ),
            3,
        )
        loss = _of_switches(starts, pieces[:, ::2]) + _of_switches(ends, pieces[:, 1:])
        given = pieces[pieces[:, 1] - pieces[:, 0] >= SHORT_SPAN, :2]
        longer = np.concatenate([given, long_spans(batch, array(starts), array(ends))])
        spans = np.concatenate([batch.short_spans(), np.unique(longer, axis=0)])
        logits, as_fragment = network.spans(states, spans, drop)
        rows = Rows(spans)
        whole = nodes[[len(own) == 1 for own in fragments]] if fragments else nodes
        loss = _BOUNDARY_WEIGHT * loss + _of_choices(logits, rows.of(whole), 1 + whole[:, 2])
        if not self._has_fragments:
            return loss

        broken = [(own, n[2]) for own, n in zip(fragments, nodes, strict=True) if len(own) > 1]
        gold = rows.of(rows_of((piece for own, _ in broken for piece in own), 2))
        loss = loss + _of_switches(as_fragment, np.stack([gold, 0 * gold], 1))
        # The fragments that it wrongly finds teach it what not to join.
        likely = np.union1d(gold, np.flatnonzero(array(as_fragment) > LIKELY_FRAGMENT))
        place = {tuple(span): index for index, span in enumerate(spans[likely].tolist())}
        joins = [(place[a], place[b], label) for own, label in broken for a, b in pairwise(own)]
        if len(pairs := Pairs.among(batch, np.pad(spans[likely], ((0, 0), (0, 1))))):
            loss = loss + _of_pairs(network.joins(states, pairs, drop), pairs, joins)
        return loss


def _of_choices(logits: Tensor, rows: Ints, columns: Ints) -> Tensor:
    """Cross-entropy. Any of a row's given columns is right; with none, the first is."""
    is_wrong = np.ones(logits.shape, bool)
    is_wrong[:, 0] = False
    is_wrong[rows, 0], is_wrong[rows, columns] = True, False
    right = logits.masked_fill(tensor(is_wrong), -torch.inf)
    return (logits.logsumexp(1) - right.logsumexp(1)).sum()


def _of_switches(logits: Tensor, on: Ints | Iterable[tuple[int, int]]) -> Tensor:
    truth = np.zeros(logits.shape, np.float32)
    truth[tuple(rows_of(on, 2).T)] = 1
    return binary_cross_entropy_with_logits(logits, tensor(truth), reduction="sum")


def _of_pairs(logits: Tensor, pairs: Pairs, links: Iterable[tuple[int, int, int]]) -> Tensor:
    given = rows_of(links, 3)
    rows = Rows(np.stack([pairs.source, pairs.target], 1)).of(given)
    # Not so a link to itself, or to an entity that is out of reach.
    is_scored = rows >= 0
    backwards, rows = np.divmod(rows[is_scored], len(pairs))
    labels = logits.shape[1] // 2
    return _of_choices(logits, rows, 1 + given[is_scored, 2] + backwards * labels)
