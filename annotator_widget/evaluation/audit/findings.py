"""Ranking the fixes: how much more like a slip each looks than like a model's usual error."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

from annotator_widget.evaluation.audit.candidates import Case
from annotator_widget.evaluation.audit.fixes import Fix, Kind, overlap
from annotator_widget.evaluation.audit.grounds import Grounds

# A constant, and the weights of the model, of precedent and of pattern. They come from a logistic
# regression on slips that were planted in the training data of eHealth-KD and JNLPBA, but none
# is let fall under 0.1. No extra entity was planted: that row is a cautious guess.
_WEIGHTS: dict[Kind, tuple[float, float, float, float]] = {
    "missed entity": (-2.7, 1.0, 0.5, 0.2),
    "entity label": (-3.8, 0.7, 0.2, 0.5),
    "boundary": (-3.6, 0.9, 0.1, 0.3),
    "extra entity": (-4.0, 1.0, 0.5, 0.2),
    "missed relation": (-4.7, 1.8, 0.1, 0.1),
    "relation label": (-5.4, 0.6, 1.6, 0.4),
    "direction": (-2.9, 1.8, 1.9, 0.8),
}
_FORBIDDEN = "The schema does not allow the present relation between these labels."
_LEAST_SCORE = 0.3
# Whatever its score, it is listed if three other sentences contradict it and none agrees.
_CLEAR_PRECEDENT = 1.9
# The weights are from noisy corpora. In a tidy project, such a finding belongs near the top.
_FLAT_CONTRADICTION = 0.6


@dataclass(frozen=True)
class Finding:
    sentence_id: int
    fix: Fix
    # From 0 to 1, for ranking; not a probability.
    score: float
    reason: str
    # Sentences that are annotated as the fix proposes.
    examples: tuple[int, ...]


def findings_in(case: Case) -> Iterator[Finding]:
    """For each annotation or unlabelled stretch, only the likeliest fix."""
    weighed = filter(None, (_weighed(case, fix) for fix in case.fixes()))
    kept: list[Fix] = []
    for finding in sorted(weighed, key=lambda finding: -finding.score):
        if not any(_clash(finding.fix, other) for other in kept):
            kept.append(finding.fix)
            yield finding


def _weighed(case: Case, fix: Fix) -> Finding | None:
    grounds, (log_odds, *weights) = Grounds(case, fix), _WEIGHTS[fix.kind]
    _, precedent, _ = sides = tuple(grounds)
    log_odds += sum(weight * side.weight for weight, side in zip(weights, sides, strict=True))
    reasons = [side.told for side in sides]
    if grounds.breaks_schema:
        log_odds = max(log_odds, 0) + 2
        reasons.insert(0, _FORBIDDEN)
    elif fix.kind == "entity label" and precedent.weight < -_CLEAR_PRECEDENT:
        # The term has this label nearly everywhere, so it is the model that has slipped.
        return None
    elif precedent.is_unanimous and fix.kind not in ("boundary", "extra entity"):
        log_odds = max(log_odds, _FLAT_CONTRADICTION + log_odds / 20)
    score = (1 + math.tanh(log_odds / 2)) / 2
    if (score < _LEAST_SCORE and precedent.weight < _CLEAR_PRECEDENT) or not any(reasons):
        return None
    examples = tuple(case.usage.examples(grounds.key, fix.label, case.id)[:2])
    return Finding(case.id, fix, score, " ".join(filter(None, reasons)), examples)


def _clash(first: Fix, second: Fix) -> bool:
    if first.subject and first.subject == second.subject:
        return True
    is_same_pair = bool(first.ends) and {*first.ends} == {*second.ends}
    return is_same_pair or overlap(first.spans, second.spans)
