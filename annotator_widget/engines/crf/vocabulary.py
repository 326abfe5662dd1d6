"""Words as the gensim models read them."""

from __future__ import annotations

from collections.abc import Sequence

from annotator_widget.corpus.words import word_spans


def plain_words(text: str) -> list[str]:
    return [text[start:end].lower() for start, end in word_spans(text)]


def passes(texts: Sequence[Sequence[str]], words_to_see: int, fewest: int, most: int) -> int:
    """How often to go over the texts: a small pool needs more passes to learn as much."""
    return max(fewest, min(most, words_to_see // sum(map(len, texts))))
