"""The tokens that the models read: words, each with what spaCy knows of the token around it."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from annotator_widget.corpus.annotations import Spans, normalise_spans
from annotator_widget.corpus.words import word_spans
from annotator_widget.engines.crf.cache import BatchCache
from annotator_widget.engines.crf.pipeline import load_pipeline

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

CACHED_TOKENS = 600_000
_FLAGS = ("like_num", "like_url", "like_email", "is_punct", "is_currency", "is_stop")
_NOT_FOR_C = re.compile("[\0\ud800-\udfff]")
_START, _END = attrgetter("start"), attrgetter("end")


class Word(NamedTuple):
    """A token apart from its place. What the pipeline does not provide is empty."""

    text: str
    # The spaCy token, when this word is only a part of it.
    whole: str
    after_space: bool
    flags: tuple[str, ...]
    lemma: str
    pos: str
    tag: str
    dep: str
    ner: str


class Token(NamedTuple):
    start: int
    end: int
    word: Word
    # Where its parent in the dependency tree starts; None for a root, and without a parse.
    head: int | None


Tokens = tuple[Token, ...]


class Reader:
    """Turns texts into tokens, once each."""

    def __init__(self, language: str, pipeline: str | None) -> None:
        self._settings = (language, pipeline)
        self._cache: BatchCache[str, Tokens] = BatchCache(CACHED_TOKENS)

    @cached_property
    def nlp(self) -> Language:
        return load_pipeline(*self._settings)

    def read(self, texts: Sequence[str]) -> list[Tokens]:
        return self._cache.get(texts, self._analyse)

    def _analyse(self, texts: list[str]) -> Iterator[Tokens]:
        texts = [_NOT_FOR_C.sub("\ufffd", text) for text in texts]
        for text, doc in zip(texts, self.nlp.pipe(texts, batch_size=64), strict=True):
            yield tuple(_tokens(text, doc))


def covering(tokens: Tokens, spans: Spans) -> tuple[int, ...]:
    """The indices of the tokens that the spans touch."""
    touched = (
        range(bisect_right(tokens, start, key=_END), bisect_left(tokens, end, key=_START))
        for start, end in spans
    )
    return tuple(dict.fromkeys(index for indices in touched for index in indices))


def spans_of(tokens: Tokens, indices: Sequence[int], text: str) -> Spans:
    return normalise_spans([(tokens[i].start, tokens[i].end) for i in indices], text)


def _tokens(text: str, doc: Doc) -> Iterator[Token]:
    ends = [token.idx + len(token) for token in doc]
    previous = None
    for start, end in word_spans(text):
        around = doc[min(bisect_right(ends, start), len(ends) - 1)]
        word = _shared_word(
            text[start:end],
            around.text[:40] if len(around) > end - start else "",
            start == 0 or text[start - 1].isspace(),
            tuple(flag for flag in _FLAGS if getattr(around, flag)),
            around.lemma_.lower(),
            around.pos_,
            str(around.morph) if around.tag_ in ("", around.pos_) else around.tag_,
            around.dep_,
            around.ent_type_,
        )
        # The later parts of a spaCy token hang from its first part.
        head = around.idx if around.i == previous else around.head.idx
        is_root = around.i != previous and around.head.i == around.i
        yield Token(start, end, word, head if around.dep_ and not is_root else None)
        previous = around.i


_shared_word = lru_cache(maxsize=100_000)(Word)
