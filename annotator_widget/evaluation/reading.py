"""Reading annotations that are to be scored or replayed."""

from __future__ import annotations

import os
import re
import warnings
from dataclasses import replace
from os.path import realpath
from pathlib import Path

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.errors import AnnotatorError, AnnotatorWarning
from annotator_widget.corpus.splitting import Split
from annotator_widget.formats.brat.standoff import read_standoff
from annotator_widget.formats.loaded import Corpus
from annotator_widget.formats.sources import read

Annotated = str | os.PathLike[str] | Corpus
_MOST_WARNINGS = 10
# An import leaves these out, but shared tasks count them: a relation whose id has no number,
# and a set that joins an entity to itself.
_UNNUMBERED = re.compile(r"R(?=\t)")
_LOOP = re.compile(r"\*\t(\S+) (\S+) \2(?=\s*$)")
_LOOSE_ID = "R0@"


def read_annotated(
    source: Annotated, what: str, *, split: Split, language: str = "en", as_imported: bool = False
) -> Corpus:
    """Read a brat folder or file, and warn of what the reader left out or changed."""
    if not isinstance(source, str | os.PathLike | Corpus):
        raise AnnotatorError(
            f"{what} must be a brat folder, a .txt file or what read() gives, not {source!r:.40}."
        )
    if isinstance(source, Corpus):
        corpus = replace(source, notes=[])
    elif Path(source).expanduser().exists():
        corpus = read(Path(source), split=split, language=language)
    else:
        raise AnnotatorError(f"There is no file or folder {os.fspath(source)!r}.")
    if not as_imported:
        corpus = _with_loose_relations(corpus)
    notes = corpus.notes[:_MOST_WARNINGS]
    if more := len(corpus.notes) - len(notes):
        notes.append(f"{source}: {more} more notes; read() lists them all in .notes")
    for note in notes:
        note = note.replace("kept for export, not trained on", "left out")
        warnings.warn(note, AnnotatorWarning, stacklevel=3)
    return corpus


def _with_loose_relations(corpus: Corpus) -> Corpus:
    names = {label.alias: label.name for label in corpus.schema.relations if label.alias}
    loaded, settled = [], set()
    for item in corpus.loaded:
        document = item.document
        lines = document.standoff.splitlines(keepends=True)
        mended = [_mended(line, number) for number, line in enumerate(lines, 1)]
        if mended != lines:
            found = read_standoff("".join(mended), document.text, names).annotations.relations
            loose = [link for link in found if link.id.startswith(_LOOSE_ID)]
            known = document.annotations
            annotations = Annotations.linked(known.entities, [*known.relations, *loose])
            document = replace(document, annotations=annotations)
            file = Path(item.path).with_suffix(".ann") if item.path else ""
            settled |= {realpath(f"{file}, line {r.id.removeprefix(_LOOSE_ID)}") for r in loose}
        loaded.append(replace(item, document=document))
    notes = [n for n in corpus.notes if realpath(n.partition(": ")[0]) not in settled]
    return Corpus(loaded, corpus.schema, notes)


def _mended(line: str, number: int) -> str:
    id_ = f"{_LOOSE_ID}{number}"
    if loop := _LOOP.match(line):
        return loop.expand(rf"{id_}\t\1 Arg1:\2 Arg2:\2") + line[loop.end() :]
    return id_ + line[1:] if _UNNUMBERED.match(line) else line
