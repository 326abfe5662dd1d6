"""The relation model: one regression for whether a pair is linked, and one for how."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from annotator_widget.corpus.annotations import Relation
from annotator_widget.corpus.documents import Sentence
from annotator_widget.corpus.schema import Schema
from annotator_widget.engines.crf.calibration import relation_confidence
from annotator_widget.engines.crf.entropy import bits
from annotator_widget.engines.crf.logistic import Logistic
from annotator_widget.engines.crf.pairs import Pairs
from annotator_widget.engines.protocol import Distribution, RelationGuesses

# F1 is highest when what is kept is at least about half as likely as F1 itself.
LEAST_CHANCE = 0.3
# The inverse of each regression's penalty on its weights.
LINKED_FREEDOM = 0.3
KIND_FREEDOM = 0.5
# A label, and whether it points against the reading order.
Kind = tuple[str, bool]


@dataclass(frozen=True)
class RelationModel:
    schema: Schema
    kinds: Sequence[Kind]
    linked: Logistic
    kind: Logistic
    # How many relations it learned from.
    examples: int

    @classmethod
    def fit(cls, done: Sequence[Sentence], pairs: Pairs, schema: Schema) -> RelationModel | None:
        """None when no pair is related."""
        row_of = {(index, a.id, b.id): row for row, (index, a, b) in enumerate(pairs.ends)}
        found: set[tuple[int, Kind]] = set()
        for index, sentence in enumerate(done):
            for link in sentence.annotations.relations:
                backwards = (index, link.target, link.source) in row_of
                ends = (link.target, link.source) if backwards else (link.source, link.target)
                if (row := row_of.get((index, *ends))) is not None:
                    directed = not schema.relation(link.label).symmetric
                    found.add((row, (link.label, backwards and directed)))
        if not found:
            return None
        examples = sorted(found)
        kinds = sorted({kind for _, kind in examples})
        rows = [row for row, _ in examples]
        is_linked = np.zeros(len(pairs.ends), np.intp)
        is_linked[rows] = 1
        which = np.array([kinds.index(kind) for _, kind in examples])
        linked = Logistic.fit(pairs.features, is_linked, LINKED_FREEDOM)
        kind = Logistic.fit(pairs.features[rows], which, KIND_FREEDOM)
        return cls(schema, kinds, linked, kind, len(examples))

    def guess(self, pairs: Pairs, sentences: int) -> list[RelationGuesses]:
        if not pairs.ends:
            return [RelationGuesses()] * sentences
        chances = self._chances(pairs)
        labels = sorted({label for label, _ in self.kinds})
        by_label = chances @ np.array([[own == name for name in labels] for own, _ in self.kinds])
        shares = np.column_stack([(1 - by_label.sum(axis=1)).clip(0), by_label])
        kept = chances.max(axis=1) >= LEAST_CHANCE

        relations: list[list[Relation]] = [[] for _ in range(sentences)]
        distributions: list[list[Distribution]] = [[] for _ in range(sentences)]
        for row in np.flatnonzero(kept):
            index, first, second = pairs.ends[row]
            best = int(chances[row].argmax())
            label, backwards = self.kinds[best]
            ends = (second.id, first.id) if backwards else (first.id, second.id)
            confidence = relation_confidence(float(chances[row, best]), self.examples)
            name = f"R{len(relations[index]) + 1}"
            relations[index].append(Relation(name, label, *ends, "suggested", "", confidence))
            distributions[index].append(
                dict(zip((None, *labels), shares[row].tolist(), strict=True))
            )
        doubts = np.bincount([end[0] for end in pairs.ends], bits(shares) * ~kept, sentences)
        return [
            RelationGuesses(tuple(found), tuple(spread), float(doubt))
            for found, spread, doubt in zip(relations, distributions, doubts, strict=True)
        ]

    def _chances(self, pairs: Pairs) -> NDArray[np.float64]:
        """The probability of each kind for each pair: zero where the schema forbids it."""

        @cache
        def allowed(first: str, second: str) -> list[bool]:
            return [
                self.schema.relation(label).allows(*((second, first) if back else (first, second)))
                for label, back in self.kinds
            ]

        mask = np.array([allowed(a.label, b.label) for _, a, b in pairs.ends])
        linked = softmax(self.linked.scores(pairs.features), axis=1)[:, 1:]
        chances: NDArray[np.float64] = softmax(self.kind.scores(pairs.features), axis=1)
        chances *= linked * mask
        return chances
