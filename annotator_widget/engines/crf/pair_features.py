"""What the relation model sees of a pair of entities."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from annotator_widget.corpus.annotations import Spans
from annotator_widget.engines.crf.syntax import Tree
from annotator_widget.engines.crf.tokens import Tokens, covering

MOST_WORDS = 12
_DISTANCES = (-1, 0, 1, 2, 3, 5, 8, 12, 20)


class _End(NamedTuple):
    label: str
    first: int
    last: int
    head: int
    text: str
    before: str
    as_first: list[str]
    as_second: list[str]


class PairDescriber:
    """Describes pairs among one sentence's entities, which are given in reading order."""

    def __init__(self, tokens: Tokens, entities: Sequence[tuple[Spans, str]]) -> None:
        self._tokens = tokens
        self._words = [token.word.text.lower() for token in tokens]
        self._tree = Tree(tokens)
        self._ends = [self._end(*entity) for entity in entities]
        # The sentence with each entity's words replaced by its label.
        self._outline = list(self._words)
        for end in filter(None, self._ends):
            self._outline[end.first : end.last + 1] = [f"<{end.label}>"] + [""] * (
                end.last - end.first
            )

    def features(self, first: int, second: int) -> list[str]:
        a, b = self._ends[first], self._ends[second]
        if a is None or b is None:
            return []
        labels = f"{a.label}\n{b.label}"
        distance = bisect_left(_DISTANCES, b.first - a.last - 1)
        skipped = min(second - first - 1, 4)
        between = [word for word in self._outline[a.last + 1 : b.first][:60] if word]
        opening = between[0] if between else ""
        features = [
            *a.as_first,
            *b.as_second,
            f"labels {labels}",
            f"distance {distance}",
            f"distance {distance} {labels}",
            f"skipped {skipped}",
            f"skipped {skipped} {labels}",
            f"skipped {skipped} {b.before}",
            f"texts {a.text}\n{b.text}",
            f"a {a.text}\n{b.label}",
            f"b {a.label}\n{b.text}",
            f"a before {a.text}\n{b.before}",
            f"before {labels} {b.before}",
            f"befores {a.before} {b.before}",
            f"opening {labels} {opening}",
            *[f"between {word}" for word in dict.fromkeys(between[:MOST_WORDS])],
        ]
        if len(between) <= 4:
            features += [f"gap {' '.join(between)}", f"gap {labels} {' '.join(between)}"]
        if a.text == b.text:
            features.append("same text")
        if path := self._tree.path(a.head, b.head):
            features += [
                f"path {path.steps}",
                f"path {path.steps} {labels}",
                f"path {path.steps} {b.before}",
                f"shape {path.up} {path.down}",
                f"shape {path.up} {path.down} {labels}",
                *[f"via {self._outline[i]}" for i in path.inner],
                *[f"subtree {self._words[i]}" for i in self._tree.below(path.top, MOST_WORDS)],
            ]
        return features

    def _end(self, spans: Spans, label: str) -> _End | None:
        indices = covering(self._tokens, spans)
        if not indices:
            return None
        first, last = indices[0], indices[-1]
        head = self._tree.highest(indices)
        word = self._tokens[head].word
        text = " ".join(self._words[i] for i in indices)
        before = self._word(first - 1)
        values = {
            "label": label,
            "text": text,
            "prefix": self._words[head][:5],
            "suffix2": self._words[head][-2:],
            "suffix3": self._words[last][-3:],
            "before": before,
            "before2": f"{self._word(first - 2)} {before}",
            "after": self._word(last + 1),
            "lemma": word.lemma,
            "pos": word.pos,
            "tag": word.tag,
            "dep": word.dep,
            "ner": word.ner,
            "flags": " ".join(word.flags),
        }
        own = [f"{name} {value}" for name, value in values.items() if value]
        as_first, as_second = ([side + name for name in own] for side in "12")
        return _End(label, first, last, head, text, before, as_first, as_second)

    def _word(self, index: int) -> str:
        return self._words[index] if 0 <= index < len(self._words) else "<edge>"
