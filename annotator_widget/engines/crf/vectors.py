"""Sentence vectors from Doc2Vec."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from gensim.models.doc2vec import Doc2Vec, TaggedDocument
from gensim.models.doc2vec_inner import train_document_dbow
from sklearn.preprocessing import normalize

from annotator_widget.engines.crf.cache import BatchCache
from annotator_widget.engines.crf.vocabulary import passes, plain_words
from annotator_widget.engines.protocol import Vectors

SIZE = 96
CACHED_TEXTS = 50_000
TEXTS_FOR_CENTRE = 500
INFERENCE_RATES = np.linspace(0.1, 0.01, 10).tolist()
# Words more frequent than this share are often skipped, unless the pool is too small to tell.
COMMON_SHARE = 1e-3
COMMON_USES = 5
# The mean of few texts is mostly those texts, so it is drawn towards zero.
CENTRE_DAMPING = 5


class SentenceVectors:
    """Vectors of unit length. A text with no word from the pool gets zeros."""

    def __init__(self, texts: Sequence[Sequence[str]], seed: int) -> None:
        self._seed = seed
        self._cache: BatchCache[str, Vectors] = BatchCache(CACHED_TEXTS * SIZE)
        common = max(COMMON_USES, COMMON_SHARE * sum(map(len, texts)))
        self._model = Doc2Vec(
            dm=0, vector_size=SIZE, alpha=0.1, sample=common, min_count=1, workers=1, seed=seed
        )
        self._centre = np.zeros(SIZE, np.float32)
        if texts:
            documents = [TaggedDocument(words, [tag]) for tag, words in enumerate(texts)]
            self._model.build_vocab(documents)
            epochs = passes(texts, 500_000, 15, 60)
            self._model.train(documents, total_examples=len(texts), epochs=epochs)
            # Doc2Vec's vectors share one strong direction, which makes all texts look alike.
            directions = self._directions(texts[:TEXTS_FOR_CENTRE])
            self._centre = directions.sum(axis=0) / (len(directions) + CENTRE_DAMPING)

    def of(self, texts: Sequence[str]) -> Vectors:
        return np.array(self._cache.get(texts, self._centred), np.float32).reshape(-1, SIZE)

    def _centred(self, texts: list[str]) -> list[Vectors]:
        rows = self._directions([plain_words(text) for text in texts])
        rows[rows.any(axis=1)] -= self._centre
        return [row.copy() for row in normalize(rows)]

    def _directions(self, texts: Sequence[Sequence[str]]) -> Vectors:
        """As `infer_vector`, whose results change with the process and with earlier calls."""
        rows = np.zeros((len(texts), SIZE), np.float32)
        work, unlocked = np.zeros(SIZE, np.float32), np.ones(1, np.float32)
        for index, words in enumerate(texts):
            if not any(word in self._model.wv for word in words):
                continue
            self._model.random.seed(self._seed)
            for rate in INFERENCE_RATES:
                train_document_dbow(
                    self._model,
                    words,
                    [0],
                    rate,
                    work,
                    learn_words=False,
                    learn_hidden=False,
                    doctag_vectors=rows[index : index + 1],
                    doctags_lockf=unlocked,
                )
        return np.asarray(normalize(rows), np.float32)
