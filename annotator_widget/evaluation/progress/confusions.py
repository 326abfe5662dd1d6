"""Where a model's labels differ from the annotator's."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.documents import Sentence
from annotator_widget.corpus.matching import Match, match_entities, match_relations
from annotator_widget.corpus.schema import Schema

_NOTHING = "(nothing)"


def confusion_frame(
    done: Mapping[int, Sentence], found: Mapping[int, Annotations], schema: Schema
) -> pd.DataFrame:
    """A row for each kind of error, commonest first, with the sentences that have it."""
    places: defaultdict[tuple[str, str, str], list[int]] = defaultdict(list)
    for id_, predicted in found.items():
        for error in _errors(done[id_].annotations, predicted, schema):
            places[error].append(id_)
    rows = [(*error, len(ids), list(dict.fromkeys(ids))) for error, ids in sorted(places.items())]
    frame = pd.DataFrame(rows, columns=["kind", "annotated", "predicted", "count", "sentences"])
    return frame.sort_values("count", ascending=False, kind="stable", ignore_index=True)


def _errors(
    gold: Annotations, predicted: Annotations, schema: Schema
) -> Iterator[tuple[str, str, str]]:
    """Relations count only between entities that were found: any other error is the entity's."""
    entities = match_entities(gold.entities, predicted.entities, overlaps=True)
    paired = [(m.gold, m.predicted) for m in entities if m.gold and m.predicted]
    ours = Annotations.linked((pair[0] for pair in paired), gold.relations)
    theirs = Annotations.linked((pair[1] for pair in paired), predicted.relations)
    links = match_relations(ours.relations, theirs.relations, entities, schema)
    yield from (("entities", *_labels(m, "other bounds")) for m in entities if _is_error(m))
    yield from (("relations", *_labels(m, "reversed")) for m in links if _is_error(m))


def _is_error(match: Match[Any]) -> bool:
    return match.outcome != "correct"


def _labels(match: Match[Any], if_same: str) -> tuple[str, str]:
    gold, predicted = (one.label if one else _NOTHING for one in match[1:])
    return gold, f"{predicted}, {if_same}" if gold == predicted else predicted
