"""Telling what kind of source a user has given, and reading it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from io import IOBase
from itertools import chain, islice
from os.path import exists
from pathlib import Path
from typing import Any

from tqdm import tqdm

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.documents import Status
from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.corpus.schema import Schema
from annotator_widget.corpus.splitting import Split
from annotator_widget.formats.brat.conf_reading import read_configuration
from annotator_widget.formats.brat.names import with_imported_names
from annotator_widget.formats.files import read_path
from annotator_widget.formats.loaded import Corpus, Loaded, ReadOptions
from annotator_widget.formats.readers.building import Record, build
from annotator_widget.formats.readers.frames import is_table, read_table
from annotator_widget.formats.readers.rows import as_row, read_rows
from annotator_widget.formats.readers.values import plain
from annotator_widget.formats.reading import Reading, safe_name

# Iterables include texts, paths, records, spaCy documents and DataFrames.
Source = str | os.PathLike[str] | Iterable[Any] | Mapping[str, str] | Corpus
# A mistyped path must not become a document. Up to four words with a slash in the first, or with
# a file's ending, are plainly one; a lone word with no sentence punctuation may be.
_PLAINLY_A_PATH = re.compile(
    r"(?!\w+://)(?:[^\s\\/]*[\\/]\S*(?: \S+){0,3}(?<![.!?])"
    r"|(?:\S+ ){0,3}\S+(?:[\\/]|\.[a-z]{2,4}|\.(?i:csv|tsv|txt|jsonl?|xlsx|parquet|conll|spacy)))"
)
_ONE_WORD = re.compile(r"[\w.~*\-](?<![\u0e00-\uffff])[\w.~*\-]*(?<!\.)")
_LONGEST_PATH = 300


def read(
    *sources: Source,
    split: Split = "sentences",
    status: Status | None = None,
    language: str = "en",
    column: str | Sequence[str] | None = None,
    id_column: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
    annotations: bool = True,
) -> Corpus:
    """Read what `Project.add` takes, with the same options, into memory.

    `status` replaces the one that the source implies. `annotations=False` reads texts alone.
    """
    options = ReadOptions(split, language, status, column, id_column, format, encoding, annotations)
    stream = Stream(sources, options)
    return Corpus(list(stream), stream.widened(Schema()), stream.notes)


class Stream:
    """The documents of some sources, one at a time. Notes and labels are complete at the end."""

    def __init__(self, sources: Sequence[Source], options: ReadOptions) -> None:
        self._sources, self._reading = sources, Reading(options)
        self.notes, self.status = self._reading.notes, options.status
        self._uses: set[object] = set()
        # Enough annotations to show every label and pairing, so that not all need be kept.
        self._examples: list[Annotations] = []

    def __iter__(self) -> Iterator[Loaded]:
        options = self._reading.options
        hidden = not options.progress
        with tqdm(desc="Reading", unit=" sentences", delay=2, leave=False, disable=hidden) as bar:
            for source in self._sources:
                for loaded in _read_source(source, self._reading):
                    if options.status is not None:
                        document = loaded.document.with_status(options.status)
                        loaded = replace(loaded, document=document, status_given=True)
                    if options.split != "sentences":
                        loaded = replace(loaded, split_given=True)
                    if loaded.document.annotations.entities:
                        self._note_uses(loaded.document.annotations)
                    bar.update(len(loaded.document.ranges))
                    yield loaded
                self._reading.end_source(source if isinstance(source, str | Path) else "The source")

    def widened(self, schema: Schema) -> Schema:
        """`schema`, with all that the sources declare or use."""
        return schema.merged(self._reading.declared).covering(self._examples)

    def _note_uses(self, annotations: Annotations) -> None:
        label_of = {entity.id: entity.label for entity in annotations.entities}
        uses: set[object] = {(entity.label, entity.attributes) for entity in annotations.entities}
        uses |= {(r.label, label_of[r.source], label_of[r.target]) for r in annotations.relations}
        if not uses <= self._uses:
            self._uses |= uses
            self._examples.append(annotations)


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


def _read_source(source: Any, reading: Reading) -> Iterable[Loaded]:
    if isinstance(source, Corpus):
        reading.notes += source.notes
        reading.declared = reading.declared.merged(source.schema)
        return source.loaded
    if _is_spacy(source):
        return _read_spacy(source, reading)
    if is_table(source):
        return read_table(source, reading)
    if isinstance(source, IOBase):
        raise AnnotatorError("Give the file's path, not an open file.")
    if isinstance(source, Mapping):
        return _read_strings(source.items(), reading)
    if isinstance(source, str | os.PathLike):
        items, are_paths = [source], _could_be_path(source)
    elif isinstance(source, Iterable) and not isinstance(source, bytes):
        rest = iter(source)
        items = list(islice(rest, 1))
        if items and (_is_spacy(items[0]) or _is_spacy_with_context(items[0])):
            return _read_spacy(chain(items, rest), reading)
        if items and isinstance(items[0], Mapping | tuple | list):
            numbered = ((f"Record {n}", one) for n, one in enumerate(chain(items, rest), 1))
            rows = ((place, as_row(plain(one), place)) for place, one in numbered)
            return read_rows(rows, "The list", reading)
        items += rest
        # A text such as "tests" may happen to name a folder, so a list is all paths or all texts.
        are_paths = all(map(_could_be_path, items)) and any(map(_is_path, items))
    else:
        raise AnnotatorError(
            f"Cannot read {source!r:.40}. Give a folder, a file, a table or texts."
        )
    if are_paths:
        return chain.from_iterable(read_path(path, reading) for path in list(map(_checked, items)))
    return _read_strings(((None, item) for item in items), reading)


def _is_spacy(source: object) -> bool:
    # Told by name, since importing spaCy takes a second.
    return type(source).__module__.startswith("spacy.")


def _is_spacy_with_context(item: object) -> bool:
    return isinstance(item, tuple) and len(item) == 2 and _is_spacy(item[0])


def _read_spacy(source: Any, reading: Reading) -> Iterator[Loaded]:
    from annotator_widget.formats.readers.spacy_docs import read_docs

    return read_docs(source, reading)


def _read_strings(texts: Iterable[tuple[object, object]], reading: Reading) -> Iterator[Loaded]:
    for index, (id_, text) in enumerate(texts):
        place = f"Text {index}" if id_ is None else f"The text {id_!r}"
        if not isinstance(text, str):
            raise AnnotatorError(f"{place} is {text!r:.40}, not a string.")
        record = Record(place, text, id_)
        if id_ is not None and safe_name(str(id_)) != str(id_):
            record.metadata = {"id": str(id_)}
        yield build(record, reading)


def _is_path(item: object) -> bool:
    if isinstance(item, str):
        return exists(item) or bool(len(item) < _LONGEST_PATH and _PLAINLY_A_PATH.fullmatch(item))  # noqa: PTH110
    return isinstance(item, os.PathLike)


def _could_be_path(item: object) -> bool:
    is_word = isinstance(item, str) and len(item) < _LONGEST_PATH and _ONE_WORD.fullmatch(item)
    return bool(is_word) or _is_path(item)


def _checked(source: str | os.PathLike[str]) -> Path:
    path = Path(source).expanduser()
    # Unlike Path.exists, this does not raise on a name that is too long.
    if not exists(path):  # noqa: PTH110
        hint = " To add that as a text, pass {'its id': text}." * isinstance(source, str)
        raise AnnotatorError(f"There is no file or folder {str(path)!r:.300}.{hint}")
    return path
