"""Named values of a project: its id, language, settings and schema."""

from __future__ import annotations

import json
from functools import lru_cache
from typing import Any

from sqlalchemy import Connection, Text, bindparam, cast, select

from annotator_widget.corpus.schema import Schema
from annotator_widget.store.tables import properties

# The statements of a save are built once: building one costs more than running it.
_READ = select(cast(properties.c.value, Text)).where(properties.c.name == bindparam("name"))


def read_property(connection: Connection, name: str, default: Any = None) -> Any:
    value = json.loads(_written(connection, name))
    return default if value is None else value


def _written(connection: Connection, name: str) -> str:
    return connection.scalar(_READ, {"name": name}) or "null"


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
    return _parsed_schema(_written(connection, "schema"))


@lru_cache(maxsize=8)
def _parsed_schema(written: str) -> Schema:
    return Schema.from_json(json.loads(written) or {})


def write_schema(connection: Connection, schema: Schema) -> None:
    if schema != read_schema(connection):
        write_property(connection, "schema", schema.to_json())
