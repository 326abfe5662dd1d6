"""A project's database, and transactions on it: SQLite in the folder, or a PostgreSQL server."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, inspect, text
from sqlalchemy.exc import DataError, DBAPIError, IntegrityError

from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.store.addresses import DATABASE_FILE, public
from annotator_widget.store.tables import REVISION

_BUSY_SECONDS = 30
_BEGIN = {
    ("sqlite", False): "BEGIN",
    ("sqlite", True): "BEGIN IMMEDIATE",
    ("postgresql", False): "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY",
    # Writers take turns, as on SQLite, so that all the code above has one set of rules.
    ("postgresql", True): f"SET LOCAL lock_timeout = '{_BUSY_SECONDS}s'; "
    "SELECT pg_advisory_xact_lock(hashtext('annotator-widget'), hashtext(current_schema()))",
}
# A server that has gone away is noticed within a minute, not after the system's two hours.
_CONNECTING = {
    "connect_timeout": "10",
    "keepalives_idle": "20",
    "keepalives_interval": "5",
    "tcp_user_timeout": "45000",
    "client_encoding": "utf8",
}
# By words in the driver's message.
_ADVICE = {
    "disk is full": "Free some space, and try again.",
    "No space left": "Free some space on the server, and try again.",
    "disk I/O error": "The disk may be full or over its quota.",
    "readonly": "The folder and its file must be writable.",
    "unable to open": "Check that the folder is there, and is writable.",
    "locked": "Another process is writing; try again.",
    "lock timeout": "Another process is writing; try again.",
    "password": "Give the password in `database=`, in PGPASSWORD or in ~/.pgpass.",
    "connection": "Check the server and the network, and try again.",
}


class StoreError(AnnotatorError):
    """The database could not be read or written. The same call may work later."""


@dataclass(frozen=True)
class Database:
    """Any thread may use it. It can be sent to another process, and holds a password if given."""

    folder: Path
    # None is the SQLite file in the folder.
    url: URL | None = field(default=None, repr=False)

    @property
    def name(self) -> str:
        return public(self.url) if self.url else str(self.path)

    @property
    def path(self) -> Path:
        return self.folder / DATABASE_FILE

    def prepare(self) -> None:
        """Create the tables, or bring them up to date."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            if self.url is None and not self.path.exists():
                self.path.touch()
        except OSError as error:
            raise StoreError(
                f"Cannot make a project in {self.folder}: {error.strerror}."
            ) from error
        revision = self.revision()
        if revision is not None and revision > REVISION:
            raise AnnotatorError(
                f"{self.name} is from a newer annotator-widget. Upgrade to open it."
            )
        if revision != REVISION:
            self._migrate()

    def revision(self) -> str | None:
        """The version of the tables; None if there are none yet."""
        with self.unchecked(writes=False) as connection:
            if self.url and connection.scalar(text("SHOW server_encoding")) != "UTF8":
                raise AnnotatorError(f"{self.name} must be created with ENCODING 'UTF8'.")
            tables = inspect(connection).get_table_names()
            if "alembic_version" in tables and "properties" in tables:
                revision: str = connection.scalar(text("SELECT version_num FROM alembic_version"))
                return revision
        if tables:
            raise AnnotatorError(f"{self.name} has other tables. A project needs its own database.")
        return None

    def reading(self) -> AbstractContextManager[Connection]:
        """On SQLite writers wait for readers, so keep the block short."""
        return self._transaction(writes=False)

    def writing(self) -> AbstractContextManager[Connection]:
        """All that the block wrote is on disk when it ends, or none of it is."""
        return self._transaction(writes=True)

    def close(self) -> None:
        """Let go of idle connections. A later transaction makes a new one."""
        self._engine.dispose()

    @contextmanager
    def unchecked(self, *, writes: bool) -> Iterator[Connection]:
        """A transaction on a database that may have no tables, or may have been moved."""
        try:
            with self._engine.begin() as connection:
                connection.exec_driver_sql(_BEGIN[connection.dialect.name, writes])
                yield connection
        except DBAPIError as error:
            cause = str(error.orig).strip().partition("\n")[0].rstrip(".")
            advice = next((own for words, own in _ADVICE.items() if words in cause), "")
            # Only a damaged SQLite file raises the base class.
            is_damaged = type(error.orig) is sqlite3.DatabaseError
            lasts = is_damaged or isinstance(error, DataError | IntegrityError)
            told = f"Cannot use {self.name}: {cause}. {advice}".strip()
            # The driver's frames hold the password, and some tools show what frames hold.
            raise (AnnotatorError if lasts else StoreError)(told) from (None if self.url else error)

    @contextmanager
    def _transaction(self, *, writes: bool) -> Iterator[Connection]:
        with self.unchecked(writes=writes) as connection:
            query = "SELECT CAST(value AS TEXT) FROM properties WHERE name = 'moved'"
            if moved := connection.exec_driver_sql(query).scalar():
                # Worth retrying: an edit that waits in the browser goes to the new place.
                raise StoreError(f"The project has moved to {json.loads(moved)}. Open it there.")
            yield connection

    @property
    def _engine(self) -> Engine:
        return _server_engine(self.url) if self.url else _file_engine(self.path.absolute())

    def _migrate(self) -> None:
        # Alembic is slow to import, and most openings do not need it.
        from alembic.command import upgrade
        from alembic.config import Config

        config = Config()
        config.set_main_option("script_location", "annotator_widget.store:migrations")
        with self.unchecked(writes=True) as connection:
            config.attributes["connection"] = connection
            upgrade(config, "head")


@cache
def _server_engine(url: URL) -> Engine:
    if find_spec("psycopg") is None:
        raise AnnotatorError(
            'A shared database needs `pip install "annotator-widget[postgresql]"`.'
        )
    full = url.set(drivername="postgresql+psycopg", query=_CONNECTING | dict(url.query))
    return create_engine(full, pool_pre_ping=True, pool_size=2, max_overflow=-1)


@cache
def _file_engine(path: Path) -> Engine:
    return create_engine("sqlite://", creator=partial(_connect, path), poolclass=NullPool)


def _connect(path: Path) -> sqlite3.Connection:
    # mode=rw: if the file has gone, fail and do not start an empty one.
    uri = f"{path.as_uri()}?mode=rw"
    connection = sqlite3.connect(uri, uri=True, timeout=_BUSY_SECONDS, isolation_level=None)
    # The default rollback journal stays: WAL does not work on NFS home folders.
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA foreign_keys = ON")
    return connection
