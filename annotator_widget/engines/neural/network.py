"""The trainable part: a shared body, and heads for spans, pairs, fragments and attributes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import pad, silu

from annotator_widget.engines.neural.batches import DISTANCES, Batch, Pairs, distance_class
from annotator_widget.engines.neural.dropout import NO_DROPOUT, Dropout
from annotator_widget.engines.neural.encoded import SPELLING_BUCKETS, SPELLING_FEATURES, Ints
from annotator_widget.engines.neural.hardware import WideLinear, device, tensor

_STATE, _HEAD, _SPELLING = 160, 128, 32
_INPUT_DROPOUT = 0.4
# Pairs are the least sure, so several heads score them and are averaged.
_PAIR_HEADS, _ATTENTION_GAIN = 2, 2.5
# Nearly every span and pair is nothing, so that is where learning starts.
_UNLIKELY = -4.0


@dataclass(frozen=True)
class Shape:
    vector: int
    attention_heads: int
    entities: int
    relations: int
    attributes: int


class Body(nn.Module):
    centre: Tensor
    scale: Tensor

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(shape.vector))
        self.register_buffer("scale", torch.ones(shape.vector))
        self.spelling = _embedding(SPELLING_BUCKETS, _SPELLING, 0.1)
        self.from_spelling = WideLinear(SPELLING_FEATURES * _SPELLING, _STATE)
        self.from_encoder = _quiet(WideLinear(shape.vector + 4 * shape.attention_heads, _STATE))
        # Two one-way layers: a two-way one would read the padding, or be slow.
        self.onwards = nn.LSTM(_STATE, _STATE // 2, batch_first=True)
        self.backwards = nn.LSTM(_STATE, _STATE // 2, batch_first=True)

    def forward(self, batch: Batch, drop: Dropout = NO_DROPOUT) -> Tensor:
        vectors = batch.vectors().float().sub_(self.centre).mul_(self.scale)
        encoded = torch.cat([drop.words(vectors), _spread(batch.neighbour_attention())], 1)
        spelling = _rows(self.spelling.weight, batch.spelling().ravel()).view(len(vectors), -1)
        states = drop(
            self.from_encoder(drop(encoded, _INPUT_DROPOUT))
            + self.from_spelling(drop(spelling, _INPUT_DROPOUT))
        )
        # Rounded up, since a kernel is compiled for each new shape.
        longest, count = int(batch.lengths.max()) + 3 & ~3, len(batch.lengths)
        context = []
        for layer, position in (
            (self.onwards, batch.position),
            (self.backwards, batch.length - 1 - batch.position),
        ):
            places = tensor(batch.sentence * longest + position)
            padded = states.new_zeros(count * longest, _STATE).index_copy(0, places, states)
            read = layer(padded.view(count, longest, _STATE))[0]
            context.append(read.flatten(0, 1).index_select(0, places))
        return drop(states + torch.cat(context, 1))


class SpanHead(nn.Module):
    def __init__(self, labels: int) -> None:
        super().__init__()
        self.parts = WideLinear(_STATE, 3 * _HEAD)
        self.width = _embedding(DISTANCES, _HEAD, 0.3)
        self.label, self.fragment = _output(_HEAD, labels), _output(_HEAD, 1)
        self.starts, self.ends = _output(_STATE, labels), _output(_STATE, labels)

    def forward(
        self, states: Tensor, spans: Ints, drop: Dropout = NO_DROPOUT
    ) -> tuple[Tensor, Tensor]:
        """For each span, the logits of nothing and each label, and that of being a fragment."""
        first, last = spans[:, 0], spans[:, 1]
        as_first, as_last, as_inner = self.parts(states).chunk(3, 1)
        hidden = _rows(as_first, first) + _rows(as_last, last) + _means(as_inner, first, last + 1)
        hidden = drop(silu(hidden + _rows(self.width.weight, distance_class(last - first))))
        return pad(self.label(hidden), (1, 0)), self.fragment(hidden)

    def boundaries(self, states: Tensor) -> tuple[Tensor, Tensor]:
        """For each word and label, the logits of an entity starting there, and ending there."""
        return self.starts(states), self.ends(states)


class PairHead(nn.Module):
    def __init__(self, shape: Shape, node_labels: int, labels: int) -> None:
        super().__init__()
        self.node = WideLinear(3 * _STATE, 2 * _HEAD)
        self.node_label = _embedding(node_labels, 2 * _HEAD, 0.5)
        self.product, self.between = nn.Linear(_HEAD, _HEAD), nn.Linear(_STATE, _HEAD)
        self.distance = _embedding(2 * DISTANCES, _HEAD, 0.5)
        self.attention = _quiet(WideLinear(2 * shape.attention_heads, _HEAD))
        self.own, self.rivals = nn.Linear(_HEAD, _HEAD), nn.Linear(2 * _HEAD, 2 * _HEAD)
        self.label = _output(_HEAD, labels)

    def forward(self, states: Tensor, pairs: Pairs, drop: Dropout = NO_DROPOUT) -> Tensor:
        """For each pair in text order, the logits of nothing, each label, and each reversed."""
        source, target = pairs.source, pairs.target
        nodes = self.node(_outline(states, pairs.nodes))
        nodes = nodes + self.node_label(tensor(drop.labels(pairs.nodes[:, 2])))
        as_source, as_target = _rows(nodes[:, :_HEAD], source), _rows(nodes[:, _HEAD:], target)
        hidden = (
            as_source
            + as_target
            + self.product(as_source * as_target)
            + _means(self.between(states), pairs.between[:, 0], pairs.between[:, 1])
            + sum(_rows(self.distance.weight, column) for column in pairs.distances.T)
            + self.attention(drop(_spread(pairs.attention)) * _ATTENTION_GAIN)
        )
        hidden = drop(silu(hidden))
        # Each pair sees the strongest of the other pairs that its ends are in.
        blank = hidden.new_zeros(len(nodes), _HEAD)
        strongest = [
            blank.scatter_reduce(0, tensor(end)[:, None].expand_as(hidden), hidden, "amax")
            for end in (source, target)
        ]
        of_source, of_target = self.rivals(torch.cat(strongest, 1)).chunk(2, 1)
        second = self.own(hidden) + _rows(of_source, source) + _rows(of_target, target)
        logits = self.label(hidden + drop(silu(second)))
        return pad(torch.cat([logits[: len(pairs)], logits[len(pairs) :]], 1), (1, 0))


class AttributeHead(nn.Module):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.node = nn.Linear(3 * _STATE, _HEAD)
        self.node_label = _embedding(shape.entities, _HEAD, 0.5)
        self.label = _output(_HEAD, shape.attributes)

    def forward(self, states: Tensor, nodes: Ints, drop: Dropout = NO_DROPOUT) -> Tensor:
        hidden = self.node(_outline(states, nodes)) + self.node_label(tensor(nodes[:, 2]))
        logits: Tensor = self.label(drop(silu(hidden)))
        return logits


class Network(nn.Module):
    def __init__(self, shape: Shape, seed: int) -> None:
        super().__init__()
        self.shape = shape
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(seed)
            self.body, self.spans = Body(shape), SpanHead(shape.entities)
            self.links = nn.ModuleList(
                PairHead(shape, shape.entities, shape.relations) for _ in range(_PAIR_HEADS)
            )
            # Links a fragment to the next of the same entity, by that entity's label.
            self.joins = PairHead(shape, 1, shape.entities)
            self.attributes = AttributeHead(shape)
        self.to(device())

    def quick_parameters(self) -> list[nn.Parameter]:
        """Those of one label or one word. Few examples reach them, so they take longer steps."""
        names = (*_BY_LABEL, "body.spelling")
        return [one for name in names for one in self.get_submodule(name).parameters()]

    def relabelled(self, origins: Mapping[str, Sequence[int | None]], seed: int) -> Network:
        """A copy for other labels. `origins` gives, by kind, the old index of each new label."""
        sizes = {kind: len(indexes) for kind, indexes in origins.items()}
        network = Network(Shape(self.shape.vector, self.shape.attention_heads, **sizes), seed)
        old = self.state_dict()
        for name, values in network.state_dict().items():
            if kind := _BY_LABEL.get(name.rpartition(".")[0]):
                for index, origin in enumerate(origins[kind]):
                    if origin is not None:
                        values[index] = old[name][origin]
            else:
                values.copy_(old[name])
        return network


# The layers that have a row a label.
_BY_LABEL = {
    **dict.fromkeys(("spans.label", "spans.starts", "spans.ends", "joins.label"), "entities"),
    **{f"links.{head}.node_label": "entities" for head in range(_PAIR_HEADS)},
    **{f"links.{head}.label": "relations" for head in range(_PAIR_HEADS)},
    "attributes.node_label": "entities",
    "attributes.label": "attributes",
}


def _rows(table: Tensor, indexes: Ints) -> Tensor:
    return table.index_select(0, tensor(indexes))


def _means(states: Tensor, starts: Ints, ends: Ints) -> Tensor:
    """The mean of each range of rows; zero for an empty one."""
    sums = pad(states.cumsum(0), (0, 0, 1, 0))
    counts = np.maximum(ends - starts, 1).astype(np.float32)
    return (_rows(sums, ends) - _rows(sums, starts)) / tensor(counts)[:, None]


def _outline(states: Tensor, nodes: Ints) -> Tensor:
    first, last = nodes[:, 0], nodes[:, 1]
    inner = _means(states, first, last + 1)
    return torch.cat([_rows(states, first), _rows(states, last), inner], 1)


def _spread(attention: Tensor) -> Tensor:
    """Stored attention, about as centred and as wide as the other inputs."""
    return attention.float().mul_(5 / 255).sub_(0.7)


def _embedding(count: int, size: int, spread: float) -> nn.Embedding:
    return nn.Embedding.from_pretrained(torch.randn(count, size) * spread, freeze=False)  # type: ignore[no-any-return, no-untyped-call]


def _output(size: int, labels: int) -> nn.Linear:
    # A layer cannot be empty. The spare row of one with no labels is never read.
    layer = nn.Linear(size, max(labels, 1))
    nn.init.constant_(layer.bias, _UNLIKELY)
    return layer


def _quiet(layer: nn.Linear) -> nn.Linear:
    """With few sentences, random first weights stay in the model as noise."""
    layer.weight.data *= 0.1
    return layer
