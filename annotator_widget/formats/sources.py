"""Telling what kind of source a user has given, and reading it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from os.path import exists
from pathlib import Path

from annotator_widget.corpus.documents import Status
from annotator_widget.corpus.errors import AnnotatorError, require_choice
from annotator_widget.corpus.schema import Schema
from annotator_widget.corpus.splitting import Split
from annotator_widget.formats.brat.conf_reading import read_configuration
from annotator_widget.formats.brat.folders import read_brat
from annotator_widget.formats.brat.names import with_imported_names
from annotator_widget.formats.brat.walking import SUFFIXES
from annotator_widget.formats.loaded import Corpus, ReadOptions
from annotator_widget.formats.strings import read_strings

Source = str | os.PathLike[str] | Iterable[str | os.PathLike[str]] | Mapping[str, str]
# A mistyped path must not become a document. Up to four words with a slash in the first, or with
# a file's ending, are plainly one; a lone word with no sentence punctuation may be.
_PLAINLY_A_PATH = re.compile(
    r"(?!\w+://)(?:[^\s\\/]*[\\/]\S*(?: \S+){0,3}(?<![.!?])|(?:\S+ ){0,3}\S+(?:[\\/]|\.[a-z]{2,4}))"
)
_ONE_WORD = re.compile(r"[\w.~*\-](?<![\u0e00-\uffff])[\w.~*\-]*(?<!\.)")
_LONGEST_PATH = 300


def read(
    *sources: Source | Corpus,
    split: Split = "sentences",
    status: Status | None = None,
    language: str = "en",
    annotations: bool = True,
) -> Corpus:
    """Read folders, `.txt` files, strings, lists of these, or a mapping from id to text.

    `status` replaces the one that the source implies. `annotations=False` reads texts alone.
    """
    options = ReadOptions(split, language, annotations)
    if status is not None:
        require_choice("status", status, ("done", "draft"))
    corpus = Corpus()
    for source in sources:
        for part in _read_source(source, options):
            corpus.loaded += part.loaded
            corpus.notes += part.notes
            corpus.schema = corpus.schema.merged(part.schema)
    corpus.schema = corpus.schema.covering(document.annotations for document in corpus.documents)
    if status is not None:
        corpus.loaded = [
            replace(item, document=item.document.with_status(status), status_given=True)
            for item in corpus.loaded
        ]
    if split != "sentences":
        corpus.loaded = [replace(item, split_given=True) for item in corpus.loaded]
    return corpus


def read_schema(source: Schema | str | os.PathLike[str]) -> Schema:
    """The schema itself, or that of an `annotation.conf` or of the folder that holds one."""
    if isinstance(source, Schema):
        return source
    if not isinstance(source, str | os.PathLike):
        raise AnnotatorError("A schema is aw.Schema(...), or the path of an annotation.conf.")
    path = Path(source).expanduser()
    configuration = read_configuration(path / "annotation.conf" if path.is_dir() else path)
    if configuration.problems:
        raise AnnotatorError(f"{configuration.problems[0]}.")
    return with_imported_names(configuration.schema, configuration.labels)


def _read_source(source: object, options: ReadOptions) -> list[Corpus]:
    if isinstance(source, Corpus):
        return [source]
    if isinstance(source, Mapping):
        return [Corpus(list(read_strings(source.items(), options)))]
    if hasattr(source, "columns"):
        raise AnnotatorError("Pass the table's text column, as in table['text'].")
    if isinstance(source, str | os.PathLike):
        items, are_paths = [source], _could_be_path(source)
    elif isinstance(source, Iterable) and not isinstance(source, bytes):
        # A text such as "tests" may happen to name a folder, so a list is all paths or all texts.
        items = list(source)
        are_paths = all(map(_could_be_path, items)) and any(map(_is_path, items))
    else:
        raise AnnotatorError(f"Cannot read {source!r:.40}. Give a folder, a file or texts.")
    if are_paths:
        return [read_brat(_checked(item), options) for item in items]
    return [Corpus(list(read_strings(((None, item) for item in items), options)))]


def _is_path(item: object) -> bool:
    if isinstance(item, str):
        return exists(item) or bool(len(item) < _LONGEST_PATH and _PLAINLY_A_PATH.fullmatch(item))  # noqa: PTH110
    return isinstance(item, os.PathLike)


def _could_be_path(item: object) -> bool:
    return _is_path(item) or (isinstance(item, str) and bool(_ONE_WORD.fullmatch(item)))


def _checked(source: str | os.PathLike[str]) -> Path:
    path = Path(source).expanduser()
    # Unlike Path.exists, this does not raise on a name that is too long.
    if not exists(path):  # noqa: PTH110
        hint = " To add that as a text, pass {'its id': text}." * isinstance(source, str)
        raise AnnotatorError(f"There is no file or folder {str(path)!r:.300}.{hint}")
    if not path.is_dir() and path.suffix.lower() not in SUFFIXES:
        raise AnnotatorError(f"Cannot read {path}: give a .txt file, or a folder of them.")
    return path
