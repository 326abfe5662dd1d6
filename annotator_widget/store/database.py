"""Opening a project's database, and transactions on it."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from sqlalchemy import Connection, NullPool, create_engine, inspect, text
from sqlalchemy.exc import DBAPIError, OperationalError

from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.store.tables import REVISION

DATABASE_FILE = "project.sqlite"
_BUSY_SECONDS = 30


class StoreError(AnnotatorError):
    """The database could not be read or written. The same call may work later."""


class Database:
    """Holds no connection between transactions, so any thread may use it and none must close it."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / DATABASE_FILE
        self._engine = create_engine("sqlite://", creator=self._connect, poolclass=NullPool)

    def prepare(self) -> None:
        """Create the database, or bring it up to date."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            if not self.path.exists():
                self.path.touch()
        except OSError as error:
            raise StoreError(
                f"Cannot make a project in {self.path.parent}: {error.strerror}."
            ) from error
        with self.reading() as connection:
            has_version = inspect(connection).has_table("alembic_version")
            query = text("SELECT version_num FROM alembic_version")
            revision = connection.scalar(query) if has_version else None
        if revision is not None and revision > REVISION:
            raise AnnotatorError(
                f"{self.path} is from a newer annotator-widget. Upgrade to open it."
            )
        if revision != REVISION:
            self._migrate()

    def reading(self) -> AbstractContextManager[Connection]:
        """Writers wait for readers, so keep the block short."""
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[Connection]:
        """All that the block wrote is on disk when it ends, or none of it is."""
        return self._transaction("BEGIN IMMEDIATE")

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        try:
            with self._engine.begin() as connection:
                connection.exec_driver_sql(begin)
                yield connection
        except OperationalError as error:
            raise StoreError(f"Cannot use {self.path}: {error.orig}.") from error
        except DBAPIError as error:
            raise AnnotatorError(f"Cannot use {self.path}: {error.orig}.") from error

    def _connect(self) -> sqlite3.Connection:
        # mode=rw: if the file has gone, fail and do not start an empty one.
        connection = sqlite3.connect(
            f"{self.path.absolute().as_uri()}?mode=rw",
            uri=True,
            timeout=_BUSY_SECONDS,
            isolation_level=None,
        )
        # The default rollback journal stays: WAL does not work on NFS home folders.
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA foreign_keys = ON")
        return connection

    def _migrate(self) -> None:
        # Alembic is slow to import, and most openings do not need it.
        from alembic.command import upgrade
        from alembic.config import Config

        config = Config()
        config.set_main_option("script_location", "annotator_widget.store:migrations")
        with self.writing() as connection:
            config.attributes["connection"] = connection
            upgrade(config, "head")
