"""Finding the files of each document in a folder."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from annotator_widget.corpus.errors import AnnotatorError

# Without an `.ann`, brat reads these, in this order.
PARTS = (".a1", ".a2", ".co", ".rel")
SUFFIXES = (".txt", ".ann", *PARTS)
# The files of one document, by lower-case suffix.
Files = dict[str, Path]
_NOT_DOCUMENTS = ("readme", "license", "licence", "annotator-widget", "project")


def documents_in(source: Path, notes: list[str]) -> Iterator[Files]:
    """`source` is a folder, or one of a document's files. `notes` learns what is passed over."""

    def refuse(error: OSError) -> None:
        raise AnnotatorError(f"Cannot read {error.filename}: {error.strerror}.")

    only = None if source.is_dir() else source.stem
    others: Counter[str] = Counter()
    visited: set[Path] = set()
    for folder, subfolders, names in os.walk(
        source.parent if only else source, onerror=refuse, followlinks=True
    ):
        real = Path(folder).resolve()
        visible = (name for name in subfolders if not name.startswith((".", "__MACOSX")))
        subfolders[:] = [] if only or real in visited else sorted(visible)
        by_stem: dict[str, Files] = defaultdict(dict)
        for name in () if real in visited else sorted(names):
            stem, _, ending = name.rpartition(".")
            suffix = f".{ending.lower()}"
            is_wanted = stem == only if only else stem and not stem.startswith(".")
            if is_wanted and suffix in SUFFIXES:
                by_stem[stem][suffix] = Path(folder, name)
            elif is_wanted and not only and suffix != ".conf":
                others[suffix] += stem.lower() not in _NOT_DOCUMENTS
        visited.add(real)
        for files in by_stem.values():
            if ".txt" in files:
                yield files
            else:
                notes += [f"{path}: left out, as it has no .txt" for path in files.values()]
    if kinds := ", ".join(f"{count:,} {suffix}" for suffix, count in others.items() if count):
        notes.append(f"{source}: only .txt files are read; passed over {kinds}")
