"""Walking a sentence's dependency tree."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from annotator_widget.engines.crf.tokens import Tokens

LONGEST_CLIMB = 12


class TreePath(NamedTuple):
    """The way from one token up to the root of the smallest subtree with another, and down."""

    top: int
    up: int
    down: int
    steps: str
    inner: list[int]


class Tree:
    """Without a parse, every token stands alone and no path joins two."""

    def __init__(self, tokens: Tokens) -> None:
        index_at: dict[int | None, int] = {token.start: i for i, token in enumerate(tokens)}
        self._deps = [token.word.dep for token in tokens]
        self._parents = [index_at.get(token.head) for token in tokens]
        self._children: list[list[int]] = [[] for _ in tokens]
        for child, parent in enumerate(self._parents):
            if parent is not None:
                self._children[parent].append(child)

    def highest(self, indices: Sequence[int]) -> int:
        return min(indices, key=lambda index: len(self._climb(index)))

    def path(self, first: int, second: int) -> TreePath | None:
        rising, falling = self._climb(first), self._climb(second)
        for up, top in enumerate(rising):
            if top in falling:
                down = falling.index(top)
                legs = (rising[:up], falling[:down])
                steps = " / ".join([" ".join([self._deps[i] for i in leg]) for leg in legs])
                inner = [i for i in (*legs[0], top, *legs[1]) if i not in (first, second)]
                return TreePath(top, up, down, steps, inner)
        return None

    def below(self, top: int, most: int) -> list[int]:
        """The tokens of a subtree, from the top down."""
        found = [top]
        for index in found:
            if len(found) >= most:
                break
            found += self._children[index]
        return found[:most]

    def _climb(self, index: int) -> list[int]:
        line = [index]
        while (parent := self._parents[line[-1]]) is not None and len(line) < LONGEST_CLIMB:
            line.append(parent)
        return line
