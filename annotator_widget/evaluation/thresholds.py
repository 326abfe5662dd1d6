"""What suggestions cost at each pair of thresholds, u_e and u_r."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from annotator_widget.corpus.cost import PAPER_COSTS, Costs
from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.corpus.matching import Match
from annotator_widget.corpus.splitting import Split
from annotator_widget.evaluation.plotting import axes_or_new
from annotator_widget.evaluation.reading import Annotated
from annotator_widget.evaluation.replay import (
    Experiment,
    whole_number,
    with_own_engine,
    with_settled_entities,
)
from annotator_widget.evaluation.simulation import read_experiment
from annotator_widget.learning.settings import Settings
from annotator_widget.learning.step import Learner

if TYPE_CHECKING:
    from matplotlib.axes import Axes

THRESHOLDS = tuple(round(0.3 * step, 1) for step in range(11))


class ThresholdCosts(pd.DataFrame):
    """The cost with suggestions over the cost without: a row a u_e, a column a u_r."""

    @property
    def _constructor(self) -> type[ThresholdCosts]:
        return ThresholdCosts

    def plot_costs(self, *, ax: Axes | None = None) -> Axes:
        """A heat map of the change in cost. Green saves work."""
        ax = axes_or_new(ax)
        change = 100 * (self.to_numpy(dtype=float) - 1)
        limit = max(float(np.abs(change).max()), 1)
        image = ax.imshow(
            change, cmap="PiYG_r", vmin=-limit, vmax=limit, origin="lower", aspect="auto"
        )
        for (row, column), value in np.ndenumerate(change):
            colour = "white" if abs(value) > 0.6 * limit else "black"
            ax.text(column, row, str(round(value)), ha="center", va="center", size=8, color=colour)
        ax.set_xticks(range(len(self.columns)), map(_tick, self.columns))
        ax.set_yticks(range(len(self.index)), map(_tick, self.index))
        ax.set(xlabel="Relation threshold $u_r$, bits", ylabel="Entity threshold $u_e$, bits")
        ax.figure.colorbar(image, ax=ax, label="Change in cost, %")
        return ax


def threshold_costs(
    pool: Annotated,
    test: Annotated,
    *,
    entity_thresholds: Sequence[float | None] = THRESHOLDS,
    relation_thresholds: Sequence[float | None] = THRESHOLDS,
    sentences: int | None = None,
    seed: int = 0,
    language: str = "en",
    split: Split = "sentences",
    costs: Costs = PAPER_COSTS,
    stages: int = 2,
    progress: bool = True,
    **settings: Any,
) -> ThresholdCosts:
    """Learn from `pool`, or a random `sentences` of it, and price the suggestions for `test`.

    A threshold of None is the default rule, which shows what is likely to save work.
    """
    from tqdm import tqdm

    common = Settings().changed(**settings)
    grid = [
        common.changed(entity_threshold=entity, relation_threshold=relation)
        for entity in entity_thresholds
        for relation in relation_thresholds
    ]
    if not grid:
        raise AnnotatorError("Give at least one entity threshold and one relation threshold.")
    experiment = read_experiment(pool, test, language, split, costs, stages)
    cells = tqdm(grid, unit="pair", disable=not progress)
    ratios = list(map(Trial(experiment, common, sentences, seed).cost_ratio, cells))
    return ThresholdCosts(
        np.reshape(ratios, (len(entity_thresholds), -1)),
        pd.Index(list(entity_thresholds), name="entity_threshold"),
        pd.Index(list(relation_thresholds), name="relation_threshold"),
    )


class Trial:
    """Learns once, then meets each batch of the test sentences as if it were the next."""

    def __init__(
        self, experiment: Experiment, settings: Settings, sentences: int | None, seed: int
    ) -> None:
        seed = whole_number("seed", seed, least=0)
        if not experiment.costs.missing:
            raise AnnotatorError("The cost missing must be above 0, or nothing can be saved.")
        drawn = random.Random(seed).sample(experiment.pool, len(experiment.pool))
        budget, test = experiment.budget(sentences), list(enumerate(experiment.test))
        learner = Learner(experiment.language, seed)
        settings = with_own_engine(settings).changed(strategy="in-order")
        ranking = learner.step(
            settings,
            experiment.schema,
            drawn[:budget],
            {id_: sentence.text for id_, sentence in enumerate(drawn[budget:], len(test))},
            in_hand={id_: sentence.text for id_, sentence in test},
        )
        self.experiment, self.engine = experiment, learner.engine(settings)
        settled = list(map(with_settled_entities, experiment.test))
        self._links = dict(enumerate(self.engine.relations(settled)))
        size = settings.batch_size
        batches = (dict(test[start : start + size]) for start in range(0, len(test), size))
        # The memory is copied after each sentence, so each batch takes only its own part.
        self._batches = [
            (batch, replace(ranking, memory=ranking.memory.about(s.text for s in batch.values())))
            for batch in batches
        ]
        self._unassisted = self._cost(settings.changed(suggestions="off"))

    def corrections(self, settings: Settings) -> Iterator[Match[Any]]:
        for batch, ranking in self._batches:
            yield from self.experiment.corrections(batch, ranking, self._links, settings)

    def cost_ratio(self, settings: Settings) -> float:
        return self._cost(settings) / self._unassisted

    def _cost(self, settings: Settings) -> float:
        return sum(self.experiment.costs.of(one.outcome) for one in self.corrections(settings))


def _tick(threshold: Any) -> str:
    return "default" if pd.isna(threshold) else f"{float(threshold):g}"
