"""Knowing a document again, and naming a new one."""

from __future__ import annotations

from itertools import chain, count

from annotator_widget.store.documents import Identity

BEING_ADDED = -1


class Register:
    """A document is known by its text, together with its path or its name."""

    def __init__(self, stored: dict[int, Identity]) -> None:
        self._by_name = {(known.source_name, known.checksum): id_ for id_, known in stored.items()}
        self._by_name |= {(known.name, known.checksum): id_ for id_, known in stored.items()}
        self._by_path = {(known.path, known.checksum): id_ for id_, known in stored.items()}
        # Names become paths on export, where case may not count.
        self._names = {known.name.casefold() for known in stored.values()}

    def has_name(self, name: str) -> bool:
        return name.casefold() in self._names

    def find(self, identity: Identity) -> int | None:
        by_path = self._by_path.get((identity.path, identity.checksum)) if identity.path else None
        return by_path or self._by_name.get((identity.name, identity.checksum))

    def enter(self, identity: Identity, folder: str) -> Identity:
        """Note a new document, under a name that no other has."""
        wanted = identity.name
        first = [wanted, f"{folder}/{wanted}"] if folder and folder[0] != "." else [wanted]
        names = chain(first, (f"{wanted}-{number}" for number in count(2)))
        name = next(name for name in names if not self.has_name(name))
        self._names.add(name.casefold())
        self._by_path[identity.path, identity.checksum] = BEING_ADDED
        return Identity(name, wanted, identity.path, identity.checksum)
