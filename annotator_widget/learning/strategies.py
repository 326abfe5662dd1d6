"""Choosing the next sentences. Each function gives indexes into its texts, best first."""

from __future__ import annotations

import heapq
import math
import random
from collections import Counter
from collections.abc import Sequence

import numpy as np

from annotator_widget.corpus.words import word_spans
from annotator_widget.learning.informativeness import Floats
from annotator_widget.learning.lexicon import Lexicon, Wording
from annotator_widget.learning.terms import rough_words

NEEDING_NO_MODEL = ("random", "in-order", "longest")
# The first batch is chosen while the user waits, so from a sample.
COLD_START_SAMPLE = 500
_NEAR_DUPLICATE = 0.7


def without_model(strategy: str, texts: Sequence[str], count: int, seed: int) -> list[int]:
    """The baselines' choice; for any other strategy, representative sentences."""
    indexes = range(len(texts))
    if strategy == "in-order":
        return list(indexes[:count])
    if strategy == "longest":
        return heapq.nlargest(count, indexes, key=lambda index: len(word_spans(texts[index])))
    size = count if strategy == "random" else max(count, COLD_START_SAMPLE)
    sample = random.Random(seed).sample(indexes, min(size, len(texts)))
    if strategy == "random":
        return sample
    return [sample[index] for index in _representative([texts[i] for i in sample], count)]


def most_informative(
    strategy: str,
    texts: Sequence[str],
    values: Floats,
    count: int,
    in_hand: Sequence[str],
    lexicon: Lexicon,
    beta: float,
) -> list[int]:
    """The top of I(s). For the default, each choice's words count as seen for the next."""
    if strategy not in ("default", "committee") or not texts:
        return [int(index) for index in np.argsort(-values, kind="stable")[:count]]
    wording, own = Wording([*texts, *in_hand], lexicon), slice(len(texts))
    reach, likeness = wording.reach()[own], np.zeros(len(texts))
    for index in range(len(in_hand)):
        likeness = np.maximum(likeness, wording.take(len(texts) + index)[own])
    chosen: list[int] = []
    for _ in range(min(count, len(texts))):
        worth = values * (wording.reach()[own] / reach) ** beta
        worth = np.where(likeness < _NEAR_DUPLICATE, worth, -likeness)
        worth[chosen] = -np.inf
        chosen.append(int(worth.argmax()))
        likeness = np.maximum(likeness, wording.take(chosen[-1])[own])
    return chosen


def _representative(texts: Sequence[str], count: int) -> list[int]:
    """Greedily cover the words that recur in the pool, at a reasonable length."""
    words = list(map(rough_words, texts))
    frequency = Counter(word for sentence in words for word in sentence)
    weight = {
        word: math.log(n + 0.2) * math.log(2 * len(texts) / n) for word, n in frequency.items()
    }

    def gain(index: int) -> float:
        return sum(weight[word] for word in words[index]) / (len(words[index]) + 10)

    # Gains only fall, so a sentence that stays on top once brought up to date is the best.
    heap = [(-gain(index), index) for index in range(len(texts))]
    heapq.heapify(heap)
    chosen: list[int] = []
    while heap and len(chosen) < count:
        _, index = heapq.heappop(heap)
        if heap and (-gain(index), index) > heap[0]:
            heapq.heappush(heap, (-gain(index), index))
        else:
            chosen.append(index)
            weight.update(dict.fromkeys(words[index], 0.0))
    return chosen
