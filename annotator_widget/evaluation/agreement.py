"""How far annotators agree, on the sentences that they finished without sight of each other."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations

import pandas as pd

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.matching import match_entities, match_relations, without_repeats
from annotator_widget.corpus.schema import Schema
from annotator_widget.store.bulk import chunks
from annotator_widget.store.readings import independent_readers, read_own
from annotator_widget.workflow.workspace import Workspace

ALL = "(all)"
_COUNTS = ("first_count", "second_count", "exact", "tolerant")
_COLUMNS = ["first", "second", "kind", "label", "sentences", *_COUNTS[:2], "f1", "f1_tolerant"]


def agreement_frame(workspace: Workspace) -> pd.DataFrame:
    """A row for each pair of annotators, kind and label. F1 is the same in both directions."""
    schema = workspace.schema
    with workspace.database.reading() as connection:
        readers = independent_readers(connection)
    shared: Counter[tuple[str, str]] = Counter()
    counts: defaultdict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for ids in chunks(readers, 200):
        with workspace.database.reading() as connection:
            versions = {
                name: read_own(connection, name, [id_ for id_ in ids if name in readers[id_]])
                for name in {name for id_ in ids for name in readers[id_]}
            }
        for id_ in ids:
            own = {n: without_repeats(versions[n][id_].annotations, schema) for n in readers[id_]}
            for first, second in combinations(sorted(own), 2):
                shared[first, second] += 1
                for kind, label, count in _tally(own[first], own[second], schema):
                    counts[first, second, kind, label][count] += 1
                    counts[first, second, kind, ALL][count] += 1
    rows = []
    for key in sorted(counts, key=lambda key: (*key[:3], key[3] != ALL, key[3])):
        ours, theirs, *agreed = (counts[key][name] for name in _COUNTS)
        scores = (2 * count / (ours + theirs) for count in agreed)
        rows.append((*key, shared[key[0], key[1]], ours, theirs, *scores))
    return pd.DataFrame(rows, columns=_COLUMNS)


def _tally(first: Annotations, second: Annotations, schema: Schema) -> Iterator[tuple[str, ...]]:
    """(kind, label, what to count) for each annotation, and for each match."""
    for name, own in zip(_COUNTS, (first, second), strict=False):
        yield from (("entities", entity.label, name) for entity in own.entities)
        yield from (("relations", link.label, name) for link in own.relations)
    labels = {entity.label for entity in first.entities}
    for name, overlaps in (("exact", False), ("tolerant", True)):
        # A label at a time, or a match in place alone would use up an entity that also overlaps.
        matches = [
            match
            for label in labels
            for ours, theirs in [(_with(first, label), _with(second, label))]
            for match in match_entities(ours.entities, theirs.entities, overlaps=overlaps)
            if match.gold and match.predicted
        ]
        yield from (("entities", match.gold.label, name) for match in matches if match.gold)
        for link in match_relations(first.relations, second.relations, matches, schema):
            if link.outcome == "correct" and link.gold:
                yield "relations", link.gold.label, name


def _with(annotations: Annotations, label: str) -> Annotations:
    return Annotations(tuple(entity for entity in annotations.entities if entity.label == label))
