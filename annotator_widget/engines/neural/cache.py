"""Encoded sentences on disk. Nothing that goes wrong here is worse than encoding again."""

from __future__ import annotations

import sqlite3
import zlib
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

_FILE = "encoded.sqlite"
_SETUP = """
    PRAGMA synchronous = OFF;
    PRAGMA page_size = 16384;
    PRAGMA auto_vacuum = FULL;
    CREATE TABLE IF NOT EXISTS encoded (key BLOB UNIQUE, checksum INTEGER, value BLOB);
"""


class DiskCache:
    """Bytes by key. Over `limit` bytes the oldest go, and the `precious` last of all."""

    def __init__(self, folder: Path, limit: int) -> None:
        self._path, self.limit = folder / _FILE, limit
        self.precious: Callable[[], Collection[bytes]] = set

    @property
    def size(self) -> int:
        return self._path.stat().st_size if self._path.exists() else 0

    def present(self, keys: Collection[bytes]) -> set[bytes]:
        return {key for key, _ in self._rows("1", keys)}

    def read(self, keys: Collection[bytes]) -> dict[bytes, bytes]:
        return {
            key: value
            for key, (checksum, value) in self._rows("checksum, value", keys)
            if isinstance(value, bytes) and zlib.crc32(value) == checksum
        }

    def write(self, values: Mapping[bytes, bytes]) -> None:
        with self._forgiving(), self._connect() as connection, connection:
            connection.executescript(_SETUP)
            rows = ((key, zlib.crc32(value), value) for key, value in values.items())
            connection.executemany("INSERT OR REPLACE INTO encoded VALUES (?, ?, ?)", rows)
            self._trim(connection)

    def _rows(self, columns: str, keys: Collection[bytes]) -> Iterator[tuple[bytes, Any]]:
        if not keys or not self.size:
            return
        with self._forgiving(), self._connect() as connection:
            connection.execute("BEGIN")
            for key in keys:
                for row in connection.execute(
                    f"SELECT {columns} FROM encoded WHERE key = ?", [key]
                ):
                    yield key, row

    def _connect(self) -> closing[sqlite3.Connection]:
        self._path.parent.mkdir(exist_ok=True)
        return closing(sqlite3.connect(self._path, timeout=10))

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        """A full, locked or read-only disk leaves the cache as it is. A damaged file goes."""
        with suppress(OSError):
            try:
                yield
            except sqlite3.OperationalError:
                pass
            except sqlite3.DatabaseError:
                self._path.unlink()

    def _trim(self, connection: sqlite3.Connection) -> None:
        def is_too_large() -> bool:
            pages, free, size = (
                connection.execute(f"PRAGMA {name}").fetchone()[0]
                for name in ("page_count", "freelist_count", "page_size")
            )
            return bool((pages - free) * size > self.limit)

        if is_too_large():
            oldest = connection.execute("SELECT rowid, key FROM encoded").fetchall()
            precious = self.precious()
            for row, _ in sorted(oldest, key=lambda row: (row[1] in precious, row[0])):
                connection.execute("DELETE FROM encoded WHERE rowid = ?", [row])
                if not is_too_large():
                    break
