"""Changing a project's labels in mid-work."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from annotator_widget.corpus.errors import AnnotatorError, require_choice
from annotator_widget.corpus.relabelling import (
    KINDS,
    Kind,
    kind_of,
    labels_of,
    relabelled_schema,
    with_labels,
)
from annotator_widget.corpus.schema import Labels as Ends
from annotator_widget.corpus.schema import Schema
from annotator_widget.store.annotations import labels_in_use
from annotator_widget.store.late import extend_schema
from annotator_widget.store.properties import read_schema, write_schema
from annotator_widget.store.relabelling import count_dependents, relabelled_rows
from annotator_widget.store.rewriting import Change, Homes
from annotator_widget.store.steps import Step, insert_step
from annotator_widget.workflow.reports import counted
from annotator_widget.workflow.steps import note_successor, rename_label, take_step
from annotator_widget.workflow.workspace import Workspace


@dataclass(frozen=True, repr=False)
class Usage:
    """What would go with a label. Annotators who made the same annotation count once."""

    entities: int = 0
    relations: int = 0
    attributes: int = 0
    sentences: int = 0
    # Imported lines, such as events and normalisations, that refer to those annotations.
    lines: int = 0

    @property
    def summary(self) -> str:
        nouns = ("entity", "relation", "attribute", "imported line")
        counts = (self.entities, self.relations, self.attributes, self.lines)
        *first, last = [counted(n, noun) for n, noun in zip(counts, nouns, strict=True) if n] or [
            ""
        ]
        if not last:
            return "no annotations"
        listed = f"{', '.join(first)} and {last}" if first else last
        return f"{listed} in {counted(self.sentences, 'sentence')}"

    def __repr__(self) -> str:
        return self.summary


class Labels:
    """A project's labels. `kind` is needed only when two kinds have a label of the same name."""

    def __init__(self, workspace: Workspace, annotator: str) -> None:
        self._workspace, self._annotator = workspace, annotator

    def add(
        self,
        name: str,
        kind: Kind = "entity",
        *,
        color: str | None = None,
        description: str | None = None,
        between: tuple[Ends, Ends] | None = None,
        symmetric: bool = False,
        values: Sequence[str] | None = None,
    ) -> None:
        """Add a label, unless it is there. Relations take `between`; attributes, `values`."""
        require_choice("kind", kind, KINDS)
        if ((between or symmetric) and kind != "relation") or (values and kind != "attribute"):
            raise AnnotatorError(
                "`between` and `symmetric` need kind='relation', and `values` kind='attribute'."
            )
        if kind == "relation":
            new = Schema(relations={name: between}, symmetric=[name] * symmetric)
        else:
            new = Schema([name]) if kind == "entity" else Schema(attributes={name: values})
        looks = {"color": color, "description": description}
        with self._changing() as (connection, schema):
            given = {part: value for part, value in looks.items() if value}
            extend_schema(connection, _restyled(schema.merged(new), kind, name, **given))

    def recolor(self, name: str, color: str | None, *, kind: Kind | None = None) -> None:
        """`color` is such as "#4a90d9" or "teal". None lets the widget choose."""
        with self._changing() as (connection, schema):
            kind = kind_of(schema, name, kind)
            write_schema(connection, _restyled(schema, kind, name, color=color))

    def describe(self, name: str, text: str | None, *, kind: Kind | None = None) -> None:
        """Say when to use the label. The widget shows it to whoever annotates."""
        with self._changing() as (connection, schema):
            kind = kind_of(schema, name, kind)
            write_schema(connection, _restyled(schema, kind, name, description=text))

    def rename(self, name: str, new: str, *, kind: Kind | None = None) -> Step:
        with self._changing() as (connection, schema):
            kind = kind_of(schema, name, kind)
            if new in labels_of(schema, kind):
                raise AnnotatorError(f"There is a label {new!r} already. Merge {name!r} into it.")
            Schema([new])
            rename_label(connection, self._annotator, kind, name, new)
            summary = f"Renamed {name!r} to {new!r}."
            return insert_step(connection, self._annotator, summary, {"renamed": [kind, name, new]})

    def merge(self, name: str, into: str, *, kind: Kind | None = None) -> Step:
        """Give everything that has the label `name` the label `into`, and drop `name`."""
        with self._changing() as (connection, schema):
            kind = kind_of(schema, name, kind)
            others = [other for other in labels_of(schema, kind) if other != name]
            require_choice(f"{kind} label to merge into", into, others)
            changes = relabelled_rows(connection, kind, name, into)
            note_successor(connection, kind, name, into)
            summary = f"Merged {name!r} into {into!r}: {_usage(connection, kind, changes).summary}."
            merged = relabelled_schema(schema, kind, name, into)
            return take_step(connection, self._annotator, "merge", summary, changes, merged)

    def usage(self, name: str, *, kind: Kind | None = None) -> Usage:
        """What deleting the label would take with it."""
        with self._workspace.database.reading() as connection:
            kind = kind_of(read_schema(connection), name, kind)
            return _usage(connection, kind, relabelled_rows(connection, kind, name, None))

    def delete(self, name: str, *, kind: Kind | None = None, confirm: bool = False) -> Step:
        """Delete a label. One that is in use needs `confirm`, and its annotations go with it."""
        with self._changing() as (connection, schema):
            kind = kind_of(schema, name, kind)
            changes = relabelled_rows(connection, kind, name, None)
            usage = _usage(connection, kind, changes).summary
            if changes and not confirm:
                raise AnnotatorError(
                    f"Deleting {name!r} would remove {usage}. Pass confirm=True to go ahead; "
                    "`undo()` brings them back."
                )
            note_successor(connection, kind, name, None)
            summary = f"Deleted {name!r}, with {usage}."
            rest = relabelled_schema(schema, kind, name, None)
            return take_step(connection, self._annotator, "delete", summary, changes, rest)

    def replace(self, newer: Schema) -> None:
        """Replace all the labels, except that those in use stay."""
        with self._changing() as (connection, schema):
            extend_schema(connection, schema.updated(newer, labels_in_use(connection)))

    def __repr__(self) -> str:
        schema = self._workspace.schema
        lines = (
            f"{kind:<10}{label.name}" + f": {label.description}" * bool(label.description)
            for kind in KINDS
            for label in labels_of(schema, kind).values()
        )
        return "\n".join(lines) or "No labels yet."

    @contextmanager
    def _changing(self) -> Iterator[tuple[Connection, Schema]]:
        with self._workspace.database.writing() as connection:
            yield connection, read_schema(connection)
        self._workspace.changed()


def _restyled(schema: Schema, kind: Kind, name: str, **looks: str | None) -> Schema:
    if "color" in looks and kind == "attribute":
        raise AnnotatorError("An attribute has no colour.")
    if not isinstance(looks.get("description"), str | None):
        raise AnnotatorError("A description is a text.")
    looks = {part: value or None for part, value in looks.items()}
    if color := looks.get("color"):
        looks["color"] = _hex_color(color)
    labels = labels_of(schema, kind)
    return with_labels(schema, **{kind: (labels | {name: replace(labels[name], **looks)}).values()})


def _hex_color(color: str) -> str:
    if isinstance(color, str) and re.fullmatch("#[0-9a-fA-F]{6}", color):
        return color
    from matplotlib.colors import is_color_like, to_hex

    if not is_color_like(color):
        raise AnnotatorError(f"{color!r} is no colour. Give one such as '#4a90d9' or 'teal'.")
    return to_hex(color)


def _usage(connection: Connection, kind: Kind, changes: Sequence[Change]) -> Usage:
    rows = [change.row for change in changes]
    homes = Homes(connection, rows)
    # The same annotation in several versions is one; two alike in one version are two.
    alike = Counter(
        (c.table, *(c.row[part] for part in ("document_id", "start", "end", "label", "annotator")))
        for c in changes
    )
    most = {key[:-1]: count for key, count in sorted(alike.items(), key=lambda item: item[1])}
    tables = Counter(key[0] for key, count in most.items() for _ in range(count))
    sentences = len({homes.of(row) for row in rows})
    if kind == "attribute":
        return Usage(attributes=tables["entities"], sentences=sentences)
    lines = count_dependents(connection, [c.row for c in changes if c.after is None])
    return Usage(tables["entities"], tables["relations"], 0, sentences, lines)
