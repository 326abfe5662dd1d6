"""Finding out what assistance would have saved on a corpus that is already annotated."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from itertools import chain, product, starmap
from typing import TYPE_CHECKING, Any

from annotator_widget.corpus.cost import PAPER_COSTS, Costs
from annotator_widget.corpus.documents import Sentence
from annotator_widget.corpus.errors import AnnotatorError, AnnotatorWarning, require_choice
from annotator_widget.corpus.scoring import METRICS
from annotator_widget.corpus.splitting import Split
from annotator_widget.evaluation.reading import Annotated, read_annotated
from annotator_widget.evaluation.replay import Experiment, whole_number
from annotator_widget.formats.loaded import Corpus
from annotator_widget.learning.cluster import Cluster, spread
from annotator_widget.learning.settings import Settings

if TYPE_CHECKING:
    from annotator_widget.evaluation.curves import Simulation

FIRST_BATCHES = ("random", "own")


def simulate(
    pool: Annotated,
    test: Annotated,
    *,
    strategy: str | Iterable[str] = "default",
    seed: int | Iterable[int] = 0,
    sentences: int | None = None,
    metric: str = "exact",
    language: str = "en",
    split: Split = "sentences",
    costs: Costs = PAPER_COSTS,
    stages: int = 2,
    first_batch: str = "random",
    cluster: Cluster = None,
    progress: bool = True,
    **settings: Any,
) -> Simulation:
    """Replay the annotation of `pool`, and score the models on `test` after each batch.

    There is one run for each strategy and seed, of `sentences` sentences or the whole pool.
    A seed draws a first batch that all strategies but "in-order" share; with `first_batch="own"`
    each starts as it does in a project. `settings` are those of a project, such as `batch_size`.
    With `stages=2` relations are suggested for the corrected entities, as in the widget; with 1,
    all at once, as in the first paper. A Dask `cluster` takes the runs side by side.
    """
    from tqdm import tqdm

    from annotator_widget.evaluation.curves import Simulation

    require_choice("metric", metric, METRICS)
    require_choice("first_batch", first_batch, FIRST_BATCHES)
    named = _one_or_more("strategy", strategy)
    variants = [Settings().changed(**settings, strategy=name) for name in named]
    seeds = [whole_number("seed", value, least=0) for value in _one_or_more("seed", seed)]
    experiment = read_experiment(pool, test, language, split, costs, stages)
    budget = experiment.budget(sentences)
    total = len(variants) * len(seeds) * -(-budget // variants[0].batch_size)
    runs = [
        (variant, run_seed, budget, metric, _first_strategy(variant, first_batch))
        for run_seed, variant in product(seeds, variants)
    ]
    # A run on a cluster comes back whole; one here shows its progress batch by batch.
    results = (
        starmap(experiment.run, runs)
        if cluster is None
        else spread(_whole_run, experiment, runs, cluster)
    )
    rows = []
    with tqdm(total=total, unit="batch", disable=not progress) as bar:
        for row in chain.from_iterable(results):
            rows.append(row)
            bar.set_description(f"{row['strategy']}, seed {row['seed']}", refresh=False)
            bar.set_postfix(f1=row["f1"], refresh=False)
            bar.update()
    return Simulation(rows)


def _first_strategy(settings: Settings, first_batch: str) -> str:
    is_own = first_batch == "own" or settings.strategy == "in-order"
    return settings.strategy if is_own else "random"


def _whole_run(experiment: Experiment, run: tuple[Any, ...]) -> Iterable[dict[str, str | float]]:
    return list(experiment.run(*run))


def read_experiment(
    pool: Annotated, test: Annotated, language: str, split: Split, costs: Costs, stages: int
) -> Experiment:
    learned = read_annotated(pool, "pool", split=split, language=language, as_imported=True)
    scored = read_annotated(test, "test", split=split, language=language)
    schema = learned.schema.merged(scored.schema)
    experiment = Experiment(
        _gold(learned, "pool"), _gold(scored, "test"), schema, language, costs, stages
    )
    known = {sentence.text for sentence in experiment.pool}
    shared = sum(sentence.text in known for sentence in experiment.test)
    if shared > len(experiment.test) / 2:
        warnings.warn(
            f"{shared:,} of the {len(experiment.test):,} test sentences are in the pool too, "
            "so the results will be too good.",
            AnnotatorWarning,
            stacklevel=3,
        )
    return experiment


def _gold(corpus: Corpus, what: str) -> list[Sentence]:
    done = corpus.sentences("done")
    if not any(sentence.annotations for sentence in done):
        raise AnnotatorError(
            f"The {what} corpus has no done sentence with annotations. Give .txt files with their "
            ".ann files; to take drafts as gold, pass read(folder, status='done')."
        )
    if others := sum(len(document.ranges) for document in corpus.documents) - len(done):
        message = f"{others:,} sentences of the {what} corpus are not done, and are left out."
        warnings.warn(message, AnnotatorWarning, stacklevel=4)
    return done


def _one_or_more(name: str, value: object) -> list[Any]:
    given = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    if not given:
        raise AnnotatorError(f"Give at least one {name}.")
    return [item for index, item in enumerate(given) if item not in given[:index]]
