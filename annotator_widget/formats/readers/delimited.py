"""CSV and TSV, whichever separator the file has."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.formats.loaded import Loaded, ReadOptions
from annotator_widget.formats.readers.columns import could_be_name, names_text
from annotator_widget.formats.readers.grids import (
    SAMPLE,
    Line,
    extent,
    filled,
    find_header,
    named_rows,
)
from annotator_widget.formats.readers.rows import read_rows
from annotator_widget.formats.reading import Reading
from annotator_widget.formats.text import BOM, LARGEST_FILE, lines_of

# The last stands for none: a table of one column.
_SEPARATORS = (",", ";", "\t", "|", "\x1f")
_MOST_COLUMNS = 20_000
_EXCELS_HINT = re.compile(rf'{BOM}?"?sep=([^\w\r\n"])"?[,;\t]*(?=[\r\n])')


def looks_like_table(head: str, options: ReadOptions) -> bool:
    """Excel saves a tab-separated table as `.txt`."""
    for separator in _SEPARATORS if options.columns else "\t":
        rows = [cells for _, cells in _sample(head, separator)[:3]]
        is_even = len(rows) > 1 and len(rows[0]) == len(rows[1]) > 1
        if (
            is_even
            and all(map(could_be_name, rows[0]))
            and any(names_text(n, options) for n in rows[0])
        ):
            return True
    return False


def read_delimited(path: Path, text: str, reading: Reading) -> Iterator[Loaded]:
    csv.field_size_limit(max(csv.field_size_limit(), LARGEST_FILE))
    separators: tuple[str, ...] = _SEPARATORS
    if hint := _EXCELS_HINT.match(text):
        text, separators = text[hint.end() :], (hint[1],)
    separator = max(separators, key=lambda one: _fit(text, one, reading.options))
    dialect: dict[str, Any] = {"delimiter": separator, "strict": True}
    sample = _sample(text, separator)
    header = sample[find_header(sample, reading.options)[0]][1] if sample else []
    dialect["skipinitialspace"] = len(header) > 1 and all(c[:1] == " " for c in header[1:] if c)
    if (separator == "\t" or len(header) == 1) and not _is_well_quoted(text, dialect):
        # Many programs write tab-separated text with no quoting at all.
        dialect["quoting"] = csv.QUOTE_NONE
        dialect["delimiter"] = separator if len(header) > 1 else _SEPARATORS[-1]
    rows = named_rows(_lines(path, text, dialect), f"{path}, line", reading, closed=True)
    return read_rows(rows, str(path), reading, cells_are_text=True)


def _sample(text: str, separator: str) -> list[Line]:
    cells = csv.reader(lines_of(text[: 2**20]), delimiter=separator)
    try:
        return [(n, row[:_MOST_COLUMNS]) for n, row in islice(filled(enumerate(cells)), SAMPLE)]
    except csv.Error:
        return []


def _fit(text: str, separator: str, options: ReadOptions) -> tuple[float, ...]:
    if not (sample := _sample(text, separator)):
        return ()
    index, is_named = find_header(sample, options)
    header = sample[index][1]
    fitting = [extent(cells) <= len(header) for _, cells in sample[index:]]
    has_names = all(map(could_be_name, header))
    return is_named, has_names, len(header) > 1, sum(fitting) / len(fitting), -index


def _is_well_quoted(text: str, dialect: dict[str, Any]) -> bool:
    if '"' not in text:
        return True
    try:
        rows = sum(1 for cells in csv.reader(lines_of(text), **dialect) if cells)
    except csv.Error:
        return False
    # Two stray quotation marks can pair up, and swallow the full rows between them.
    tabs = Counter(line.count("\t") for line in lines_of(text) if line.strip("\r\n"))
    return len(tabs) > 1 or 0 in tabs or rows == tabs.total()


def _lines(path: Path, text: str, dialect: dict[str, Any]) -> Iterator[Line]:
    reader = csv.reader(lines_of(text), **dialect)
    number = 1
    try:
        for cells in reader:
            if len(cells) > _MOST_COLUMNS:
                raise AnnotatorError(f"{path}, line {number} has over {_MOST_COLUMNS:,} cells.")
            yield number, cells
            number = reader.line_num + 1
    except csv.Error as error:
        raise AnnotatorError(
            f"{path}, line {number}: a quotation mark is not closed, or text follows it ({error}). "
            'Within a quoted text, write each " twice.'
        ) from error
