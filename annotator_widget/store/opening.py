"""Finding the database that a folder belongs to, and moving a project to another."""

from __future__ import annotations

import uuid
from pathlib import Path

from sqlalchemy import Connection, exists, func, select

from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.store.addresses import parse_address, public, read_address, write_address
from annotator_widget.store.database import Database
from annotator_widget.store.properties import read_property, write_property
from annotator_widget.store.tables import documents, metadata


def open_database(folder: Path, address: str | None = None) -> tuple[Database, str]:
    """The database, ready for use, and the id of its project."""
    known_url, known_id = read_address(folder) or (None, None)
    database = Database(folder, known_url if address is None else parse_address(address))
    local = Database(folder)
    if database.url and not known_url and local.path.is_file() and _has_documents(local):
        raise AnnotatorError(
            f"{folder} holds a project of its own. Open it without `database=` and call "
            "`move(address)`, or use another folder for the shared one."
        )
    revision = database.revision() if database.url else None
    if known_url and (revision is None or _read_id(database) != known_id):
        raise AnnotatorError(
            f"{folder} belongs to a project that was at {public(known_url)}, and {database.name} "
            "does not hold it. Use another folder for another project."
        )
    database.prepare()
    with database.reading() as connection:
        id_ = read_property(connection, "id")
    if id_ is None:
        with database.writing() as connection:
            id_ = read_property(connection, "id", uuid.uuid4().hex)
            write_property(connection, "id", id_)
    if database.url and (not known_url or public(known_url) != database.name):
        write_address(folder, database.url, id_)
    return database, id_


def move_project(source: Database, address: str | None) -> Database:
    """Copy the project to a server, or with None into its folder, and retire the old copy.

    Nobody can save meanwhile, and whoever uses the old copy afterwards is told where it went.
    """
    target = Database(source.folder, None if address is None else parse_address(address))
    if target.name == source.name:
        raise AnnotatorError(f"The project is at {source.name} already.")
    target.prepare()
    id_ = _read_id(source) or ""
    # Checked before the source is locked too: under another name the target may be the source.
    with target.unchecked(writes=False) as connection:
        _require_room(connection, target, id_)
    with source.writing() as old:
        with target.unchecked(writes=True) as new:
            _require_room(new, target, id_)
            _copy(old, new)
            # Until the folder points to it, the copy is one that a second try may replace.
            write_property(new, "arriving", True)
        write_property(old, "moved", target.name)
        write_address(source.folder, target.url, id_)
    with target.writing() as connection:
        write_property(connection, "arriving", False)
    source.close()
    return target


def _require_room(connection: Connection, target: Database, id_: str) -> None:
    is_spare = read_property(connection, "moved") or read_property(connection, "arriving")
    is_own = read_property(connection, "id") == id_
    if not is_spare if is_own else connection.scalar(select(exists(documents.select()))):
        raise AnnotatorError(f"{target.name} holds a project already. Nothing was moved.")


def _copy(old: Connection, new: Connection) -> None:
    for table in reversed(metadata.sorted_tables):
        new.execute(table.delete())
    for table in metadata.sorted_tables:
        with old.execute(table.select().execution_options(yield_per=2_000)) as rows:
            for some in rows.mappings().partitions():
                new.execute(table.insert(), [dict(row) for row in some])
        if new.dialect.name == "postgresql" and table.autoincrement_column is not None:
            last = select(func.coalesce(func.max(table.c.id), 0) + 1).scalar_subquery()
            new.execute(
                select(func.setval(func.pg_get_serial_sequence(table.name, "id"), last, False))
            )


def _read_id(database: Database) -> str | None:
    with database.reading() as connection:
        id_: str | None = read_property(connection, "id")
    return id_


def _has_documents(database: Database) -> bool:
    if database.revision() is None:
        return False
    with database.unchecked(writes=False) as connection:
        is_moved = read_property(connection, "moved")
        return not is_moved and bool(connection.scalar(select(exists(documents.select()))))
