"""What the readers of one call share: the options, the notes, the labels and the names."""

from __future__ import annotations

import os
import re
from collections import Counter
from functools import cache
from pathlib import Path, PurePosixPath

from pathvalidate import sanitize_filename

from annotator_widget.corpus.schema import Schema
from annotator_widget.formats.loaded import ReadOptions, require_storable
from annotator_widget.formats.manifest import MANIFEST, Manifest, checksum, read_manifest
from annotator_widget.formats.text import read_text

_LONGEST_FILE_NAME = 200
_PLAINLY_SAFE = re.compile(r"(?!(?i:con|prn|aux|nul|com\d|lpt\d)$)[A-Za-z0-9][A-Za-z0-9_-]{0,99}")
_PLACES_NAMED = 5


class Reading:
    def __init__(self, options: ReadOptions) -> None:
        self.options = options
        # The labels that sources declare, as in an `annotation.conf`.
        self.declared = Schema()
        self.notes: list[str] = []
        self._tallies: Counter[str] = Counter()
        self._names: dict[str, int] = {}
        self.nearest = cache(_nearest)
        self._manifest = cache(read_manifest)

    def tally(self, place: str, what: str) -> None:
        """Note something that may happen on every row. Past the first few, it is only counted."""
        self._tallies[what] += 1
        if self._tallies[what] <= _PLACES_NAMED:
            self.notes.append(f"{place}: {what}")

    def end_source(self, source: object) -> None:
        self.notes += [
            f"{source}: {number - _PLACES_NAMED:,} more like that ({what})"
            for what, number in self._tallies.items()
            if number > _PLACES_NAMED
        ]
        self._tallies.clear()
        self._names.clear()

    def text_of(self, path: Path | str) -> str:
        text, encoding = read_text(path, self.options.encoding, self.options.language)
        if encoding:
            self.notes.append(f"{path}: read as {encoding}; it will be exported as UTF-8")
        return text

    def name(self, id_: object, text: str, place: str) -> str:
        """A name that no other document of this source has: the id, or else a hash of the text."""
        if id_ is None:
            name = f"text-{checksum(text.encode())[:10]}"
        else:
            require_storable(str(id_), f"{place}: the id")
            name = (safe_path if isinstance(id_, PurePosixPath) else safe_name)(str(id_))
        number = self._names[name] = self._names.get(name, 0) + 1
        if number > 1 and id_ is not None:
            self.tally(place, "its id came before, so a number is added to its name")
        return f"{name}-{number}" if number > 1 else name

    def manifest_for(self, folder: str, name: str) -> tuple[Manifest, str] | None:
        """The manifest of the export that a file lies in, and the file's path within it."""
        found = self.nearest(folder, MANIFEST)
        if found is None:
            return None
        within = (Path(folder).resolve() / name).relative_to(found.parent)
        return self._manifest(found), within.as_posix()


def safe_name(id_: str) -> str:
    """Names become paths on export, on any system; a leading dot would hide the file."""
    if _PLAINLY_SAFE.fullmatch(id_):
        return id_
    name = sanitize_filename(
        id_.replace("/", "_"), replacement_text="_", max_len=_LONGEST_FILE_NAME
    )
    return "_" + name.lstrip(".") if name[:1] in "." else name


def safe_path(name: str) -> str:
    """The name of a document from an export, which may lie in a folder."""
    return "/".join(map(safe_name, name.split("/")))


def _nearest(folder: str, name: str) -> Path | None:
    """As in brat, a file applies to the folders below its own."""
    full = Path(folder).resolve()
    return next(filter(os.path.isfile, (parent / name for parent in (full, *full.parents))), None)
