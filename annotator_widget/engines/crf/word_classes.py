"""Classes of words that are used alike, induced from unlabelled text."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from gensim.models import Word2Vec
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import threadpool_limits

from annotator_widget.engines.crf.vocabulary import passes

CLASS_COUNTS = (20, 80, 300)
LEAST_USES = 2
WORDS_A_CLASS = 4


@dataclass(frozen=True)
class WordClasses:
    # For a word in lower case, its class in each clustering from coarse to fine.
    by_word: Mapping[str, tuple[int, ...]]

    @classmethod
    def fit(cls, texts: Sequence[Sequence[str]], seed: int) -> WordClasses:
        model = Word2Vec(vector_size=48, window=2, sg=1, min_count=LEAST_USES, workers=1, seed=seed)
        model.build_vocab(texts)
        counts = [count for count in CLASS_COUNTS if count * WORDS_A_CLASS <= len(model.wv)]
        if not counts:
            return cls({})
        model.train(texts, total_examples=len(texts), epochs=passes(texts, 2_000_000, 8, 30))
        vectors = model.wv.get_normed_vectors()
        # Sums over several threads round differently from run to run.
        with threadpool_limits(1), warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            levels = [
                KMeans(count, max_iter=20, random_state=seed).fit_predict(vectors).tolist()
                for count in counts
            ]
        return cls(dict(zip(model.wv.index_to_key, zip(*levels, strict=True), strict=True)))

    def of(self, word: str) -> tuple[int, ...]:
        return self.by_word.get(word.lower(), ())
