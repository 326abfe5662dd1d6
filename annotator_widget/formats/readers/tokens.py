"""A record from sentences of tagged tokens, as CoNLL and Hugging Face have them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import accumulate

from annotator_widget.corpus.annotations import Span
from annotator_widget.formats.readers.building import Mark, Record
from annotator_widget.formats.tagging import tagged_runs

# Its tokens, and a tag for each or none at all.
Tagged = tuple[Sequence[str], Sequence[str]]


def tagged_record(place: str, sentences: Iterable[Tagged]) -> Record:
    """The text has a space between tokens, and a line for each sentence."""
    lines: list[str] = []
    ranges: list[Span] = []
    tokens: list[Span] = []
    marks: list[Mark] = []
    at, is_tagged = 0, False
    for words, tags in sentences:
        starts = list(accumulate((len(word) + 1 for word in words), initial=at))
        spans = [(start, start + len(word)) for start, word in zip(starts, words, strict=False)]
        marks += [
            Mark(None, label, (spans[first][0], spans[last][1]))
            for first, last, label in tagged_runs(tags)
        ]
        visible = [span for span, word in zip(spans, words, strict=True) if word.strip()]
        if visible:
            ranges.append((visible[0][0], visible[-1][1]))
        tokens += visible
        lines.append(" ".join(words))
        at, is_tagged = at + len(lines[-1]) + 1, is_tagged or bool(tags)
    record = Record(
        place, "\n".join(lines), marks=marks, ranges=tuple(ranges), tokens=tuple(tokens)
    )
    # An O says that someone read the token.
    record.status = "done" if is_tagged else "open"
    return record
