"""Bringing the heads up to date with the done sentences, by as little training as will do."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from annotator_widget.corpus.schema import Schema
from annotator_widget.engines.neural.calibration import Calibration
from annotator_widget.engines.neural.features import Features
from annotator_widget.engines.neural.hardware import tensor
from annotator_widget.engines.neural.lessons import (
    KINDS,
    Labels,
    Lesson,
    Studied,
    labels_in,
    successors,
)
from annotator_widget.engines.neural.losses import Loss
from annotator_widget.engines.neural.network import Network, Shape
from annotator_widget.engines.neural.trained import Trained
from annotator_widget.engines.neural.training import EPOCHS, Student, course, update
from annotator_widget.engines.neural.trials import calibrated

# Up to here a whole course is as quick as an update, and better.
_FEW = 60
# Of sentences that arrive together, at most this many, and a fifth, are first used as a test.
_MOST_HELD_OUT, _HELD_OUT_SHARE = 150, 5
_TESTED_AT = 0.6
# Word vectors are standardised over this many sentences.
_SAMPLE = 200


@dataclass
class Progress:
    """All that is needed to go on learning."""

    trained: Trained
    student: Student
    studied: dict[str, Studied]


@dataclass(frozen=True)
class Teacher:
    features: Features
    schema: Schema
    pool: Sequence[str]
    random: np.random.Generator

    def taught(self, progress: Progress | None, lessons: Sequence[Lesson]) -> Progress:
        """`progress` itself if there is nothing new."""
        if progress is None:
            return self._from_nothing(lessons)
        earlier = progress
        progress = self._relabelled(progress, lessons)
        studied = {
            lesson.key: known
            for lesson in lessons
            if (known := progress.studied.get(lesson.key)) and known.labels == lesson.labels
        }
        new = [lesson for lesson in lessons if lesson.key not in studied]
        if not new and len(studied) == len(progress.studied) and progress is earlier:
            if progress.trained.schema == self.schema:
                return progress
            return replace(progress, trained=replace(progress.trained, schema=self.schema))
        is_mostly_new = 2 * len(studied) < max(len(lessons), len(progress.studied))
        if is_mostly_new and len(lessons) > _FEW:
            return self._from_nothing(lessons)
        calibrations = calibrated(progress.trained, self.features, new[-_MOST_HELD_OUT:])
        if len(lessons) <= _FEW:
            return self._finished(self._new_student(lessons), lessons, calibrations, 0)
        studied |= {lesson.key: Studied(lesson.labels) for lesson in new}
        student, loss = progress.student, self._loss(lessons)
        update(student, lessons, studied, loss, self.features, self.random)
        return Progress(self._trained(student, lessons, calibrations), student, studied)

    def _from_nothing(self, lessons: Sequence[Lesson]) -> Progress:
        """The last few join the course late, so that confidence is calibrated from the start."""
        cut = len(lessons) - min(_MOST_HELD_OUT, len(lessons) // _HELD_OUT_SHARE)
        student, loss = self._new_student(lessons), self._loss(lessons)
        course(student, lessons[:cut], loss, self.features, self.random, (0, _TESTED_AT))
        untried = {kind: Calibration(kind) for kind in ("entities", "relations")}
        so_far = self._trained(student, lessons, untried)
        calibrations = calibrated(so_far, self.features, lessons[cut:])
        return self._finished(student, lessons, calibrations, _TESTED_AT)

    def _finished(
        self,
        student: Student,
        lessons: Sequence[Lesson],
        calibrations: Mapping[str, Calibration],
        start: float,
    ) -> Progress:
        course(student, lessons, self._loss(lessons), self.features, self.random, (start, 1))
        studied = {lesson.key: Studied(lesson.labels, EPOCHS) for lesson in lessons}
        return Progress(self._trained(student, lessons, calibrations), student, studied)

    def _new_student(self, lessons: Sequence[Lesson]) -> Student:
        texts = [lesson.sentence.text for lesson in lessons]
        self.features.prepare(texts)
        spread = texts[:: -(-len(texts) // _SAMPLE)]
        sample = self.features.of(list(dict.fromkeys([*spread, *self.pool[:_SAMPLE]]))[:_SAMPLE])
        vectors = tensor(np.concatenate([sentence.vectors for sentence in sample])).float()
        sizes = {kind: len(names) for kind, names in labels_in(lessons).items()}
        shape = Shape(vectors.shape[1], sample[0].attention.shape[2], **sizes)
        network = Network(shape, self._seed())
        network.body.centre = vectors.mean(0)
        deviations = (vectors - network.body.centre).square().mean(0).sqrt()
        # With only a few words, a deviation can be nothing by chance.
        network.body.scale = 1 / deviations.clamp(min=max(float(deviations.mean()) / 4, 0.01))
        return Student(network)

    def _relabelled(self, progress: Progress, lessons: Sequence[Lesson]) -> Progress:
        """The same weights under the labels that are in use now."""
        old, new = progress.trained.labels, labels_in(lessons)
        if old == new:
            return progress
        renamed = successors(progress.studied, lessons, old, new)
        origins = {}
        for kind in KINDS:
            index = {name: number for number, name in enumerate(old[kind])}
            inherited = {after: index[before] for before, after in reversed(renamed[kind].items())}
            origins[kind] = [index.get(name, inherited.get(name)) for name in new[kind]]

        def under_new_names(labels: Labels) -> Labels:
            return {k: tuple(renamed[k].get(name, name) for name in labels[k]) for k in KINDS}

        seed, student = self._seed(), progress.student
        student = Student(
            *(n.relabelled(origins, seed) for n in (student.network, student.average))
        )
        studied = {
            key: Studied(under_new_names(one.labels), one.times)
            for key, one in progress.studied.items()
        }
        trained = self._trained(student, lessons, progress.trained.calibrations)
        return Progress(trained, student, studied)

    def _trained(
        self, student: Student, lessons: Sequence[Lesson], calibrations: Mapping[str, Calibration]
    ) -> Trained:
        nests = frozenset(nest for lesson in lessons for nest in lesson.nests)
        labels, has_fragments = labels_in(lessons), _has_fragments(lessons)
        counts = {k: Counter(name for one in lessons for name in one.labels[k]) for k in KINDS}
        examples = {kind: [counts[kind][name] for name in labels[kind]] for kind in KINDS}
        return Trained(
            student.average, labels, examples, self.schema, nests, has_fragments, calibrations
        )

    def _loss(self, lessons: Sequence[Lesson]) -> Loss:
        return Loss(labels_in(lessons), self.schema, _has_fragments(lessons))

    def _seed(self) -> int:
        return int(self.random.integers(2**31))


def _has_fragments(lessons: Sequence[Lesson]) -> bool:
    return any(len(entity.spans) > 1 for lesson in lessons for entity in lesson.entities)
