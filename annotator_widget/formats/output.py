"""Writing an export so that it replaces only what an earlier export wrote."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.formats.manifest import MANIFEST, Entry, Manifest, checksum, read_manifest

_STAGING = ".annotator-widget-export-"


def write_folder(folder: Path, files: Mapping[str, bytes], entries: dict[str, Entry]) -> None:
    """Write `files` and their manifest, and remove those of the last export that are outdated.

    Every file is staged before any is put in place, so a refusal or a full disk changes nothing.
    """
    try:
        _write(folder, files, entries)
    except OSError as error:
        raise AnnotatorError(
            f"Cannot write {error.filename or folder}: {error.strerror}."
        ) from error


def _write(folder: Path, files: Mapping[str, bytes], entries: dict[str, Entry]) -> None:
    root = folder.resolve()
    earlier = read_manifest(root / MANIFEST) if (root / MANIFEST).exists() else Manifest()
    wanted = {name: checksum(data) for name, data in files.items()}
    present = _checksums(root, {*wanted, *earlier.checksums})
    ours = {name for name, sum_ in present.items() if sum_ in earlier.checksums.get(name, ())}
    changing = [name for name in wanted if present.get(name) != wanted[name]]
    # An outdated text stays with its annotations if someone has edited either of them.
    edited = {name.rpartition(".")[0] for name in present.keys() - ours - wanted.keys()}
    outdated = [name for name in ours - wanted.keys() if name.rpartition(".")[0] not in edited]
    if foreign := sorted(name for name in changing if name in present and name not in ours):
        more = f" (and {len(foreign) - 1:,} more)" if len(foreign) > 1 else ""
        raise AnnotatorError(
            f"{folder / foreign[0]}{more} was not written by an export, or has been changed since. "
            "Nothing was written. Move it, or export to another folder."
        )

    # A file that was there already, with the very same content, is still not ours to replace.
    owned = {name: [wanted[name]] for name in wanted if name in ours or name not in present}
    root.mkdir(parents=True, exist_ok=True)
    for leftover in root.glob(f"{_STAGING}*"):
        shutil.rmtree(leftover)
    with tempfile.TemporaryDirectory(prefix=_STAGING, dir=root) as staging:
        # Until the last step either version of a file is ours, so a killed export can be rerun.
        both = {name: [*owned.get(name, ()), present[name]] for name in ours}
        steps = [
            (MANIFEST, Manifest(owned | both, entries).to_bytes()),
            *((name, files[name]) for name in changing),
            (MANIFEST, Manifest(owned, entries).to_bytes()),
        ]
        for number, (_, data) in enumerate(steps):
            Path(staging, str(number)).write_bytes(data)
        for parent in {(root / name).parent for name in changing}:
            parent.mkdir(parents=True, exist_ok=True)
        for number, (name, _) in enumerate(steps):
            if number == len(steps) - 1:
                for old in outdated:
                    (root / old).unlink()
            Path(staging, str(number)).replace(root / name)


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
