"""Knowing a document again, and naming a new one."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain, count

from sqlalchemy import Connection

from annotator_widget.formats.loaded import Loaded
from annotator_widget.store.arrivals import Identity, Known, find_known

BEING_ADDED = -1


class Register:
    """A document is known by its text, together with its path or its name.

    It looks up only what some arriving documents may match, so a large project costs no more.
    """

    def __init__(self, connection: Connection, arriving: Sequence[Loaded]) -> None:
        self._connection = connection
        names = {loaded.document.name for loaded in arriving}
        names |= {loaded.exported.document for loaded in arriving if loaded.exported}
        named = find_known(connection, "name", names)
        self._taken = dict.fromkeys(names, False) | {k.identity.name: True for k in named}
        # A document gets another name only when its own is taken.
        renamed = find_known(connection, "source_name", [k.identity.name for k in named])
        self._by_name = {(k.identity.source_name, k.identity.checksum): k for k in renamed}
        self._by_name |= {(k.identity.name, k.identity.checksum): k for k in named}
        filed = find_known(connection, "path", {loaded.path for loaded in arriving} - {""})
        self._by_path = {(k.identity.path, k.identity.checksum): k for k in filed}

    def has_name(self, name: str) -> bool:
        if name not in self._taken:
            self._taken[name] = bool(find_known(self._connection, "name", [name]))
        return self._taken[name]

    def find(self, identity: Identity) -> Known | None:
        by_path = self._by_path.get((identity.path, identity.checksum))
        return by_path or self._by_name.get((identity.name, identity.checksum))

    def enter(self, identity: Identity, folder: str) -> Identity:
        """Note a new document, under a name that no other has."""
        wanted = identity.name
        if self.has_name(wanted):
            within = [f"{folder}/{wanted}"] if folder and folder[0] != "." else []
            names = chain(within, (f"{wanted}-{number}" for number in count(2)))
            identity = identity._replace(name=next(n for n in names if not self.has_name(n)))
        self._taken[identity.name] = True
        known = self._by_name[wanted, identity.checksum] = Known(BEING_ADDED, identity, None)
        if identity.path:
            self._by_path[identity.path, identity.checksum] = known
        return identity
