"""Writing an export so that it replaces only what an earlier export wrote."""

from __future__ import annotations

import glob
import shutil
import tempfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.corpus.schema import Schema
from annotator_widget.formats.manifest import (
    MANIFEST,
    Dataset,
    Entry,
    Manifest,
    checksum,
    file_checksum,
    read_manifest,
)

_STAGING = ".annotator-widget-export-"


@contextmanager
def open_output(folder: Path, writer: str) -> Iterator[Output]:
    """Nothing in `folder` changes before `Output.finish`. It takes files from one `writer` only."""
    try:
        root = folder.resolve()
        earlier = Manifest(writer)
        if (root / MANIFEST).exists():
            earlier = read_manifest(root / MANIFEST, for_writing=True)
        if earlier.writer != writer:
            raise AnnotatorError(
                f"{folder} holds the output of another project or of `predict`. Nothing was "
                "written. Delete it, or choose another folder."
            )
        if root.exists() and not root.is_dir():
            raise AnnotatorError(f"{folder} is a file. An export needs a folder.")
        # A new folder is built beside its place, and then appears whole.
        beside = f"{_STAGING}{root.name[:100]}-"
        home, prefix = (root, _STAGING) if root.exists() else (root.parent, beside)
        home.mkdir(parents=True, exist_ok=True)
        killed = (*root.glob(f"{_STAGING}*"), *root.parent.glob(glob.escape(beside) + "?" * 8))
        for leftover in killed:
            shutil.rmtree(leftover)
        with tempfile.TemporaryDirectory(prefix=prefix, dir=home) as staging:
            yield Output(root, Path(staging, "files"), earlier)
    except OSError as error:
        told = f"Cannot write {error.filename or folder}: {error.strerror}."
        raise AnnotatorError(told) from error


def write_folder(
    folder: Path, files: Mapping[str, bytes], entries: dict[str, Entry], writer: str
) -> None:
    with open_output(folder, writer) as output:
        for name, data in files.items():
            output[name] = data
        output.texts = entries
        output.finish()


class Output:
    """Files that wait in a staging folder, and what the manifest will say of them."""

    def __init__(self, root: Path, staging: Path, earlier: Manifest) -> None:
        self._root, self._staging, self.earlier = root, staging, earlier
        self._sums: dict[str, str | None] = {}
        self._folders: set[str] = set()
        self.texts: dict[str, Entry] = {}
        self.datasets: dict[str, Dataset] = {}
        self.schema = Schema()

    def __setitem__(self, name: str, data: bytes) -> None:
        self.path(name).write_bytes(data)
        self._sums[name] = checksum(data)

    def path(self, name: str) -> Path:
        """Where to write the file that will have this path within the export."""
        self._sums[name] = None
        return self._staged(name)

    def spare_if_edited(self, name: str) -> bool:
        """Do not write this file after all if someone has changed it, and say so."""
        path = self._root / name
        is_edited = path.exists() and file_checksum(path) not in self.earlier.checksums.get(
            name, ()
        )
        if is_edited:
            del self._sums[name]
        return is_edited

    def finish(self, documents: Collection[str] = ()) -> list[str]:
        """Put the files in place, and return the names of the outdated ones that were removed.

        Outdated is what was written earlier in the same format and is not now; of brat texts,
        only those of `documents`.
        """
        root, earlier = self._root, self.earlier
        wanted = {n: sum_ or file_checksum(self._staging / n) for n, sum_ in self._sums.items()}
        present = _checksums(root, {*wanted, *earlier.checksums, *earlier.texts})
        ours = {name for name, sum_ in present.items() if sum_ in earlier.checksums.get(name, ())}
        changing = [name for name in wanted if present.get(name) != wanted[name]]
        if foreign := sorted(name for name in changing if name in present and name not in ours):
            more = f" (and {len(foreign) - 1:,} more)" if len(foreign) > 1 else ""
            raise AnnotatorError(
                f"{root / foreign[0]}{more} was not written by an export, or has been changed "
                "since. Nothing was written. Move it, or choose another folder."
            )
        outdated = self._outdated(ours, present.keys() - ours, documents) - wanted.keys()
        remaining = present.keys() - outdated
        # A file that was there first, even with the very same content, does not become ours.
        sums = {name: sums for name, sums in earlier.checksums.items() if name in remaining}
        sums |= {name: [wanted[name]] for name in wanted if name in ours or name not in present}
        after = Manifest(
            earlier.writer,
            sums,
            {name: one for name, one in earlier.texts.items() if name in remaining} | self.texts,
            {n: one for n, one in earlier.datasets.items() if n in remaining} | self.datasets,
            self.schema if self.datasets else earlier.schema,
        )
        if not root.exists():
            self._staged(MANIFEST).write_bytes(after.to_bytes())
            self._staging.rename(root)
            return []
        # Until the last step either version of a file is ours, so a killed export can be run again.
        during = replace(
            after,
            checksums=sums | {name: [*sums.get(name, ()), present[name]] for name in ours},
            texts=earlier.texts | after.texts,
            datasets=earlier.datasets | after.datasets,
            under_way=True,
        )
        self._swap(during, changing, outdated, after)
        return sorted(outdated)

    def _staged(self, name: str) -> Path:
        path, folder = self._staging / name, name.rpartition("/")[0]
        if folder not in self._folders:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._folders.add(folder)
        return path

    def _outdated(self, ours: set[str], edited: set[str], documents: Collection[str]) -> set[str]:
        stems = {
            _stem(name) for name, one in self.earlier.texts.items() if one.document in documents
        }
        # An outdated text stays with its annotations if someone has edited either of them.
        stems -= set(map(_stem, edited))
        formats = {dataset.format for dataset in self.datasets.values()}
        datasets = self.earlier.datasets
        return {
            name
            for name in ours
            if (datasets[name].format in formats if name in datasets else _stem(name) in stems)
        }

    def _swap(
        self, during: Manifest, changing: list[str], outdated: set[str], after: Manifest
    ) -> None:
        root, first, last = self._root, self._staging.with_name("1"), self._staging.with_name("2")
        first.write_bytes(during.to_bytes())
        last.write_bytes(after.to_bytes())
        for folder in self._folders:
            (root / folder).mkdir(parents=True, exist_ok=True)
        first.replace(root / MANIFEST)
        # A text goes before its annotations and comes after them, so no pair is ever mismatched.
        texts = [name for name in changing if name.endswith(".txt")]
        for name in (*texts, *sorted(outdated, key=lambda name: not name.endswith(".txt"))):
            (root / name).unlink(missing_ok=True)
        for name in sorted(changing, key=lambda name: name.endswith(".txt")):
            (self._staging / name).replace(root / name)
        last.replace(root / MANIFEST)
        # brat would list an emptied folder as a collection.
        for emptied in sorted({up for name in outdated for up in Path(name).parents}, reverse=True):
            with suppress(OSError):
                (root / emptied).rmdir()


def _stem(name: str) -> str:
    return name.rpartition(".")[0]


def _checksums(root: Path, names: set[str]) -> dict[str, str]:
    @cache
    def is_inside(parent: Path) -> bool:
        return parent.resolve().is_relative_to(root)

    found = {}
    for name in names if root.exists() else ():
        path = root / name
        if not is_inside(path.parent):
            raise AnnotatorError(f"{path} lies outside {root}. Nothing was written.")
        if path.exists():
            found[name] = file_checksum(path)
    return found
