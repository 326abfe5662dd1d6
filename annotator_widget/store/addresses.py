"""Where a project's database is. No password is ever written or shown."""

from __future__ import annotations

import json
import os
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from annotator_widget.corpus.errors import AnnotatorError

DATABASE_FILE = "project.sqlite"
ADDRESS_FILE = "database.json"
_FORM = "postgresql://USER:PASSWORD@HOST:PORT/NAME"
_SECRET_OPTIONS = ("password", "sslpassword")


def holds_project(folder: Path) -> bool:
    return any((folder.expanduser() / name).is_file() for name in (DATABASE_FILE, ADDRESS_FILE))


def parse_address(address: str | URL) -> URL:
    """The errors do not quote the address: what is wrong with it may be its password."""
    if isinstance(address, str) and address.partition("://")[2].partition(":")[2].count("@") > 1:
        raise AnnotatorError("The database address has @ twice. In a password, write it as %40.")
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgresql", "postgres"):
        raise AnnotatorError(f"A shared database has an address of the form {_FORM}.")
    return url.set(drivername="postgresql")


def public(url: URL) -> str:
    """The address without its secrets."""
    query = {name: value for name, value in url.query.items() if name not in _SECRET_OPTIONS}
    bare = URL.create(url.drivername, url.username, None, url.host, url.port, url.database, query)
    return bare.render_as_string()


def read_address(folder: Path) -> tuple[URL, str] | None:
    """The shared database that the folder belongs to, if any, and the id of its project."""
    path = folder / ADDRESS_FILE
    try:
        stored = json.loads(path.read_bytes())
        return parse_address(stored["address"]), stored["project"]
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise AnnotatorError(
            f"Cannot read {path}: {error}. Delete it, and open the project with `database=`."
        ) from error


def write_address(folder: Path, url: URL | None, project_id: str) -> None:
    """None says that the project is in the folder itself."""
    path, draft = folder / ADDRESS_FILE, folder / f"{ADDRESS_FILE}.{os.getpid()}"
    try:
        if url is None:
            path.unlink(missing_ok=True)
            return
        with draft.open("w", encoding="utf-8") as file:
            json.dump({"address": public(url), "project": project_id}, file, indent=1)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise AnnotatorError(f"Cannot write {path}: {error.strerror}.") from error
