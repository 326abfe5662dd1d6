"""Term lists, patterns and model outputs as users have them."""

from __future__ import annotations

import csv
import io
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from annotator_widget.corpus.annotations import Annotations, Entity
from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.corpus.words import word_spans
from annotator_widget.formats.text import BOM, read_text

LONGEST_TERM = 60
_LONGEST_ACRONYM = 5
_LONGEST_KEY = 500
_LABEL_KEYS = ("label", "entity_group", "entity", "type")


def folded_words(text: str) -> list[str]:
    """Case does not count, since lists are often in capitals; but "AIDS" is not "aids"."""
    words = (text[start:end] for start, end in word_spans(text))
    return [w if w.isupper() and 1 < len(w) <= _LONGEST_ACRONYM else w.casefold() for w in words]


def term_key(text: str) -> str:
    """Cut short, since a database limits the size of a key."""
    return " ".join(folded_words(text))[:_LONGEST_KEY]


def read_terms(terms: Any, label: str | None, language: str) -> dict[str, str]:
    """The label for each term's key. Of two labels for a term, the first stands."""
    found: dict[str, str] = {}
    for place, term, own in _term_rows(terms, label, language):
        if not isinstance(term, str) or not isinstance(own, str) or not own.strip():
            need = "a label: pass label=" if isinstance(term, str) else "to be a text"
            raise AnnotatorError(f"{place}: the term {term!r:.60} needs {need}.")
        if len(words := folded_words(term)) > LONGEST_TERM or len(term) > _LONGEST_KEY:
            limits = f"{LONGEST_TERM} words and signs, or {_LONGEST_KEY} characters"
            raise AnnotatorError(f"{place}: the term {term!r:.60} has over {limits}.")
        if words:
            found.setdefault(" ".join(words), own.strip())
    if not found:
        raise AnnotatorError("The term list is empty.")
    return found


def _term_rows(terms: Any, label: str | None, language: str) -> Iterator[tuple[str, Any, Any]]:
    if isinstance(terms, str | os.PathLike):
        yield from _file_rows(Path(terms).expanduser(), label, language)
    elif isinstance(terms, Mapping):
        for key, value in terms.items():
            if isinstance(value, Iterable) and not isinstance(value, str):
                yield from ((f"Under {key!r}", term, label or key) for term in value)
            else:
                yield "The term list", key, label or value
    elif hasattr(terms, "columns"):
        term, own = _columns([*map(str, terms.columns)], label, "The table")
        rows = terms[terms.iloc[:, term].notna()].itertuples()
        yield from ((f"Row {row[0]}", row[term + 1], label or row[own + 1]) for row in rows)
    elif isinstance(terms, Iterable):
        yield from ((f"Item {number}", term, label) for number, term in enumerate(terms))
    else:
        raise AnnotatorError("Give terms as a mapping, a list, a table or the path of a file.")


def _file_rows(path: Path, label: str | None, language: str) -> Iterator[tuple[str, Any, Any]]:
    content = read_text(path, language=language).text.removeprefix(BOM)
    if path.suffix.lower() not in (".csv", ".tsv"):
        for number, line in enumerate(content.splitlines(), start=1):
            term, _, own = line.partition("\t")
            if term.strip():
                yield f"{path}, line {number}", term, label or own
        return
    delimiter = max(",;\t", key=content.partition("\n")[0].count)
    rows = csv.reader(io.StringIO(content, newline=""), delimiter=delimiter)
    term_column, label_column = _columns(next(rows, []), label, str(path))
    for row in rows:
        cells = dict(enumerate(row))
        if text := cells.get(term_column, "").strip():
            yield f"{path}, line {rows.line_num}", text, label or cells.get(label_column)


def _columns(header: list[str], label: str | None, place: str) -> tuple[int, int]:
    names = [name.strip().lower() for name in header]
    terms = [name for name in ("term", "text") if name in names]
    if not terms or not (label or "label" in names):
        raise AnnotatorError(f"{place} needs a column named term, and one named label or label=.")
    return names.index(terms[0]), 0 if label else names.index("label")


def read_patterns(patterns: Any, language: str) -> list[dict[str, Any]]:
    """The patterns of spaCy's entity ruler: a list of them, or a file with one on each line."""
    if isinstance(patterns, str | os.PathLike):
        path = Path(patterns).expanduser()
        lines = enumerate(
            read_text(path, language=language).text.removeprefix(BOM).split("\n"), start=1
        )
        placed = [_parsed(f"{path}, line {n}", line) for n, line in lines if line.strip()]
    else:
        listed = [patterns] if isinstance(patterns, Mapping) else patterns
        placed = [(f"Pattern {number}", pattern) for number, pattern in enumerate(listed)]
    for place, pattern in placed:
        if not isinstance(pattern, Mapping) or not (
            pattern.get("label") and pattern.get("pattern")
        ):
            raise AnnotatorError(f'{place}: expected {{"label": …, "pattern": …}}.')
    if not placed:
        raise AnnotatorError("There are no patterns.")
    return [{"label": pattern["label"], "pattern": pattern["pattern"]} for _, pattern in placed]


def _parsed(place: str, line: str) -> tuple[str, Any]:
    try:
        return place, json.loads(line)
    except ValueError as error:
        raise AnnotatorError(f"{place} is not JSON: {error}.") from error


def as_annotations(output: Any, text: str) -> Annotations:
    """What a model gave for a text: Annotations, a spaCy Doc, or tuples or dicts of spans."""
    if isinstance(output, Annotations):
        entities, relations = output.entities, output.relations
    else:
        if hasattr(output, "ents"):
            output = [(span.start_char, span.end_char, span.label_) for span in output.ents]
        try:
            entities, relations = tuple(_entity(i, one, text) for i, one in enumerate(output)), ()
        except (KeyError, TypeError, ValueError, StopIteration) as error:
            raise AnnotatorError(
                f"The model gave {output!r:.80}. It must give aw.Annotations, a spaCy Doc, or a "
                "list of (start, end, label) or of dicts with those keys."
            ) from error
    for entity in entities:
        if not all(0 <= start < end <= len(text) for start, end in entity.spans):
            raise AnnotatorError(f"The span {entity.spans} covers no text of {text!r:.60}.")
    return Annotations.linked(entities, relations)


def _entity(number: int, one: Any, text: str) -> Entity:
    if isinstance(one, Mapping):
        label = next(one[key] for key in _LABEL_KEYS if key in one)
        one = (one["start"], one["end"], label, one.get("confidence", one.get("score")))
    start, end, label, *rest = one
    confidence = rest[0] if rest else None
    covered = text[int(start) : int(end)]
    # Tokenizers often count the space before a word as part of it.
    start = int(start) + len(covered) - len(covered.lstrip())
    end = int(end) - len(covered) + len(covered.rstrip())
    sure = None if confidence is None else min(max(float(confidence), 0.0), 1.0)
    return Entity(f"e{number}", str(label), ((start, end),), confidence=sure)
