"""Sentences side by side. Their words stand in one row, and spans and pairs are indexes into it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import starmap

import numpy as np
import torch
from torch import Tensor

from annotator_widget.corpus.annotations import Spans
from annotator_widget.engines.neural.encoded import Encoded, Ints, band_start, band_width
from annotator_widget.engines.neural.hardware import tensor

# Every span of up to this many words is scored. Longer ones need a likely start and end.
SHORT_SPAN = 7
# Two entities can be linked if fewer than this many lie between them.
FARTHEST_PARTNER = 24
_STEPS = np.array([1, 2, 3, 4, 5, 6, 8, 11, 16, 24, 36])
DISTANCES = 2 * len(_STEPS) + 1


def like_lengths(lengths: Sequence[int], room: int) -> Iterator[list[int]]:
    """Indexes in groups that fit in `room` when padded to their longest."""
    group: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if group and (len(group) + 1) * lengths[index] > room:
            yield group
            group = []
        group.append(index)
    if group:
        yield group


def distance_class(distances: Ints) -> Ints:
    """From 0 to DISTANCES - 1: exact when near, and rough when far."""
    return np.asarray(
        np.sign(distances) * _STEPS.searchsorted(np.abs(distances), "right") + len(_STEPS)
    )


class Batch:
    def __init__(self, sentences: Sequence[Encoded]) -> None:
        self.sentences = sentences
        self.lengths = np.array([len(sentence) for sentence in sentences])
        self.offsets = np.cumsum(self.lengths) - self.lengths
        # For each word: its sentence, its position in that, and that sentence's length.
        self.sentence = np.repeat(np.arange(len(sentences)), self.lengths)
        self.position = np.arange(len(self.sentence)) - self.offsets[self.sentence]
        self.length = self.lengths[self.sentence]

    def vectors(self) -> Tensor:
        return tensor(np.concatenate([sentence.vectors for sentence in self.sentences]))

    def spelling(self) -> Ints:
        return np.concatenate([sentence.spelling for sentence in self.sentences])

    def fragments(self, sentence: int, spans: Spans) -> list[tuple[int, int]]:
        """The first and the last word of each of a sentence's spans."""
        offset, encoded = int(self.offsets[sentence]), self.sentences[sentence]
        return [(offset + a, offset + b) for a, b in starmap(encoded.covering, spans)]

    def characters(self, fragments: Sequence[tuple[int, int]]) -> Spans:
        """The other way round."""
        sentence = self.sentence[fragments[0][0]]
        offset, words = self.offsets[sentence], self.sentences[sentence].words
        return tuple((int(words[a - offset, 0]), int(words[b - offset, 1])) for a, b in fragments)

    def short_spans(self) -> Ints:
        """A row a span: its first and its last word."""
        first, width = np.nonzero(np.arange(SHORT_SPAN) < (self.length - self.position)[:, None])
        return np.stack([first, first + width], 1)

    def neighbour_attention(self) -> Tensor:
        """How each word attends to the words on either side of it, and they to it."""
        word = np.arange(len(self.sentence))
        left, right = word - (self.position > 0), word + (self.position < self.length - 1)
        sources, targets = np.stack([word, left, word, right], 1), [left, word, right, word]
        return self.attention(sources, np.stack(targets, 1)).flatten(1)

    def attention(self, sources: Ints, targets: Ints) -> Tensor:
        """By head, from each source word to its target word; zero if they are out of reach."""
        table, starts = self._attention
        column = self.position[targets] - band_start(self.position, self.length)[sources]
        is_kept = (column >= 0) & (column < band_width(self.length)[sources])
        return tensor(table.take(np.where(is_kept, starts[sources] + column, -1), axis=0))

    @cached_property
    def _attention(self) -> tuple[np.ndarray, Ints]:
        rows = [one.attention.reshape(-1, one.attention.shape[2]) for one in self.sentences]
        widths = band_width(self.length)
        return np.concatenate([*rows, np.zeros_like(rows[0][:1])]), np.cumsum(widths) - widths


@dataclass(frozen=True)
class Pairs:
    """Ordered pairs of spans. The second half is the first half reversed."""

    # A row a span: its first word, its last word, and its label.
    nodes: Ints
    source: Ints
    target: Ints
    # A row a pair: the classes of its distance in words and in spans.
    distances: Ints
    # A row a pair: the first word between its ends, and the word after the last.
    between: Ints
    attention: Tensor

    def __len__(self) -> int:
        return len(self.source) // 2

    @classmethod
    def among(cls, batch: Batch, nodes: Ints) -> Pairs:
        first, last = nodes[:, 0], nodes[:, 1]
        order = np.lexsort((nodes[:, 2], -last, first))
        owner = batch.sentence[first[order]]
        room = owner.searchsorted(owner, "right") - np.arange(len(order)) - 1
        left, skipped = np.nonzero(np.arange(FARTHEST_PARTNER) < room[:, None])
        left, right = order[left], order[left + skipped + 1]
        gap = np.maximum(first[right] - last[left], 0)
        distances = np.stack([gap, skipped + 1], 1)
        between = np.stack([last[left] + 1, last[left] + np.maximum(gap, 1)], 1)
        source, target = np.concatenate([left, right]), np.concatenate([right, left])
        # Three words stand for a span, so that a long one costs no more.
        words = np.stack([first, (first + last) // 2, last], 1)
        attention = batch.attention(words[source].repeat(3, 1), np.tile(words[target], 3)).amax(1)
        return cls(
            nodes,
            source,
            target,
            distance_class(np.concatenate([distances, -distances])) + np.array([0, DISTANCES]),
            np.tile(between, (2, 1)),
            torch.cat([attention, attention.roll(len(left), 0)], 1),
        )
