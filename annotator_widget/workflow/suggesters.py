"""Giving a project the user's own sources of suggestions."""

from __future__ import annotations

import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Connection

from annotator_widget.corpus.annotations import Annotations, Span
from annotator_widget.corpus.documents import Document
from annotator_widget.corpus.errors import AnnotatorError, require_choice
from annotator_widget.corpus.schema import Schema
from annotator_widget.formats.manifest import checksum
from annotator_widget.formats.sources import read
from annotator_widget.store import suggesters
from annotator_widget.store.documents import fingerprint
from annotator_widget.store.late import extend_schema
from annotator_widget.store.pool import read_candidates
from annotator_widget.store.properties import read_property, read_schema, write_property
from annotator_widget.workflow.own_suggestions import build_ruler, own_suggestions
from annotator_widget.workflow.reports import Report, counted
from annotator_widget.workflow.suggester_inputs import as_annotations, read_patterns, read_terms
from annotator_widget.workflow.workspace import Workspace


class Suggesters:
    """Sources that suggest from the first sentence on. A name used again replaces its source."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def add_terms(self, terms: Any, label: str | None = None, *, name: str = "terms") -> Report:
        """{term: label}, {label: [terms]}, a list with `label`, a table, or a file of them."""
        labels = read_terms(terms, label, self._workspace.language)
        longest = max(key.count(" ") for key in labels) + 1
        size, schema = counted(len(labels), "term"), Schema(dict.fromkeys(labels.values()))
        with self._adding(f"terms:{name}", size, schema, longest=longest) as connection:
            suggesters.insert_terms(connection, f"terms:{name}", labels)
        return Report(f"Suggesting from {size}.").shown(False)

    def add_patterns(self, patterns: Any, *, name: str = "patterns") -> Report:
        """Patterns for spaCy's entity ruler, as a list or as the path of a JSONL file."""
        listed = read_patterns(patterns, self._workspace.language)
        build_ruler(self._workspace, listed)
        size, schema = counted(len(listed), "pattern"), Schema([p["label"] for p in listed])
        with self._adding(f"patterns:{name}", size, schema) as connection:
            write_property(connection, f"patterns:{name}", listed)
        return Report(f"Suggesting from {size}.").shown(False)

    def add_predictions(self, *sources: Any, name: str = "predictions") -> Report:
        """Annotated copies of the project's documents or sentences, as `add` reads them."""
        corpus = read(*sources, language=self._workspace.language)
        predicted = {d.text: d for d in corpus.documents if d.annotations}
        if not predicted:
            raise AnnotatorError("The predictions hold no annotation.")
        with self._workspace.database.reading() as connection:
            placed = {(id_, at): (d, own) for id_, at, d, own in _placed(connection, predicted)}
        unmatched = {*predicted} - {document.text for document, _ in placed.values()}
        if not placed:
            raise AnnotatorError("No predicted text is a document or a sentence of the project.")
        size = f"predictions for {counted(len(placed), 'sentence')}"
        with self._adding(f"predictions:{name}", size, corpus.schema) as connection:
            rows = ((id_, at, own) for (id_, at), (_, own) in placed.items())
            suggesters.insert_predictions(connection, f"predictions:{name}", rows)
        notes = sorted(
            f"{predicted[text].name}: the project has no such text" for text in unmatched
        )
        return Report(f"Suggesting from {size}.", (*corpus.notes, *notes)).shown(False)

    def add_model(self, model: Callable[[str], Any], *, name: str = "model") -> Report:
        """A function from a sentence to its entities, such as a spaCy pipeline. Not stored."""
        if not callable(model):
            raise AnnotatorError("A model is a function that takes the text of a sentence.")
        with self._workspace.database.reading() as connection:
            sample = read_candidates(connection, "in-order", 1, 0)
        for text in sample.values():
            as_annotations(model(text), text)
        self._forget(name)
        own_suggestions(self._workspace).set_model(f"model:{name}", model)
        self._workspace.changed()
        return Report("Suggesting from your model until the kernel ends.").shown(False)

    def remove(self, name: str) -> None:
        require_choice("source of suggestions", name, [s.partition(":")[2] for s in self._listed()])
        self._forget(name)
        self._workspace.changed()

    def __repr__(self) -> str:
        lines = (f"{source.partition(':')[2]}: {size}" for source, size in self._listed().items())
        return "\n".join(lines) or "No sources of your own yet."

    def _listed(self) -> dict[str, str]:
        with self._workspace.database.reading() as connection:
            stored = read_property(connection, "suggesters", {})
        models = dict.fromkeys(own_suggestions(self._workspace).models, "a model")
        return {source: about["size"] for source, about in stored.items()} | models

    def _forget(self, name: str) -> None:
        with self._workspace.database.writing() as connection:
            write_property(connection, "suggesters", _without(connection, name))
        own_suggestions(self._workspace).set_model(f"model:{name}", None)

    @contextmanager
    def _adding(self, source: str, size: str, labels: Schema, **about: int) -> Iterator[Connection]:
        name = source.partition(":")[2]
        with self._workspace.database.writing() as connection:
            entry = {"size": size, "token": uuid.uuid4().hex, **about}
            write_property(connection, "suggesters", _without(connection, name) | {source: entry})
            extend_schema(connection, read_schema(connection).merged(labels))
            yield connection
        own_suggestions(self._workspace).set_model(f"model:{name}", None)
        self._workspace.changed()


def _without(connection: Connection, name: str) -> dict[str, Any]:
    """Delete what is stored under that name, and give the other sources."""
    stored: dict[str, Any] = read_property(connection, "suggesters", {})
    for source in {f"model:{name}", *(one for one in stored if one.partition(":")[2] == name)}:
        suggesters.delete_source(connection, source)
        stored.pop(source, None)
    return stored


def _placed(
    connection: Connection, predicted: dict[str, Document]
) -> Iterable[tuple[int, Span, Document, Annotations]]:
    """For each sentence: its document's id, its range, and what is predicted there and by what."""
    for id_, at, text in suggesters.places_of(connection, map(fingerprint, predicted)):
        if text in predicted:
            yield id_, at, predicted[text], predicted[text].annotations.shifted(at[0])
    by_checksum = {checksum(text.encode()): document for text, document in predicted.items()}
    matched = suggesters.documents_by_checksum(connection, by_checksum)
    for id_, ranges in suggesters.read_ranges(connection, matched).items():
        document = by_checksum[matched[id_]]
        parts = zip(ranges, document.annotations.by_range(ranges), strict=True)
        yield from ((id_, at, document, own.shifted(at[0])) for at, own in parts if own)
