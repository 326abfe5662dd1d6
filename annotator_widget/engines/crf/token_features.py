"""What the CRF sees at each token."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from spacy.lang.lex_attrs import word_shape

from annotator_widget.engines.crf.tokens import Tokens, Word
from annotator_widget.engines.crf.word_classes import WordClasses

Features = tuple[bytes, ...]


class _Views(NamedTuple):
    """A word's features for its own place, and as seen from the places around it."""

    own: Features
    two_before: Features
    before: Features
    after: Features
    two_after: Features
    lower: bytes


_EDGE = _Views((), (b"-2",), (b"-1",), (b"+1",), (b"+2",), b"")


def token_features(tokens: Tokens, classes: WordClasses) -> list[Features]:
    words = (token.word for token in tokens)
    views = [_EDGE, _EDGE, *(_views(w, classes.of(w.text)) for w in words), _EDGE, _EDGE]
    return [
        (
            *here.own,
            *far_left.two_before,
            *left.before,
            *right.after,
            *far_right.two_after,
            b"<%b %b" % (left.lower, here.lower),
            b">%b %b" % (here.lower, right.lower),
        )
        for far_left, left, here, right, far_right in zip(
            views, views[1:], views[2:], views[3:], views[4:], strict=False
        )
    ]


def _brief_shape(text: str) -> str:
    return re.sub(r"(.)\1+", r"\1", word_shape(text))


@lru_cache(maxsize=40_000)
def _views(word: Word, classes: tuple[int, ...]) -> _Views:
    lower = word.text.lower()
    coarse_to_fine = [(f"class{level}", str(number)) for level, number in enumerate(classes)]
    far = {
        "word": lower,
        "prefix3": lower[:3],
        "suffix3": lower[-3:],
        "brief": _brief_shape(word.text),
    }
    near = {
        **far,
        **dict(coarse_to_fine[1:]),
        "glued": "" if word.after_space else "1",
        "pos": word.pos,
    }
    own = {
        **near,
        **dict(coarse_to_fine),
        **dict.fromkeys(("bias", *word.flags), "1"),
        **{f"prefix{size}": lower[:size] for size in (4, 5)},
        **{f"suffix{size}": lower[-size:] for size in (2, 4)},
        "shape": word_shape(word.text),
        "whole": word.whole.lower(),
        "whole_brief": _brief_shape(word.whole),
        "lemma": word.lemma,
        "tag": word.tag,
        "dep": word.dep,
        "ner": word.ner,
    }
    places = (("", own), ("-2", far), ("-1", near), ("+1", near), ("+2", far))
    return _Views._make((*(_named(place, values) for place, values in places), lower.encode()))


def _named(place: str, values: dict[str, str]) -> Features:
    return tuple(f"{place}{name}={value}".encode() for name, value in values.items() if value)
