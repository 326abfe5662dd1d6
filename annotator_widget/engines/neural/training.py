"""Gradient steps: a whole course from nothing, or a few from the last weights."""

from __future__ import annotations

import copy
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, count, islice

import numpy as np
import torch

from annotator_widget.engines.neural.batches import Batch
from annotator_widget.engines.neural.features import Features
from annotator_widget.engines.neural.lessons import Lesson, Studied
from annotator_widget.engines.neural.losses import Loss
from annotator_widget.engines.neural.network import Dropout, Network

BATCH, EPOCHS, FEWEST_STEPS = 16, 14, 60
RATE, ONLINE_RATE, WEIGHT_DECAY = 2e-3, 1e-3, 0.1
# An update takes this many steps, and this many more for each new sentence.
STEPS_AN_UPDATE, STEPS_A_SENTENCE = 8, 2.0
AVERAGED, FINAL = 0.15, 0.3
QUICKER = 1
_WARM_UP_STEPS = 8


class Student:
    """The weights that move, and their running average, which is the better model."""

    def __init__(self, network: Network, average: Network | None = None) -> None:
        self.network = network
        self.average = average or copy.deepcopy(network)
        self._steps = 0
        quick = network.quick_parameters()
        others = [one for one in network.parameters() if all(one is not own for own in quick)]
        groups = [{"params": others, "pace": 1}, {"params": quick, "pace": QUICKER}]
        self._optimiser = torch.optim.AdamW(
            groups, betas=(0.9, 0.98), weight_decay=WEIGHT_DECAY, fused=True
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
                torch.autograd.backward(total / BATCH)
            torch.nn.utils.clip_grad_norm_(moving, 5, foreach=True)
            self._optimiser.step()
            self._optimiser.zero_grad()
            with torch.no_grad():
                torch._foreach_lerp_(averaged, moving, 1 / horizon)  # type: ignore[arg-type]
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
    steps = max(FEWEST_STEPS, EPOCHS * len(lessons) // BATCH)
    numbers = np.arange(round(part[0] * steps), round(part[1] * steps))
    passes = chain.from_iterable(_batches(lessons, random) for _ in count())
    rates = RATE * np.minimum(10 * (numbers + 1) / steps, 1 - (1 - FINAL) * numbers / steps)
    horizons = 1 + AVERAGED * numbers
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
    steps = round(STEPS_AN_UPDATE + STEPS_A_SENTENCE * int((times == 0).sum()))
    size = min(4 * BATCH, len(lessons))
    batches: list[list[Lesson]] = []
    while len(batches) < steps:
        weights = 1 / (1 + times) ** POWER
        drawn = random.choice(len(lessons), size, replace=False, p=weights / weights.sum())
        times[drawn] += 1
        batches += _batches([lessons[index] for index in drawn], random)
    for lesson, total in zip(lessons, times.tolist(), strict=True):
        studied[lesson.key].times = total
    horizon = min(LONGEST, 10 + len(lessons) / 8)
    rates, horizons = [ONLINE_RATE] * len(batches), [horizon] * len(batches)
    student.study(batches, rates, horizons, loss, features, random)


POWER, LONGEST = 2, 200


def _batches(lessons: Sequence[Lesson], random: np.random.Generator) -> Iterator[list[Lesson]]:
    """One pass, in batches of about one length."""
    lengths = np.array([len(lesson.sentence.text) for lesson in lessons])
    order = (lengths * random.uniform(0.8, 1.25, len(lessons))).argsort()
    parts = np.array_split(order, -(-len(lessons) // BATCH))
    for part in random.permutation(len(parts)):
        yield [lessons[index] for index in parts[part]]
