"""A map on which sentences with like words lie near each other.

It depends on the texts alone, so it covers unscored sentences and holds still while models learn.
"""

from __future__ import annotations

import zipfile
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotator_widget.learning.terms import rough_words
from annotator_widget.learning.worker import Worker
from annotator_widget.workflow.waiting import Tell

Points = NDArray[np.float32]
# t-SNE lays out this many sentences. The others go beside those that they are most like.
_LANDMARKS = 1_500
_TOPICS, _NEIGHBOURS = 48, 4
_TEXTS_A_JOB = 10_000
_FILE = "map.npz"


def sentence_map(
    cache: Path, fingerprints: NDArray[np.int64], texts: Sequence[str], tell: Tell
) -> Points:
    """A point in the unit square for each text. Those placed before stay where they are."""
    keys, firsts, back = np.unique(fingerprints, return_index=True, return_inverse=True)
    points = _remembered(cache / _FILE, keys)
    is_new = np.isnan(points[:, 0])
    if not is_new.any():
        return points[back]
    # In a process of its own, to hold up neither the kernel nor the models.
    with closing(Worker()) as worker:
        tell("Laying out the map.", None)
        is_afresh = is_new.mean() > 0.5
        # Fingerprints are in random order.
        marks = np.flatnonzero(~is_new | is_afresh)[:_LANDMARKS]
        known = None if is_afresh else points[marks]
        points[marks] = worker.run(partial(_lay_out, [texts[i] for i in firsts[marks]], known))
        is_new |= is_afresh
        is_new[marks] = False
        waiting = np.flatnonzero(is_new)
        for start in range(0, len(waiting), _TEXTS_A_JOB):
            tell("Laying out the map.", start / len(waiting))
            some = waiting[start : start + _TEXTS_A_JOB]
            points[some] = worker.run(partial(_place, [texts[i] for i in firsts[some]]))
    with suppress(OSError):
        cache.mkdir(exist_ok=True)
        np.savez(cache / _FILE, keys=keys, points=points)
    return points[back]


def _remembered(path: Path, keys: NDArray[np.int64]) -> Points:
    points = np.full((len(keys), 2), np.nan, np.float32)
    unreadable = (OSError, ValueError, KeyError, IndexError, EOFError, zipfile.BadZipFile)
    with suppress(*unreadable), path.open("rb") as file, np.load(file) as kept:
        _, ours, theirs = np.intersect1d(keys, kept["keys"], return_indices=True)
        points[ours] = kept["points"][theirs]
    return points


def _lay_out(texts: list[str], known: Points | None, memory: dict[str, Any]) -> Points:
    from sklearn.manifold import TSNE

    embed = _embedder(texts)
    vectors, points = embed(texts), known
    if points is None:
        # Texts that have no word in common with any other would all be in one spot.
        spread = vectors + np.random.default_rng(0).normal(0, 0.01, vectors.shape)
        if len(texts) > 4:
            layout = TSNE(perplexity=min(30, len(texts) / 4), max_iter=400, random_state=0)
            spread = layout.fit_transform(spread)
        flat = spread[:, :2] - spread[:, :2].min(axis=0)
        points = (0.03 + 0.94 * flat / np.maximum(flat.max(axis=0), 1e-9)).astype(np.float32)
    memory["landmarks"] = (embed, vectors, points)
    return points


def _embedder(texts: list[str]) -> Callable[[list[str]], Points]:
    """Latent semantic analysis, as learned from these texts."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    # Two more words, so that there are two dimensions even if no text has any.
    words = TfidfVectorizer(analyzer=rough_words, sublinear_tf=True, dtype=np.float32)
    table = words.fit_transform([*texts, "a", "b"])
    topics = randomized_svd(table, min(_TOPICS, *table.shape), random_state=0)[2].T
    return lambda some: np.asarray(normalize(words.transform(some) @ topics), np.float32)


def _place(texts: list[str], memory: dict[str, Any]) -> Points:
    embed, landmarks, points = memory["landmarks"]
    likeness, rows = embed(texts) @ landmarks.T, np.arange(len(texts))
    anchor = points[likeness.argmax(axis=1)]
    total, weights = np.zeros((len(texts), 2)), np.zeros((len(texts), 1))
    for _ in range(min(_NEIGHBOURS, len(points))):
        best = likeness.argmax(axis=1)
        # A neighbour across the map must not pull a text into the gap between them.
        distance = np.linalg.norm(points[best] - anchor, axis=1)
        weight = (likeness[rows, best].clip(0.01) ** 4 * np.exp(-((distance / 0.1) ** 2)))[:, None]
        total, weights = total + weight * points[best], weights + weight
        likeness[rows, best] = -2
    jitter = np.random.default_rng(len(texts)).normal(0, 0.008, total.shape)
    return np.asarray((total / weights + jitter).clip(0, 1), np.float32)
