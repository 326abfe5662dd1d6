"""Telling which column of a table holds the text, and which the id."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.corpus.words import word_spans
from annotator_widget.formats.loaded import ReadOptions

# These are the text whatever else there is.
_TEXT = frozenset("text texts texto texte testo tekst текст 文本 テキスト 텍스트".split())
# These are, unless another column has longer texts.
_OFTEN_TEXT = frozenset(
    """sentence sentences abstract body content contents fulltext paragraph passage document note
    notes report review comment message tweet utterance description data 内容 句子""".split()
)
_IDS = "id docid documentid pmid uid uuid noteid textid sentenceid 编号".split()
_NUMBER = re.compile(r"[\W\d_]*\d[\W\d_]*(?:T[\W\d]*Z?)?")
_WORDS_IN_A_NAME = 5


@dataclass(frozen=True)
class Columns:
    text: list[str]
    id: str | None


def folded(name: object) -> str:
    return re.sub(r"[\W_]+", "", str(name)).casefold()


def names_text(name: object, options: ReadOptions) -> bool:
    if given := options.columns:
        return folded(name) == folded(given[0]) != ""
    return folded(name) in _TEXT or folded(name) in _OFTEN_TEXT


def plainly_names_text(name: object) -> bool:
    return folded(name) in _TEXT


def could_be_name(cell: object) -> bool:
    """False for a sentence, which a header does not hold."""
    return len(str(cell).split()) <= _WORDS_IN_A_NAME and not (
        str(cell).rstrip().endswith(tuple(".!?。")) and len(word_spans(str(cell)[:100])) > 3
    )


def is_number(cell: object) -> bool:
    return not isinstance(cell, str) or bool(_NUMBER.fullmatch(cell[:100]))


def choose_columns(
    sample: Sequence[Mapping[str, Any]], place: str, options: ReadOptions
) -> Columns:
    names = list(dict.fromkeys(name for row in sample for name in row))

    def named(wanted: str) -> str:
        found = [n for n in names if n == wanted] or [
            n for n in names if folded(n) == folded(wanted)
        ]
        if len(found) != 1:
            raise AnnotatorError(f"{place} has no column {wanted!r}. It has {_listed(names)}.")
        return found[0]

    text = list(map(named, options.columns)) or [_obvious(sample, names, place)]
    if options.id_column is not None:
        return Columns(text, named(str(options.id_column)))
    ids = (name for id_ in _IDS for name in names if folded(name) == id_ and name not in text)
    return Columns(text, next(ids, None))


def _obvious(sample: Sequence[Mapping[str, Any]], names: list[str], place: str) -> str:
    lengths = {name: mean_words(row.get(name) for row in sample) for name in names}
    plainly = list(filter(plainly_names_text, names))
    if len(plainly) == 1:
        return plainly[0]
    worded = [name for name in names if lengths[name] and folded(name) not in _IDS]
    worded.sort(key=lambda name: -lengths[name])
    # Single words beside other columns are categories: the text's column may be missing.
    if len(worded) == 1 and (
        len(names) == 1 or lengths[worded[0]] >= 2 or folded(worded[0]) in _OFTEN_TEXT
    ):
        return worded[0]
    if len(worded) > 1:
        longest, runner_up = (lengths[name] for name in worded[:2])
        is_named = [folded(name) in _OFTEN_TEXT for name in worded[:2]]
        stands_out = longest >= max(4, 3 * runner_up) and is_named != [False, True]
        if is_named == [True, False] or stands_out:
            return worded[0]
    raise AnnotatorError(
        f"{place}: cannot tell which column holds the text. Name it with column=… (--column). "
        f"The columns are {_listed(names)}."
    )


def mean_words(cells: Iterable[object]) -> float:
    def words(cell: str) -> int:
        # An address or a list of annotations is long, but is not prose.
        if cell.startswith(("http://", "https://", "[{", "[[", '{"')):
            return 1
        return len(cell.split(maxsplit=500)) if cell.isascii() else len(word_spans(cell[:3000]))

    texts = [cell for cell in cells if isinstance(cell, str) and cell.strip()]
    return fmean([0 if is_number(cell) else words(cell) for cell in texts]) if texts else 0.0


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - 40:,} more" if len(names) > 40 else ""
    return (", ".join(f"{name!r:.60}" for name in names[:40]) or "none") + more
