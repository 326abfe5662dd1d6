"""A project's progress: its tables, and what they come to in words."""

from __future__ import annotations

import uuid
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from annotator_widget.corpus.annotations import Annotations, Entity
from annotator_widget.corpus.documents import Sentence
from annotator_widget.corpus.schema import Schema
from annotator_widget.corpus.scoring import Scores, score
from annotator_widget.engines.prediction import predict
from annotator_widget.engines.protocol import Engine
from annotator_widget.evaluation.progress import estimate
from annotator_widget.evaluation.progress.confusions import confusion_frame
from annotator_widget.evaluation.progress.estimate import AHEAD, Curve, Estimate
from annotator_widget.evaluation.progress.sample import Sample, read_sample
from annotator_widget.evaluation.trials import Trial
from annotator_widget.workflow.checks import read_check_share
from annotator_widget.workflow.reports import counted
from annotator_widget.workflow.waiting import Tell, up_to_date
from annotator_widget.workflow.workspace import Workspace

_CURVE_COLUMNS = ["sentences", "f1", "low", "high", "entity_f1", "relation_f1"]
_LABEL_COLUMNS = ["kind", "label", "annotations", "in_checks", "precision", "recall", "f1"]
# With fewer in the checks, a label's scores would be noise.
_FEWEST_OF_A_LABEL = 5


@dataclass(frozen=True)
class Progress:
    sample: Sample
    schema: Schema
    check_share: float
    engine: str = ""
    # By the number of sentences that a model learned from, what it found in each check.
    found: dict[int, list[Annotations]] = field(default_factory=dict)

    @cached_property
    def checks(self) -> list[Sentence]:
        return [self.sample.done[id_] for id_ in self.sample.checks]

    @property
    def lack(self) -> str | None:
        """Why there can be no estimate yet."""
        groups, annotations = set(self.sample.checks.values()), [s.annotations for s in self.checks]
        if len(self.checks) < estimate.FEWEST_CHECKS or len(groups) < 2:
            told = f"you have done {len(self.checks)} of the {estimate.FEWEST_CHECKS} checks needed"
        elif sum(map(len, annotations)) < estimate.FEWEST_ANNOTATIONS:
            told = f"the checks hold fewer than {estimate.FEWEST_ANNOTATIONS} annotations"
        elif len(self.sample.lessons) < estimate.FEWEST_TO_LEARN:
            told = f"fewer than {estimate.FEWEST_TO_LEARN} done sentences are not checks"
        else:
            return None
        advice = (
            f"{self.check_share:.0%} of the queue is checks: random sentences without suggestions."
            if self.check_share
            else "The queue has no checks now. Set project.check_share = 0.1 to mix them in."
        )
        return f"Too little data for an estimate: {told}. {advice}"

    @cached_property
    def curve(self) -> Curve | None:
        groups = list(self.sample.checks.values())
        tables = [
            estimate.tallies(
                [
                    score([s], [f], self.schema).overall
                    for s, f in zip(self.checks, own, strict=True)
                ],
                groups,
            )
            for own in self.found.values()
        ]
        return Curve(list(self.found), tables) if tables else None

    def gain(self, more: int = AHEAD) -> Estimate | None:
        return self.curve.gain(len(self.sample.done), more) if self.curve else None

    @property
    def has_flattened(self) -> bool:
        return self.curve is not None and self.curve.has_flattened(len(self.sample.done))

    def curve_frame(self) -> pd.DataFrame:
        rows = []
        for size, table in zip(self.found, self.curve.tables if self.curve else (), strict=True):
            scores = self._scores(size)
            parts = (p.f1 if p.gold else np.nan for p in (scores.entities, scores.relations))
            rows.append((size, *estimate.f1_interval(table), *parts))
        return pd.DataFrame(rows, columns=_CURVE_COLUMNS)

    def label_frame(self) -> pd.DataFrame:
        counts, in_checks = _counts([*self.sample.done.values()]), _counts(self.checks)
        unused = [("entities", one.name) for one in self.schema.entities]
        unused += [("relations", one.name) for one in self.schema.relations]
        scores = self._scores(max(self.found)) if self.found else None
        rows = []
        for key in sorted({*counts, *unused}, key=lambda key: (key[0], -counts[key], key[1])):
            ratios = (np.nan,) * 3
            if scores and in_checks[key] >= _FEWEST_OF_A_LABEL:
                own = getattr(scores, key[0]).labels[key[1]]
                ratios = (own.precision, own.recall, own.f1)
            rows.append((*key, counts[key], in_checks[key], *ratios))
        return pd.DataFrame(rows, columns=_LABEL_COLUMNS)

    def confusion_frame(self) -> pd.DataFrame:
        last = (
            zip(self.sample.checks, self.found[max(self.found)], strict=True) if self.found else ()
        )
        return confusion_frame(self.sample.done, dict(last), self.schema)

    def verdict(self) -> list[str]:
        """The estimate, the outlook and what they rest on."""
        if self.curve is None:
            return [self.lack or "Measuring…"]
        f1, low, high = (100 * value for value in self.curve.estimate)
        basis = f"Measured on {counted(len(self.checks), 'check')}"
        if imported := self.sample.imported_checks:
            basis += f" ({imported:,} held out from imported sentences)"
        basis += f", by {self.engine} models that never saw them. Only exact matches count."
        return [
            f"F1 is about {f1:.0f} (90% interval {low:.0f} to {high:.0f}).",
            self._outlook(),
            basis,
        ]

    def _outlook(self) -> str:
        done = len(self.sample.done)
        gain, doubled = self.gain(), self.gain(done)
        if gain is None or doubled is None:
            return "The curve is too short for a forecast."
        value, low, high = (100 * one for one in gain)
        if self.has_flattened:
            lead = "The curve has flattened, so this is a fair place to stop."
        else:
            lead = "The curve is still rising." if low > 0 else "It may or may not have flattened."
        told = f"{lead} Another {AHEAD} sentences are likely to add {value:.1f} points"
        told += f" ({low:.1f} to {high:.1f})"
        return (
            f"{told}, and another {done:,} about {100 * doubled.value:.1f}."
            if done > 2 * AHEAD
            else f"{told}."
        )

    def _scores(self, size: int) -> Scores:
        return score(self.checks, self.found[size], self.schema)


def read_progress(workspace: Workspace) -> Progress:
    """All that needs no model."""
    with workspace.database.reading() as connection:
        share = read_check_share(connection, workspace.settings)
    return Progress(read_sample(workspace.database), workspace.schema, share)


def measured(progress: Progress, workspace: Workspace, tell: Tell) -> Progress:
    """With the curve, if there is enough data for one."""
    if progress.lack:
        return progress
    up_to_date(workspace, tell, own_engine=True)
    lessons, series = progress.sample.lessons, uuid.uuid4()
    sizes, found = estimate.curve_sizes(len(lessons)), dict[int, list[Annotations]]()
    for size in sizes:
        tell(f"Training on {size:,} of {len(lessons):,} sentences.", sum(found) / sum(sizes))
        taught, more = lessons[:size], size < len(lessons)
        trial = Trial(workspace.retraining(), taught, progress.checks, _predicted, series, more)
        found[size] = workspace.background.call(trial)
    return replace(progress, engine=workspace.serving.engine, found=found)


def _predicted(engine: Engine, sentences: Sequence[Sentence]) -> list[Annotations]:
    return predict(engine, [sentence.text for sentence in sentences])


def _counts(sentences: Sequence[Sentence]) -> Counter[tuple[str, str]]:
    return Counter(
        ("entities" if isinstance(one, Entity) else "relations", one.label)
        for sentence in sentences
        for one in sentence.annotations
    )
