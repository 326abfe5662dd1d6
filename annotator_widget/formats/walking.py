"""Finding the files in a folder, and those that belong to one brat document."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from annotator_widget.corpus.errors import AnnotatorError

# Without an `.ann`, brat reads these, in this order.
PARTS = (".a1", ".a2", ".co", ".rel")
SUFFIXES = (".txt", ".ann", *PARTS)
# The paths of one document's files, by lower-case suffix. Strings, as there may be a million.
Files = dict[str, str]
_NOT_DOCUMENTS = (
    "readme",
    "license",
    "licence",
    "annotator-widget",
    "project",
    "thumbs",
    "desktop",
)
# Hidden files, Office's locks, and what macOS adds to a zip.
_STRAYS = (".", "~$", "__MACOSX")


@dataclass
class Listing:
    documents: list[Files] = field(default_factory=list)
    others: list[Path] = field(default_factory=list)
    # Whether there is a text other than a README or a licence.
    has_texts: bool = False


def list_files(source: Path) -> Listing:
    """`source` is a folder, or one of a document's files."""

    def refuse(error: OSError) -> None:
        raise AnnotatorError(f"Cannot read {error.filename}: {error.strerror}.")

    only = None if source.is_dir() else source.stem
    listing = Listing()
    visited: set[Path] = set()
    for folder, subfolders, names in os.walk(
        source.parent if only else source, onerror=refuse, followlinks=True
    ):
        real = Path(folder).resolve()
        visible = (name for name in subfolders if not name.startswith(_STRAYS))
        subfolders[:] = [] if only or real in visited else sorted(visible)
        by_stem: dict[str, Files] = defaultdict(dict)
        prefix = "" if folder == "." else os.path.join(folder, "")  # noqa: PTH118
        for name in () if real in visited else sorted(names):
            stem, _, ending = name.rpartition(".")
            suffix, is_about_them = f".{ending.lower()}", stem.lower() in _NOT_DOCUMENTS
            is_wanted = stem == only if only else stem and not stem.startswith(_STRAYS)
            if is_wanted and suffix in SUFFIXES:
                by_stem[stem][suffix] = prefix + name
                listing.has_texts |= suffix == ".txt" and not is_about_them
            elif is_wanted and not (only or is_about_them or suffix == ".conf"):
                listing.others.append(Path(folder, name))
        visited.add(real)
        listing.documents += by_stem.values()
    listing.has_texts |= bool(listing.documents) and not listing.others
    return listing


def passed_over(folder: Path, paths: Iterable[Path]) -> list[str]:
    endings = Counter(path.suffix.lower() for path in paths)
    kinds = ", ".join(f"{count:,} {ending}" for ending, count in endings.items())
    return [f"{folder}: passed over {kinds}"] if kinds else []
