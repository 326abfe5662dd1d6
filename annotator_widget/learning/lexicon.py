"""What a sentence's words would teach about the rest of the pool."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from annotator_widget.learning.terms import rough_words

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class Lexicon:
    """In how many open sentences, and how many done ones, each word occurs."""

    def __init__(self, pool: Sequence[str], done: Iterable[str] = ()) -> None:
        self.size = len(pool)
        self.waiting = Counter(word for text in pool for word in rough_words(text))
        self.seen = Counter(word for text in done for word in rough_words(text))


class Wording:
    """The words of some texts, and what they are worth."""

    def __init__(self, texts: Sequence[str], lexicon: Lexicon) -> None:
        from scipy.sparse import csr_array

        column: dict[str, int] = {}
        rows = [[column.setdefault(w, len(column)) for w in rough_words(text)] for text in texts]
        self._counts = np.array([len(row) for row in rows], dtype=np.int64)
        columns = np.array([index for row in rows for index in row], dtype=np.int64)
        self._words: csr_array = csr_array(
            (np.ones(len(columns)), columns, np.pad(self._counts.cumsum(), (1, 0))),
            shape=(len(texts), len(column)),
        )
        waiting = np.array([max(lexicon.waiting[word], 1) for word in column])
        self._seen = np.array([lexicon.seen[word] for word in column])
        self._recurrence = np.log(waiting) / np.log(lexicon.size + 2)
        # Models are least sure of oddities, whose words occur nowhere else.
        self._typicality = (self._words @ (waiting + self._seen > 1) + 0.5) / (self._counts + 1)

    def reach(self) -> NDArray[np.float64]:
        """For each text, up to 1 as its words recur in the pool and have not been seen yet."""
        fresh = self._words @ (self._recurrence / (1 + self._seen) ** 2)
        return np.asarray(self._typicality * np.sqrt((fresh + 0.1) / (self._counts + 3)))

    def take(self, index: int) -> NDArray[np.float64]:
        """Count a text's words as seen. Returns the cosine of each text's words to its words."""
        own = self._words[[index]].toarray()[0]
        self._seen = self._seen + own
        return np.asarray(self._words @ own / np.sqrt(self._counts * self._counts[index]).clip(1))
