"""Words for snapping and for matching repeated text. Models have their own tokens."""

from __future__ import annotations

import re
import unicodedata

from annotator_widget.corpus.annotations import Span

# Scripts that are written without spaces: each character is a word.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"
_PIECE = re.compile(rf"\d+(?:[.,]\d+)+|(?P<letters>[^\W_{_UNSPACED}]+)|\S")
_JOINER = "\u200d"


def word_spans(text: str) -> list[Span]:
    """Runs of letters and digits, and single other characters, with their combining marks."""
    if text.isascii():
        return [piece.span() for piece in _PIECE.finditer(text)]
    words: list[Span] = []
    in_letters = False
    for piece in _PIECE.finditer(text):
        start, end = piece.span()
        touches = bool(words) and words[-1][1] == start
        letters = piece["letters"] is not None
        is_mark = text[start] == _JOINER or unicodedata.category(text[start]).startswith("M")
        if touches and (is_mark or text[start - 1] == _JOINER or (letters and in_letters)):
            words[-1] = (words[-1][0], end)
        else:
            words.append((start, end))
            in_letters = letters
    return words
