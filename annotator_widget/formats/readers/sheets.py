"""Excel workbooks."""

from __future__ import annotations

import warnings
import zipfile
from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell.cell import ERROR_CODES
from openpyxl.utils.escape import unescape

from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.formats.loaded import Loaded
from annotator_widget.formats.readers.columns import plainly_names_text
from annotator_widget.formats.readers.grids import SAMPLE, Line, filled, find_header, named_rows
from annotator_widget.formats.readers.rows import read_rows
from annotator_widget.formats.readers.values import plain
from annotator_widget.formats.reading import Reading
from annotator_widget.formats.text import read_bytes, require_size


def read_workbook(path: Path, reading: Reading) -> Iterator[Loaded]:
    """The first sheet that names a text column and those like it, or else the only table."""
    samples: dict[Any, list[Line]] = {}
    for sheet in _sheets(path):
        if sheet.sheet_state != "visible":
            reading.notes.append(f"{path}, sheet {sheet.title!r}: passed over, as it is hidden")
        elif sample := list(islice(filled(_lines(path, sheet)), SAMPLE)):
            samples[sheet] = sample
    found = {sheet: find_header(sample, reading.options) for sheet, sample in samples.items()}
    headers = {s: {*samples[s][at][1]} - {None} for s, (at, is_named) in found.items() if is_named}
    # A codebook with a "Description" often comes before the data.
    best = max(headers.values(), key=lambda names: any(map(plainly_names_text, names)), default=())
    named = [sheet for sheet, names in headers.items() if names == best]
    tables = [s for s, sample in samples.items() if sum(len(c) > 1 for _, c in sample) > 1]
    chosen = named or tables or list(samples)
    if len(chosen) > 1 and not named:
        raise AnnotatorError(
            f"{path}: cannot tell which of the sheets {[sheet.title for sheet in chosen]} holds "
            "the text. Name its column with column=… (--column)."
        )
    for sheet in samples:
        place = f"{path}, sheet {sheet.title!r}"
        if sheet not in chosen:
            reading.notes.append(f"{place}: passed over, as it lacks the columns that were read")
            continue
        rows = named_rows(_lines(path, sheet), f"{place}, row", reading)
        if len(chosen) > 1:
            rows = ((at, {"sheet": sheet.title} | row) for at, row in rows)
        yield from read_rows(rows, place, reading, cells_are_text=True)


def _sheets(path: Path) -> list[Any]:
    data = BytesIO(read_bytes(path))
    try:
        require_size(f"{path}, unpacked,", sum(f.file_size for f in zipfile.ZipFile(data).filelist))
        with warnings.catch_warnings(action="ignore"):
            return list(openpyxl.load_workbook(data, read_only=True, data_only=True).worksheets)
    except AnnotatorError:
        raise
    # A damaged workbook fails anywhere in the zip, XML and Excel layers.
    except Exception as error:
        raise _unreadable(path, error) from error


def _lines(path: Path, sheet: Any) -> Iterator[Line]:
    # Some programs record a wrong size.
    sheet.reset_dimensions()
    try:
        for number, cells in enumerate(sheet.iter_rows(values_only=True), 1):
            yield number, list(_values(cells))
    except Exception as error:
        raise _unreadable(path, error) from error


def _values(cells: Sequence[Any]) -> Iterator[Any]:
    """Up to the last that is filled: formatting alone can make a row 16,384 cells wide."""
    left = len(cells) - cells.count(None)
    for cell in cells:
        if not left:
            return
        left -= cell is not None
        yield _value(cell)


def _value(cell: Any) -> Any:
    if not isinstance(cell, str):
        return plain(cell)
    # Excel shows #NAME? in place of a text that it took for a formula.
    return None if cell in ERROR_CODES else unescape(cell)


def _unreadable(path: Path, error: Exception) -> AnnotatorError:
    return AnnotatorError(
        f"{path} cannot be read as an Excel workbook ({error}). Save it as .xlsx with no password."
    )
