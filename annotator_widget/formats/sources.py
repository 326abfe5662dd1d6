"""Telling what kind of source a user has given, and reading it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from annotator_widget.corpus.documents import Status
from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.corpus.splitting import Split
from annotator_widget.formats.brat.folders import SUFFIXES, read_brat
from annotator_widget.formats.loaded import Corpus, ReadOptions
from annotator_widget.formats.strings import read_strings

Source = str | os.PathLike[str] | Iterable[str | os.PathLike[str]] | Mapping[str, str]
# A mistyped path must not become a one-word document.
_LIKE_A_PATH = re.compile(
    r"[\w.~:\\/-]+(?<![.:])|.{1,200}(?:[\\/]|\.(?:txt|ann|csv))", re.ASCII | re.I
)
_PLAINLY_A_PATH = re.compile(r"[^\s:]*[\\/][^\s]*\.txt", re.I)


def read(
    *sources: Source, split: Split = "sentences", status: Status | None = None, language: str = "en"
) -> Corpus:
    """Read folders, `.txt` files, strings, lists of these, or a mapping from id to text."""
    options = ReadOptions(split, status, language)
    paths: list[Path] = []
    texts: list[tuple[object | None, object]] = []
    for source in sources:
        if isinstance(source, str) and (os.path.exists(source) or _LIKE_A_PATH.fullmatch(source)):  # noqa: PTH110
            paths.append(Path(source))
        elif isinstance(source, os.PathLike):
            paths.append(Path(source))
        elif isinstance(source, Mapping):
            texts += source.items()
        elif isinstance(source, str):
            texts.append((None, source))
        elif hasattr(source, "columns"):
            raise AnnotatorError("Pass the table's text column, as in table['text'].")
        elif isinstance(source, Iterable):
            items = list(source)
            # A text such as "tests" may happen to name a folder, so a list is paths or is texts.
            if all(map(_is_path, items)):
                paths += map(Path, items)
            else:
                texts += [(None, item) for item in items]
        else:
            raise AnnotatorError(f"Cannot read {source!r:.40}. Give a folder, a file or texts.")
    corpus = Corpus(list(read_strings(texts, options)))
    for path in paths:
        part = read_brat(_checked(path.expanduser()), options)
        corpus.loaded += part.loaded
        corpus.notes += part.notes
        corpus.schema = corpus.schema.merged(part.schema)
    corpus.schema = corpus.schema.covering(d.annotations for d in corpus.documents)
    return corpus


def _is_path(item: object) -> bool:
    if isinstance(item, str):
        return os.path.exists(item) or bool(_PLAINLY_A_PATH.fullmatch(item))  # noqa: PTH110
    return isinstance(item, os.PathLike)


def _checked(path: Path) -> Path:
    if not path.exists():
        raise AnnotatorError(
            f"There is no file or folder {str(path)!r}. If it is a text, pass it in a list."
        )
    if not path.is_dir() and path.suffix.lower() not in SUFFIXES:
        raise AnnotatorError(f"Cannot read {path}: give a .txt file, or a folder of them.")
    return path
