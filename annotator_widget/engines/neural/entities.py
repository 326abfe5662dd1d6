"""From the scores of spans to the entities of each sentence."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit
from torch import Tensor

from annotator_widget.corpus.annotations import Attributes, Entity, Span, Spans
from annotator_widget.engines.neural.batches import Batch, Pairs
from annotator_widget.engines.neural.calibration import Floats
from annotator_widget.engines.neural.encoded import Ints
from annotator_widget.engines.neural.features import Features
from annotator_widget.engines.neural.findings import FAINT, Findings, bits, distribution
from annotator_widget.engines.neural.hardware import array
from annotator_widget.engines.neural.lessons import attribute_of
from annotator_widget.engines.neural.spans import LIKELY_FRAGMENT, long_spans, rows_of
from annotator_widget.engines.neural.trained import Trained

# The first and the last word of each fragment.
_Fragments = tuple[tuple[int, int], ...]


class _Candidate(NamedTuple):
    fragments: _Fragments
    label: int
    # Raw chances: of each label, and of an entity that it could be mended into.
    chances: Floats
    there: float


def find_entities(
    trained: Trained, features: Features, texts: Sequence[str]
) -> list[Findings[Entity]]:
    return trained.each(features, texts, lambda _, batch, states: _find(trained, batch, states))


def label_span(trained: Trained, features: Features, text: str, spans: Spans) -> dict[str, float]:
    """The chance of each label for a span, by its longest fragment."""

    def chances(_: object, batch: Batch, states: Tensor) -> list[list[float]]:
        longest = max(batch.fragments(0, spans), key=lambda words: words[1] - words[0])
        logits: Tensor = trained.network.spans(states, rows_of([longest], 2))[0]
        return logits[:, 1:].softmax(1).tolist()

    (found,) = trained.each(features, [text], chances)
    return dict(zip(trained.labels["entities"], found, strict=True))


def doubt_words(trained: Trained, features: Features, text: str) -> list[tuple[Span, float]]:
    def doubts(_: object, batch: Batch, states: Tensor) -> list[list[tuple[Span, float]]]:
        spans, chances, _ = _scored(trained, batch, states)
        cover = _cover(spans, chances[:, 1:], len(states))
        shares = np.column_stack([cover, (1 - cover.sum(1)).clip(0)])
        entropies = bits(shares / shares.sum(1, keepdims=True)).tolist()
        return [[(batch.characters([(i, i)])[0], own) for i, own in enumerate(entropies)]]

    return trained.each(features, [text], doubts)[0]


def _find(trained: Trained, batch: Batch, states: Tensor) -> list[Findings[Entity]]:
    names = trained.labels["entities"]
    spans, chances, as_fragment = _scored(trained, batch, states)
    candidates = list(_whole(spans, chances[:, 1:], len(states)))
    if trained.has_fragments:
        candidates += _broken(trained, batch, states, spans, as_fragment)
    chosen: list[list[_Candidate]] = [[] for _ in batch.sentences]
    for candidate in sorted(candidates, key=lambda one: -one.chances[one.label]):
        others = chosen[batch.sentence[candidate.fragments[0][0]]]
        if all(_can_coexist(trained, candidate, other) for other in others):
            others.append(candidate)

    kept = [one for own in chosen for one in sorted(own, key=lambda one: one.fragments)]
    nodes = rows_of(((c.fragments[0][0], c.fragments[-1][1], c.label) for c in kept), 3)
    raw = np.array([(c.chances[c.label], c.there) for c in kept]).reshape(-1, 2)
    right, spurious = trained.chances("entities", raw, nodes[:, 2])
    unsure = np.bincount(batch.sentence[spans[:, 0]], bits(chances), len(batch.sentences))
    found = [Findings[Entity](doubt) for doubt in unsure.tolist()]
    parts = (
        kept,
        _attributes(trained, states, nodes),
        raw.tolist(),
        right.tolist(),
        spurious.tolist(),
    )
    for candidate, attributes, scores, confidence, wasted in zip(*parts, strict=True):
        own = found[batch.sentence[candidate.fragments[0][0]]]
        name, where = names[candidate.label], batch.characters(candidate.fragments)
        entity = Entity(
            f"e{len(own.guesses)}", name, where, attributes, "suggested", "", confidence
        )
        if where[0][0] == where[0][1]:
            continue  # A text with no word.
        shares = distribution(names, candidate.chances.tolist(), candidate.label, confidence)
        own.add(entity, shares, wasted, scores)
    return found


def _scored(trained: Trained, batch: Batch, states: Tensor) -> tuple[Ints, Floats, Floats]:
    """Spans, their chances of being nothing or each label, and their logits of being a fragment."""
    head = trained.network.spans
    longer = long_spans(batch, *map(array, head.boundaries(states)))
    spans = np.concatenate([batch.short_spans(), longer])
    logits, as_fragment = head(states, spans)
    return spans, array(logits.softmax(1)), array(as_fragment)[:, 0]


def _cover(spans: Ints, chances: Floats, words: int) -> Floats:
    """How much of each label lies over each word."""
    changes = np.zeros((words + 1, chances.shape[1]), np.float32)
    weighty = chances.sum(1) > FAINT / 100
    np.add.at(changes, spans[weighty, 0], chances[weighty])
    np.subtract.at(changes, spans[weighty, 1] + 1, chances[weighty])
    return changes.cumsum(0)[:-1].clip(0)


def _whole(spans: Ints, chances: Floats, words: int) -> Iterator[_Candidate]:
    anything = chances.sum(1)
    cover = _cover(spans, chances, words)
    for row in np.flatnonzero(anything > FAINT).tolist():
        (first, last), label = spans[row].tolist(), int(chances[row].argmax())
        there = cover[first : last + 1, label].max() + anything[row] - chances[row, label]
        yield _Candidate(((first, last),), label, chances[row], float(there))


def _broken(
    trained: Trained, batch: Batch, states: Tensor, spans: Ints, as_fragment: Floats
) -> Iterator[_Candidate]:
    """Discontinuous entities: the longest chains of fragments that are joined under one label."""
    likely = as_fragment > LIKELY_FRAGMENT
    pieces, sure = [(a, b) for a, b in spans[likely].tolist()], expit(as_fragment[likely])
    pairs = Pairs.among(batch, np.pad(spans[likely], ((0, 0), (0, 1))))
    if not len(pairs):
        return
    joined = array(trained.network.joins(states, pairs).softmax(1))
    onwards: dict[tuple[int, int], list[tuple[int, Floats]]] = defaultdict(list)
    for left, right, row in zip(pairs.source.tolist(), pairs.target.tolist(), joined):  # noqa: B905
        chances = row[1 : 1 + len(trained.labels["entities"])] * min(sure[left], sure[right])
        if chances.max() > FAINT and pieces[left][1] + 1 < pieces[right][0]:
            onwards[left, int(chances.argmax())].append((right, chances))
    continued = {(right, label) for (_, label), nexts in onwards.items() for right, _ in nexts}
    for left, label in sorted(onwards.keys() - continued):
        for last, chances in onwards[left, label]:
            chain = [left, last]
            while (last, label) in onwards:
                last, _ = max(onwards[last, label], key=lambda step: float(step[1][label]))
                chain.append(last)
            fragments = tuple(pieces[index] for index in chain)
            yield _Candidate(fragments, label, chances, float(sure[chain].max()))


def _can_coexist(trained: Trained, one: _Candidate, other: _Candidate) -> bool:
    """Entities overlap only as entities with their labels have been seen to."""
    names = trained.labels["entities"]
    for outer, inner in ((one, other), (other, one)):
        start, end = inner.fragments[0][0], inner.fragments[-1][1]
        if any(first <= start and end <= last for first, last in outer.fragments):
            # Two spans that share out one entity's chance are rivals, not a nest.
            together = one.chances[one.label] + other.chances[other.label]
            return (names[outer.label], names[inner.label]) in trained.nests and together > 1
    # A discontinuous entity often shares a fragment, as in "lung and skin cancer".
    return len(one.fragments) + len(other.fragments) > 2 or (
        one.fragments[0][1] < other.fragments[0][0] or other.fragments[0][1] < one.fragments[0][0]
    )


def _attributes(trained: Trained, states: Tensor, nodes: Ints) -> Sequence[Attributes]:
    if not trained.labels["attributes"] or not len(nodes):
        return [()] * len(nodes)
    bearers = {attribute.name: attribute.labels for attribute in trained.schema.attributes}
    found: list[dict[str, str | bool]] = [{} for _ in nodes]
    logits = array(trained.network.attributes(states, nodes))
    # The likeliest value of an attribute comes last, and stays.
    for row, column in sorted(np.argwhere(logits > 0).tolist(), key=lambda at: logits[*at]):
        name, value = attribute_of(trained.labels["attributes"][column])
        if not bearers.get(name) or trained.labels["entities"][nodes[row, 2]] in bearers[name]:
            found[row][name] = value
    return [tuple(sorted(own.items())) for own in found]
