"""Scoring one set of annotated files against another."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, zip_longest
from pathlib import Path

from annotator_widget.corpus.annotations import Annotations, Span
from annotator_widget.corpus.documents import Document, Sentence
from annotator_widget.corpus.errors import AnnotatorError, require_choice
from annotator_widget.corpus.scoring import METRICS, Scores, score
from annotator_widget.evaluation.reading import Annotated, read_annotated
from annotator_widget.formats.brat.lines import parse_lines
from annotator_widget.formats.loaded import Corpus, Loaded

_QUOTED = 30


def evaluate(gold: Annotated, predicted: Annotated, *, metric: str = "exact") -> Scores:
    """Precision, recall and F1 of `predicted`, for entities, relations and both.

    Each side is a brat folder, one `.txt` with its `.ann` beside it, or what `read` gives.
    Documents are paired by name. `metric` is "exact", or "ehealthkd" for that challenge's rules.
    """
    require_choice("metric", metric, METRICS)
    # The challenge's sentences are lines, and an exact match needs no sentences.
    truth = read_annotated(gold, "gold", split="lines")
    guesses = read_annotated(predicted, "predicted", split="lines")
    if _is_one_file(gold) and _is_one_file(predicted):
        pairs = list(zip(truth.loaded, guesses.loaded, strict=True))
    else:
        pairs = _paired_by_name(truth, guesses)
    if not any(document.annotations for document in truth.documents):
        raise AnnotatorError("The gold texts have no annotations. Is each .ann beside its .txt?")
    units: list[Sentence] = []
    predictions: list[Annotations] = []
    for left, right in pairs:
        _require_same_text(left, right)
        document = left.document
        if metric == "exact":
            units.append(Sentence(document.text, document.annotations))
            predictions.append(right.document.annotations)
        else:
            units += replace(document, annotations=_with_seams(document)).sentences()
            predictions += _by_sentence(_with_seams(right.document), document.ranges)
    return score(units, predictions, truth.schema.merged(guesses.schema), metric)


def _with_seams(document: Document) -> Annotations:
    """To the challenge, a word that is written as several fragments is not that word."""
    annotations = document.annotations
    in_pieces = {
        line.id: tuple(sorted(line.spans))
        for line in parse_lines(document.standoff)
        if any(end == start for (_, end), (start, _) in pairwise(sorted(line.spans)))
    }
    entities = (replace(e, spans=in_pieces.get(e.id, e.spans)) for e in annotations.entities)
    return Annotations(tuple(entities), annotations.relations)


def _by_sentence(found: Annotations, ranges: Sequence[Span]) -> list[Annotations]:
    """An entity that runs past the end of a sentence counts in the one where it starts."""
    points = [replace(e, spans=((e.start, e.start),)) for e in found.entities]
    whole = {entity.id: entity for entity in found.entities}
    parts = Annotations(tuple(points), found.relations).by_range(ranges)
    return [
        Annotations(tuple(whole[e.id].shifted(-start) for e in part.entities), part.relations)
        for (start, _), part in zip(ranges, parts, strict=True)
    ]


def _is_one_file(source: Annotated) -> bool:
    if isinstance(source, Corpus):
        return len(source.loaded) == 1
    return Path(source).expanduser().is_file()


def _paired_by_name(gold: Corpus, predicted: Corpus) -> list[tuple[Loaded, Loaded]]:
    golden, found = _by_name(gold), _by_name(predicted)
    for own, other, lacking in ((golden, found, "prediction"), (found, golden, "gold")):
        if alone := [item for name, item in own.items() if name not in other]:
            more = f", nor for {len(alone) - 1} more" if len(alone) > 1 else ""
            raise AnnotatorError(
                f"There is no {lacking} for {_place(alone[0])}{more}. "
                "Documents are paired by their paths within the two folders."
            )
    return [(item, found[name]) for name, item in golden.items()]


def _by_name(corpus: Corpus) -> dict[str, Loaded]:
    named: dict[str, Loaded] = {}
    for item in corpus.loaded:
        first = named.setdefault(item.document.name, item)
        if first is not item:
            raise AnnotatorError(
                f"{_place(first)} and {_place(item)} have the same name. Score them apart."
            )
    return named


def _require_same_text(gold: Loaded, predicted: Loaded) -> None:
    left, right = gold.document.text.rstrip(), predicted.document.text.rstrip()
    if left == right:
        return
    at = next(at for at, (a, b) in enumerate(zip_longest(left, right)) if a != b)
    line, column = left.count("\n", 0, at) + 1, at - left.rfind("\n", 0, at)
    expected, found = (
        repr(text[at : at + _QUOTED]) if text[at:] else "the end of the text"
        for text in (left, right)
    )
    raise AnnotatorError(
        f"The texts differ at line {line}, column {column}: {_place(gold)} has {expected}, "
        f"but {_place(predicted)} has {found}. Offsets can only be compared on the same text."
    )


def _place(item: Loaded) -> str:
    return item.path or repr(item.document.name)
