"""Counts of how something was labelled, and the chance that it will be labelled so again."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, TypeVar

from annotator_widget.engines.protocol import Distribution

K = TypeVar("K")
# How often each label was given, the latest last. None counts the times that there was none.
Tally = Counter[str | None]
# Until a project shows otherwise, one labelled occurrence is enough to suggest the next.
_FIRST_TRUST = 0.87
# How many recurring things it takes to weigh as much as that first guess.
_PATIENCE = 10


@dataclass(frozen=True)
class Tallies(Generic[K]):
    """A tally for everything that has been labelled at least once."""

    of: Mapping[K, Tally] = field(default_factory=dict)
    # What `only` left out still counts towards trust: see `_record`.
    set_aside: tuple[float, int] = (0, 0)

    def editable(self) -> dict[K, Tally]:
        return {key: tally.copy() for key, tally in self.of.items()}

    def only(self, wanted: Callable[[K], bool]) -> Tallies[K]:
        kept = {key: tally for key, tally in self.of.items() if wanted(key)}
        rest = {key: tally for key, tally in self.of.items() if key not in kept}
        return Tallies(kept, Tallies(rest, self.set_aside)._record)

    @cached_property
    def trust(self) -> float:
        """How often, in this project, what is labelled once is labelled where else it occurs."""
        shares, recurring = self._record
        return (_FIRST_TRUST * _PATIENCE + shares) / (_PATIENCE + recurring)

    def verdict(self, key: K) -> tuple[str, Distribution]:
        """The commonest label, or the latest of those that tie, and the chance of each."""
        tally = self.of[key]
        labelled = tally.total() - tally[None]
        # The first label is why there is a tally at all, so trust counts in its place.
        chance = (labelled - 1 + self.trust) / tally.total()
        shares = {label: chance * count / labelled for label, count in tally.items()}
        label = max(filter(None, reversed(tally)), key=tally.__getitem__)
        return label, {**shares, None: 1 - chance}

    @property
    def _record(self) -> tuple[float, int]:
        """Over all that recurred: the sum of the shares that were labelled again, and the count."""
        shares = [1 - t[None] / (t.total() - 1) for t in self.of.values() if t.total() > 1]
        return self.set_aside[0] + sum(shares), self.set_aside[1] + len(shares)


def count(tallies: dict[K, Tally], key: K, label: str) -> None:
    tally = tallies.setdefault(key, Counter())
    tally[label] = tally.pop(label, 0) + 1
