"""Reading and writing many rows."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

from sqlalchemy import Connection, Executable, Table

T = TypeVar("T")


def chunks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


def insert_rows(connection: Connection, table: Table, rows: Iterable[dict[str, Any]]) -> None:
    for chunk in chunks(rows, 10_000):
        connection.execute(table.insert(), chunk)


def plain_rows(connection: Connection, query: Executable) -> list[Any]:
    """The driver's own tuples, several times faster to fetch. Booleans may be 0 and 1."""
    with connection.execute(query) as result:
        assert result.cursor
        return list(result.cursor.fetchall())
