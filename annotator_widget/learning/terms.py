"""Terms: stretches of text, compared word by word."""

from __future__ import annotations

import sys
from collections.abc import Collection, Iterator
from functools import lru_cache

from annotator_widget.corpus.annotations import Span
from annotator_widget.corpus.words import word_spans

Term = tuple[str, ...]
Pair = tuple[Term, Term]


def term_of(text: str) -> Term:
    return tuple(_folded(text[start:end]) for start, end in word_spans(text))


@lru_cache(maxsize=20_000)
def rough_words(text: str) -> Term:
    """For telling how alike texts are: each word once, in lower case, and all numbers the same."""
    words = (text[start:end].lower() for start, end in word_spans(text))
    rough = ("0" if word[0].isdigit() else word for word in words if word[0].isalnum())
    return tuple(dict.fromkeys(map(sys.intern, rough)))


def within(inner: Span, outer: Span) -> bool:
    return outer[0] <= inner[0] and inner[1] <= outer[1]


class TermFinder:
    def __init__(self, terms: Collection[Term]) -> None:
        self._terms = terms
        self._lengths: dict[str, set[int]] = {}
        for term in filter(None, terms):
            self._lengths.setdefault(term[0], set()).add(len(term))

    def occurrences(self, text: str) -> Iterator[tuple[Span, Term]]:
        """From left to right, and the longest first."""
        spans = word_spans(text)
        words = tuple(_folded(text[start:end]) for start, end in spans)
        for first, word in enumerate(words):
            for length in sorted(self._lengths.get(word, ()), reverse=True):
                term = words[first : first + length]
                if len(term) == length and term in self._terms:
                    yield (spans[first][0], spans[first + length - 1][1]), term


def _folded(word: str) -> str:
    # A capital may only open the sentence, but "AIDS" is not "aids".
    return word.lower() if word[1:].islower() else word
