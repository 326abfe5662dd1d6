"""Changes to many sentences that are undone as one."""

from __future__ import annotations

from collections.abc import Sequence

from sqlalchemy import Connection

from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.corpus.relabelling import Kind, labels_of, relabelled_schema, restored_schema
from annotator_widget.corpus.schema import Schema
from annotator_widget.store.late import read_late, write_late
from annotator_widget.store.properties import (
    read_schema,
    read_successors,
    write_property,
    write_schema,
)
from annotator_widget.store.relabelling import relabelled_rows
from annotator_widget.store.rewriting import Change, inverse, rewrite
from annotator_widget.store.steps import Step, find_step, insert_step, read_checksums, take_changes
from annotator_widget.workflow.workspace import Workspace


def take_step(
    connection: Connection,
    annotator: str,
    action: str,
    summary: str,
    changes: Sequence[Change],
    schema: Schema | None = None,
) -> Step:
    """Apply the changes to rows, and the new schema if there is one, so that `undo` can follow."""
    record: dict[str, object] = {"rows": rewrite(connection, annotator, action, changes)}
    record["texts"] = read_checksums(connection, {change.row["document_id"] for change in changes})
    if schema is not None:
        record["schemas"] = [read_schema(connection).to_json(), schema.to_json()]
        write_schema(connection, schema)
    return insert_step(connection, annotator, summary, record)


def rename_label(connection: Connection, annotator: str, kind: Kind, old: str, new: str) -> None:
    """A renaming needs no record of its rows: another one takes it back."""
    schema = relabelled_schema(read_schema(connection), kind, old, new)
    rewrite(connection, annotator, "rename", relabelled_rows(connection, kind, old, new))
    write_schema(connection, schema)
    note_successor(connection, kind, old, new)
    late = read_late(connection)
    write_late(connection, {new if name == old else name: entry for name, entry in late.items()})


def note_successor(connection: Connection, kind: Kind, old: str, new: str | None) -> None:
    successors = read_successors(connection)
    successors.setdefault(kind, {})[old] = new
    write_property(connection, "successors", successors)


def undo(workspace: Workspace, annotator: str, step_id: int | None = None) -> str:
    """Take back that step, or the annotator's last. What was edited since stays."""
    with workspace.database.writing() as connection:
        step = find_step(connection, annotator, step_id)
        if step is None:
            raise AnnotatorError("There is nothing to undo." if step_id is None else _GONE)
        record = take_changes(connection, step)
        if "renamed" in record:
            _rename_back(connection, annotator, *record["renamed"])
        else:
            # A document that was removed since may have left its id to another.
            now = read_checksums(connection, map(int, record["texts"]))
            same = {int(id_) for id_, text in record["texts"].items() if now.get(int(id_)) == text}
            made = (Change(*change) for change in record["rows"])
            changes = inverse(connection, [c for c in made if c.row["document_id"] in same])
            rewrite(connection, annotator, "revert", changes)
            schema = read_schema(connection)
            if "schemas" in record:
                schema = restored_schema(schema, *map(Schema.from_json, record["schemas"]))
            write_schema(connection, schema.merged(_labels_in(changes)))
    workspace.changed()
    return f"Undone: {step.summary}"


_GONE = "That step has been undone already."


def _rename_back(connection: Connection, annotator: str, kind: Kind, old: str, new: str) -> None:
    labels = labels_of(read_schema(connection), kind)
    if new not in labels or old in labels:
        raise AnnotatorError(f"{new!r} cannot become {old!r} again: the labels have changed since.")
    rename_label(connection, annotator, kind, new, old)


def _labels_in(changes: Sequence[Change]) -> Schema:
    def names(table: str) -> list[str]:
        return sorted({c.after["label"] for c in changes if c.after and c.table == table})

    return Schema(names("entities"), names("relations"))
