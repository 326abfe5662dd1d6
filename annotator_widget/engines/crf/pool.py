"""The unlabelled text, and what is learned from it."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from zlib import crc32

from annotator_widget.engines.crf.vectors import SentenceVectors
from annotator_widget.engines.crf.vocabulary import plain_words
from annotator_widget.engines.crf.word_classes import WordClasses

MOST_TEXTS = 20_000
# The share of texts that must be new before it pays to learn from the pool again.
MOST_NEW = 1 / 3


class Pool:
    """Word classes and sentence vectors, each learned when first asked for."""

    def __init__(self, texts: Iterable[str], seed: int) -> None:
        self._texts = frozenset(texts)
        self._seed = seed

    def stands_for(self, texts: frozenset[str]) -> bool:
        return len(texts - self._texts) <= MOST_NEW * len(texts)

    @cached_property
    def classes(self) -> WordClasses:
        return WordClasses.fit(self._sample(), self._seed)

    @cached_property
    def vectors(self) -> SentenceVectors:
        return SentenceVectors(self._sample(), self._seed)

    def _sample(self) -> list[list[str]]:
        """A shuffle that depends neither on the order given nor on Python's string hashes."""
        shuffled = sorted(self._texts, key=lambda t: (crc32(t.encode(errors="replace")), t))
        return [words for text in shuffled[:MOST_TEXTS] if (words := plain_words(text))]
