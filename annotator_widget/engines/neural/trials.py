"""Testing a model on done sentences that it has not learned from yet."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from annotator_widget.corpus.matching import Match, match_entities, match_relations
from annotator_widget.engines.neural.calibration import Calibration, Trial
from annotator_widget.engines.neural.entities import find_entities
from annotator_widget.engines.neural.features import Features
from annotator_widget.engines.neural.findings import Findings
from annotator_widget.engines.neural.lessons import Lesson
from annotator_widget.engines.neural.relations import find_relations
from annotator_widget.engines.neural.trained import Trained


def calibrated(
    trained: Trained, features: Features, unseen: Sequence[Lesson]
) -> dict[str, Calibration]:
    """The model's calibrations, after its guesses for `unseen` have been marked."""
    sentences = [lesson.sentence for lesson in unseen]
    entities = find_entities(trained, features, [sentence.text for sentence in sentences])
    relations = find_relations(trained, features, sentences)
    trials: dict[str, list[Trial]] = {"entities": [], "relations": []}
    for sentence, spans, links in zip(sentences, entities, relations, strict=True):
        gold = sentence.annotations
        trials["entities"] += _marked(
            spans, match_entities(gold.entities, spans.guesses, overlaps=True)
        )
        same = [Match("correct", entity, entity) for entity in gold.entities]
        matches = match_relations(gold.relations, links.guesses, same, trained.schema)
        trials["relations"] += _marked(links, matches)
    return {kind: trained.calibrations[kind].after(own) for kind, own in trials.items()}


def _marked(found: Findings[Any], matches: Iterable[Match[Any]]) -> Iterator[Trial]:
    outcomes = {match.predicted.id: match.outcome for match in matches if match.predicted}
    for guess, (right, there) in zip(found.guesses, found.raw, strict=True):
        yield right, there, outcomes[guess.id] == "correct", outcomes[guess.id] != "spurious"
