"""Query by committee: one model an annotator, and the sentences on which those disagree."""

from __future__ import annotations

import copy
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.documents import Sentence
from annotator_widget.corpus.schema import Schema
from annotator_widget.engines.prediction import predict
from annotator_widget.engines.protocol import Engine
from annotator_widget.learning.informativeness import Informativeness, entropy, work_in

# Each member costs as much as the model that serves. The busiest annotators have the seats.
_SEATS = 5


class Committee:
    def __init__(self) -> None:
        self._serving: Engine | None = None
        self._members: dict[str, Engine] = {}

    def members(
        self,
        serving: Engine,
        new_engine: Callable[[], Engine],
        by_annotator: Mapping[str, Sequence[Sentence]],
        pool: Sequence[str],
        schema: Schema,
    ) -> list[Engine]:
        """Engines like `serving`, each up to date with one annotator. None if there is only one."""
        names = [n for n, done in by_annotator.items() if any(s.annotations for s in done)]
        names = sorted(names, key=lambda name: -len(by_annotator[name]))[:_SEATS]
        earlier = self._members if serving is self._serving else {}
        self._serving, self._members = serving, {}
        for name in names if len(names) > 1 else ():
            member = earlier[name] if name in earlier else new_engine()
            # A user's own engine comes as one instance.
            self._members[name] = copy.deepcopy(member) if member is serving else member
            self._members[name].learn(by_annotator[name], pool, schema)
        return list(self._members.values())


def with_disagreement(
    scores: Informativeness, members: Sequence[Engine], texts: Sequence[str]
) -> Informativeness:
    """`scores`, with the entropy of the members' votes in place of the model's uncertainty."""
    if not members or not texts:
        return scores
    opinions = list(zip(*(predict(member, texts) for member in members), strict=True))
    table = np.array(
        [[_vote_entropy(map(claims, own)) for claims in (_entities, _links)] for own in opinions]
    ) / np.array([[work_in(t, len(own[0]))] for t, own in zip(texts, opinions, strict=True)])
    return replace(scores, entity_uncertainty=table[:, 0], relation_uncertainty=table[:, 1])


def _vote_entropy(opinions: Iterable[set[Hashable]]) -> float:
    opinions = list(opinions)
    votes = Counter(claim for claims in opinions for claim in claims)
    shares = (count / len(opinions) for count in votes.values())
    return sum(entropy({"for": share, None: 1 - share}) for share in shares)


def _entities(found: Annotations) -> set[Hashable]:
    return {(entity.label, entity.spans) for entity in found.entities}


def _links(found: Annotations) -> set[Hashable]:
    spans = {entity.id: entity.spans for entity in found.entities}
    return {(link.label, spans[link.source], spans[link.target]) for link in found.relations}
