"""Writing an export so that it replaces only what an earlier export wrote."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from pathlib import Path

from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.formats.manifest import MANIFEST, Entry, Manifest, checksum, read_manifest

_STAGING = ".annotator-widget-export-"


def write_folder(
    folder: Path,
    files: Mapping[str, bytes],
    entries: dict[str, Entry],
    writer: str,
    documents: Collection[str] = (),
) -> list[str]:
    """Write `files` and their manifest. A refusal or a full disk changes nothing.

    A folder takes files from one `writer` only. What it wrote earlier for any of `documents`, and
    does not write now, is removed; the names of those files are returned.
    """
    try:
        root = folder.resolve()
        earlier = read_manifest(root / MANIFEST) if (root / MANIFEST).exists() else Manifest(writer)
        if earlier.writer != writer:
            raise AnnotatorError(
                f"{folder} holds the output of another project or of `predict`. Nothing was "
                "written. Delete it, or choose another folder."
            )
        return _update(root, earlier, files, entries, documents)
    except OSError as error:
        told = f"Cannot write {error.filename or folder}: {error.strerror}."
        raise AnnotatorError(told) from error


def _update(
    root: Path,
    earlier: Manifest,
    files: Mapping[str, bytes],
    entries: dict[str, Entry],
    documents: Collection[str],
) -> list[str]:
    wanted = {name: checksum(data) for name, data in files.items()}
    present = _checksums(root, {*wanted, *earlier.checksums, *earlier.texts})
    ours = {name for name, sum_ in present.items() if sum_ in earlier.checksums.get(name, ())}
    changing = [name for name in wanted if present.get(name) != wanted[name]]
    if foreign := sorted(name for name in changing if name in present and name not in ours):
        more = f" (and {len(foreign) - 1:,} more)" if len(foreign) > 1 else ""
        raise AnnotatorError(
            f"{root / foreign[0]}{more} was not written by an export, or has been changed since. "
            "Nothing was written. Move it, or choose another folder."
        )
    # An outdated text stays with its annotations if someone has edited either of them.
    edited = {_stem(name) for name in present.keys() - ours}
    stems = {_stem(name) for name, entry in earlier.texts.items() if entry.document in documents}
    stems -= edited
    outdated = {name for name in ours - wanted.keys() if _stem(name) in stems}
    remaining = present.keys() - outdated
    texts = {name: entry for name, entry in earlier.texts.items() if name in remaining} | entries
    # A file that was there first, even with the very same content, does not become ours.
    after = {name: sums for name, sums in earlier.checksums.items() if name in remaining}
    after |= {name: [wanted[name]] for name in wanted if name in ours or name not in present}
    # Until the last step either version of a file is ours, so a killed export can be run again.
    during = after | {name: [*after.get(name, ()), present[name]] for name in ours}
    steps = [
        (MANIFEST, Manifest(earlier.writer, during, earlier.texts | texts).to_bytes()),
        *((name, files[name]) for name in changing),
        *((name, None) for name in outdated),
        (MANIFEST, Manifest(earlier.writer, after, texts).to_bytes()),
    ]
    _stage_and_apply(root, steps)
    return sorted(outdated)


def _stage_and_apply(root: Path, steps: Sequence[tuple[str, bytes | None]]) -> None:
    """Put each content in place, in order, once all are written. None removes the file."""
    for parent in {(root / name).parent for name, _ in steps}:
        parent.mkdir(parents=True, exist_ok=True)
    for leftover in root.glob(f"{_STAGING}*"):
        shutil.rmtree(leftover)
    with tempfile.TemporaryDirectory(prefix=_STAGING, dir=root) as staging:
        for number, (_, data) in enumerate(steps):
            if data is not None:
                Path(staging, str(number)).write_bytes(data)
        for number, (name, data) in enumerate(steps):
            if data is None:
                (root / name).unlink()
            else:
                Path(staging, str(number)).replace(root / name)


def _stem(name: str) -> str:
    return name.rpartition(".")[0]


def _checksums(root: Path, names: set[str]) -> dict[str, str]:
    @cache
    def is_inside(parent: Path) -> bool:
        return parent.resolve().is_relative_to(root)

    found = {}
    for name in names:
        path = root / name
        if not is_inside(path.parent):
            raise AnnotatorError(f"{path} lies outside {root}. Nothing was written.")
        if path.exists():
            found[name] = checksum(path.read_bytes())
    return found
