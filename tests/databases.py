"""A real PostgreSQL server for the tests, and a project on each kind of database."""

import atexit
import os
import shutil
import subprocess
import tempfile
import uuid
from functools import cache
from pathlib import Path
from urllib.parse import quote

import psycopg
import pytest

PASSWORD = "s3cret/p@ss word"


class Server:
    """Listens only on a socket in a temporary folder of its own."""

    def __init__(self, durable=False):
        found = [shutil.which("pg_ctl"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"))]
        program = next(filter(None, found), None)
        assert program, "These tests need PostgreSQL's pg_ctl, from Debian or conda-forge."
        self._programs = Path(program).resolve().parent
        self.folder = Path(tempfile.mkdtemp(prefix="pg-"))
        self._options = (
            f"-c listen_addresses= -k {self.folder} -c fsync={'on' if durable else 'off'}"
        )
        # The server refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        (self.folder / "password").write_text(PASSWORD)
        if self._user:
            shutil.chown(self.folder, self._user)
        options = "-U annotator --pwfile password -A scram-sha-256 -E UTF8 --no-locale --no-sync"
        self._run("initdb", *options.split())
        self.start()
        atexit.register(self._remove)

    def start(self):
        self._run("pg_ctl", "start", "-w", "-l", "log", "-o", self._options)

    def stop(self):
        self._run("pg_ctl", "stop", "-m", "immediate")

    def address(self, name):
        return f"postgresql://annotator:{quote(PASSWORD, safe='')}@/{name}?host={self.folder}"

    def new_database(self):
        name = f"project_{uuid.uuid4().hex[:8]}"
        with psycopg.connect(self.address("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.address(name)

    def _run(self, program, *arguments):
        command = [self._programs / program, "-D", "data", *arguments]
        subprocess.run(command, cwd=self.folder, user=self._user, check=True, capture_output=True)

    def _remove(self):
        self.stop()
        shutil.rmtree(self.folder)


server = cache(Server)


@pytest.fixture(params=["sqlite", "postgresql"])
def address(request):
    """What to pass as `database`."""
    return server().new_database() if request.param == "postgresql" else None


@pytest.fixture
def study(open_project, address):
    return open_project(strategy="in-order", database=address)
