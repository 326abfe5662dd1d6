"""Gradient steps: a whole course from nothing, or a few from the last weights."""

from __future__ import annotations

import copy
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, compress, count, islice

import numpy as np
import torch

from annotator_widget.engines.neural.batches import Batch
from annotator_widget.engines.neural.dropout import Dropout
from annotator_widget.engines.neural.features import Features
from annotator_widget.engines.neural.lessons import Lesson, Studied
from annotator_widget.engines.neural.losses import Loss
from annotator_widget.engines.neural.network import Network

_BATCH, _FEWEST_STEPS, _WARM_UP_STEPS = 16, 60, 8
# The passes in a course. Beyond the size, each sentence needs fewer.
EPOCHS, _SIZE_FOR_ALL_EPOCHS = 14, 2_500
_RATE, _ONLINE_RATE, _WEIGHT_DECAY = 1.5e-3, 1e-3, 0.1
_QUICKER = 4
# In a course: the share of the steps that the average reaches back, and of the rate at the end.
_AVERAGED, _FINAL_RATE = 0.15, 0.3
_STEPS_AN_UPDATE, _STEPS_A_SENTENCE, _LONGEST_HORIZON = 6, 1.5, 200
# An example of a label that has fewer than this many is worth more steps, and a shorter average.
_RARE, _STEPS_FOR_RARE, _SHORTEST_HORIZON = 10, 40, 10


class Student:
    """The weights that move, and their running average, which is the better model."""

    def __init__(self, network: Network, average: Network | None = None) -> None:
        self.network = network
        self.average = average or copy.deepcopy(network)
        self._steps = 0
        quick = network.quick_parameters()
        others = [one for one in network.parameters() if all(one is not own for own in quick)]
        groups = [{"params": others, "pace": 1}, {"params": quick, "pace": _QUICKER}]
        self._optimiser = torch.optim.AdamW(
            groups, betas=(0.9, 0.98), weight_decay=_WEIGHT_DECAY, fused=True
        )

    def study(
        self,
        batches: Sequence[Sequence[Lesson]],
        rates: Sequence[float],
        horizons: Sequence[float],
        loss: Loss,
        features: Features,
        random: np.random.Generator,
    ) -> None:
        """`horizons` are the number of steps that the average reaches back."""
        # The old average may be serving in another thread.
        average = copy.deepcopy(self.average)
        moving, averaged = list(self.network.parameters()), list(average.parameters())
        for lessons, rate, horizon in zip(batches, rates, horizons, strict=True):
            self._steps += 1
            for group in self._optimiser.param_groups:
                group["lr"] = rate * group["pace"] * min(1, self._steps / _WARM_UP_STEPS)
            batch = Batch(features.of([lesson.sentence.text for lesson in lessons]))
            with torch.enable_grad():
                total = loss.of(self.network, batch, lessons, Dropout(random))
                torch.autograd.backward(total / _BATCH)
            torch.nn.utils.clip_grad_norm_(moving, 5, foreach=True)
            self._optimiser.step()
            self._optimiser.zero_grad()
            # A head with nothing to learn, such as pairs without relations, costs nothing.
            is_used = [one in self._optimiser.state for one in moving]
            with torch.no_grad():
                old, new = (list(compress(side, is_used)) for side in (averaged, moving))
                torch._foreach_lerp_(old, new, 1 / horizon)  # type: ignore[arg-type]
        self.average = average


def course(
    student: Student,
    lessons: Sequence[Lesson],
    loss: Loss,
    features: Features,
    random: np.random.Generator,
    part: tuple[float, float],
) -> None:
    """Take a part of the course that learns from nothing, such as (0, 1) for all of it."""
    epochs = EPOCHS * min(1, _SIZE_FOR_ALL_EPOCHS / len(lessons)) ** 0.5
    steps = max(_FEWEST_STEPS, round(epochs * len(lessons) / _BATCH))
    numbers = np.arange(round(part[0] * steps), round(part[1] * steps))
    passes = chain.from_iterable(_batches(lessons, random) for _ in count())
    rates = _RATE * np.minimum(10 * (numbers + 1) / steps, 1 - (1 - _FINAL_RATE) * numbers / steps)
    horizons = 1 + _AVERAGED * numbers
    batches = list(islice(passes, len(numbers)))
    student.study(batches, rates.tolist(), horizons.tolist(), loss, features, random)


def update(
    student: Student,
    lessons: Sequence[Lesson],
    studied: Mapping[str, Studied],
    loss: Loss,
    features: Features,
    random: np.random.Generator,
) -> None:
    """Learn the new lessons, among old ones. Those trained on least are the likeliest."""
    times = np.array([studied[lesson.key].times for lesson in lessons])
    steps = _STEPS_AN_UPDATE + _STEPS_A_SENTENCE * int((times == 0).sum())
    horizon = min(_LONGEST_HORIZON, _SHORTEST_HORIZON + len(lessons) / 8)
    urgent = _with_fresh_labels(lessons, (times == 0).tolist())
    if urgent:
        steps, horizon = steps + _STEPS_FOR_RARE, _SHORTEST_HORIZON
    batches: list[list[Lesson]] = []
    while len(batches) < steps:
        weights = 1 / (1 + times) ** 2
        size = min(4 * _BATCH, len(lessons))
        drawn = random.choice(len(lessons), size, replace=False, p=weights / weights.sum())
        times[drawn] += 1
        batches += _batches([lessons[index] for index in drawn], random)
    if urgent:
        batches = [[*batch, urgent[random.integers(len(urgent))]] for batch in batches]
    for lesson, total in zip(lessons, times.tolist(), strict=True):
        studied[lesson.key].times = total
    rates, horizons = [_ONLINE_RATE] * len(batches), [horizon] * len(batches)
    student.study(batches, rates, horizons, loss, features, random)


def _with_fresh_labels(lessons: Sequence[Lesson], is_new: Sequence[bool]) -> list[Lesson]:
    """All examples of the new lessons' labels that are unheard of or, for entities, rare."""
    old = Counter(
        pair for one, new in zip(lessons, is_new, strict=True) if not new for pair in one.used
    )
    fresh = {
        (kind, label)
        for lesson in compress(lessons, is_new)
        for kind, label in lesson.used
        if old[kind, label] < (_RARE if kind == "entities" else 1)
    }
    return [lesson for lesson in lessons if not fresh.isdisjoint(lesson.used)]


def _batches(lessons: Sequence[Lesson], random: np.random.Generator) -> Iterator[list[Lesson]]:
    """One pass, in batches of about one length."""
    lengths = np.array([len(lesson.sentence.text) for lesson in lessons])
    order = (lengths * random.uniform(0.8, 1.25, len(lessons))).argsort()
    parts = np.array_split(order, -(-len(lessons) // _BATCH))
    for part in random.permutation(len(parts)):
        yield [lessons[index] for index in parts[part]]
