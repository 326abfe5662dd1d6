"""Named values of a project: its id, language, settings and schema."""

from __future__ import annotations

from typing import Any

from sqlalchemy import Connection, select

from annotator_widget.corpus.schema import Schema
from annotator_widget.store.tables import properties


def read_property(connection: Connection, name: str, default: Any = None) -> Any:
    value = connection.scalar(select(properties.c.value).where(properties.c.name == name))
    return default if value is None else value


def write_property(connection: Connection, name: str, value: Any) -> None:
    connection.execute(properties.delete().where(properties.c.name == name))
    connection.execute(properties.insert().values(name=name, value=value))


def next_epoch(connection: Connection) -> None:
    """Tell open widgets that sentences have been rewritten other than by an edit."""
    write_property(connection, "epoch", read_property(connection, "epoch", 0) + 1)


def read_successors(connection: Connection) -> dict[str, dict[str, str | None]]:
    """By kind, what became of former labels: see `relabelling.Successors`."""
    return dict(read_property(connection, "successors", {}))


def read_schema(connection: Connection) -> Schema:
    return Schema.from_json(read_property(connection, "schema", {}))


def write_schema(connection: Connection, schema: Schema) -> None:
    if schema != read_schema(connection):
        write_property(connection, "schema", schema.to_json())
