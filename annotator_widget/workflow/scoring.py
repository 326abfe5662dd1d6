"""Scoring texts that no step has ranked, a slice at a time, so that steps can come between."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import cloudpickle

from annotator_widget.engines.prediction import guess
from annotator_widget.engines.protocol import Vectors
from annotator_widget.learning.cluster import Cluster, Portable, spread
from annotator_widget.learning.committee import with_disagreement
from annotator_widget.learning.informativeness import Floats, Guesses, densities, informativeness
from annotator_widget.learning.lexicon import Lexicon
from annotator_widget.learning.settings import Settings
from annotator_widget.store.bulk import chunks
from annotator_widget.workflow.retraining import Retraining
from annotator_widget.workflow.scores import Edition, Rows, score_rows
from annotator_widget.workflow.waiting import Tell
from annotator_widget.workflow.workspace import Workspace

# A step waits for the slice in progress, so a slice is two or three seconds on two cores.
_SLICE, _NEURAL_SLICE = 1_500, 400


@dataclass(frozen=True)
class Scorer:
    """All that scoring takes. It can be sent to another machine."""

    engine: Portable
    members: Sequence[Portable]
    settings: Settings
    edition: Edition
    done_vectors: Vectors
    # The working set's, so that a text's score does not depend on its slice.
    lexicon: Lexicon

    def density(self, texts: Sequence[str]) -> Floats:
        vectors = self.engine.engine.vectors(texts)
        return densities(vectors, self.done_vectors, self.settings.batch_size)


def score_slice(scorer: Scorer, texts: Sequence[str], density: Floats | None = None) -> Rows:
    guesses = [Guesses(*both) for both in guess(scorer.engine.engine, texts)]
    density, settings = scorer.density(texts) if density is None else density, scorer.settings
    scores = informativeness(
        settings.strategy, texts, guesses, density, settings.beta, scorer.lexicon
    )
    scores = with_disagreement(scores, [member.engine for member in scorer.members], texts)
    return score_rows(texts, scores, (one.labels for one in guesses), scorer.edition)


def score_texts(
    workspace: Workspace, texts: Sequence[str], tell: Tell, cluster: Cluster = None
) -> None:
    """Enter their scores in the workspace's book."""
    is_neural, scored = workspace.serving.engine == "neural", 0
    slices = chunks(texts, _NEURAL_SLICE if is_neural else _SLICE)
    for rows in _scored(workspace, slices, cluster):
        workspace.scores.enter(rows)
        scored += len(rows)
        tell(f"Scoring sentences: {scored:,} of {len(texts):,}.", scored / len(texts))


def _scored(workspace: Workspace, slices: Iterator[list[str]], cluster: Cluster) -> Iterator[Rows]:
    call = workspace.background.call
    if cluster is None:
        return (call(partial(_score_here, workspace.retraining(), texts)) for texts in slices)
    # crf's saved files have no sentence vectors, so its densities come from the worker.
    is_crf, retraining = workspace.serving.engine == "crf", workspace.retraining()
    parts = (
        (texts, call(partial(_density, retraining, texts)) if is_crf else None) for texts in slices
    )
    return spread(_score_there, call(partial(_packed, retraining)), parts, cluster)


def _scorer(retraining: Retraining, memory: dict[str, Any]) -> Scorer:
    step = retraining.ensured(memory)
    learner, settings = step.studio.learner, step.studio.settings
    engine = learner.engine(settings)
    done = [sentence.text for sentence in step.done.values()]
    vectors, lexicon = engine.vectors(done), Lexicon(step.working_set, done)
    members = [Portable(member) for member in learner.members]
    return Scorer(Portable(engine), members, settings, step.edition, vectors, lexicon)


def _score_here(retraining: Retraining, texts: list[str], memory: dict[str, Any]) -> Rows:
    with retraining.ensured(memory).studio.stepping:
        return score_slice(_scorer(retraining, memory), texts)


def _density(retraining: Retraining, texts: list[str], memory: dict[str, Any]) -> Floats:
    return _scorer(retraining, memory).density(texts)


def _packed(retraining: Retraining, memory: dict[str, Any]) -> bytes:
    """As bytes, so that the kernel does not load the model on its way to the cluster."""
    return bytes(cloudpickle.dumps(_scorer(retraining, memory)))


_unpacked = lru_cache(maxsize=1)(cloudpickle.loads)


def _score_there(packed: bytes, part: tuple[list[str], Floats | None]) -> Rows:
    return score_slice(_unpacked(packed), *part)
