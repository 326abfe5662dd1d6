"""Writing tables so that a spreadsheet shows each text as text."""

from __future__ import annotations

import csv
import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.formats.writers.job import Job

# A spreadsheet would run these as formulas. A plain number with a sign is harmless.
_FORMULA = re.compile(r"[\t\r]|\s*[=@]|\s*[+-](?!\d+(?:[.,]\d+)?$)")
_EXCEL_ROWS, _EXCEL_CHARACTERS = 1_048_575, 32_767
_TYPES = dict.fromkeys(("sentence", "start", "end"), "int64")
_TYPES |= {"confidence": "float64", "flagged": "bool"}


class Table(NamedTuple):
    name: str
    columns: Sequence[str]
    rows: list[tuple[Any, ...]]


def _write_csv(job: Job, part: str, prefix: str, tables: Sequence[Table]) -> None:
    marked = 0

    def inert(cell: Any) -> Any:
        nonlocal marked
        if type(cell) is str and _FORMULA.match(cell):
            marked += 1
            return f"'{cell}"
        return cell

    for table in tables:
        path = job.file(f"{prefix}{table.name}.csv")
        # Excel needs the byte order mark to know UTF-8.
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            writer, width = csv.writer(file), len(table.columns)
            for row in (table.columns, *table.rows):
                writer.writerow([*map(inert, row), *[None] * (width - len(row))])
    if marked:
        job.notes.append(
            f"{prefix}*.csv: put an apostrophe before {marked:,} of the cells, which a spreadsheet "
            "would run as formulas. The formats xlsx and parquet keep every text as it is"
        )


def _write_xlsx(job: Job, part: str, prefix: str, tables: Sequence[Table]) -> None:
    import xlsxwriter

    path = job.file(f"{part}.xlsx")
    with xlsxwriter.Workbook(path, {"constant_memory": True, "tmpdir": path.parent}) as book:
        for table in tables:
            if len(table.rows) > _EXCEL_ROWS:
                raise AnnotatorError(
                    f"A sheet cannot hold {len(table.rows):,} {table.name}. Use csv or parquet."
                )
            sheet = book.add_worksheet(table.name)
            sheet.freeze_panes(1, 0)
            for number, row in enumerate((table.columns, *table.rows)):
                for column, cell in enumerate(row):
                    # A spreadsheet keeps only 15 digits of a number.
                    if type(cell) is str or (type(cell) is int and abs(cell) >= 10**15):
                        sheet.write_string(number, column, str(cell))
                        if len(str(cell)) > _EXCEL_CHARACTERS:
                            job.lost["end of a text too long for a cell"] += 1
                    elif type(cell) is int:
                        sheet.write_number(number, column, cell)
                    elif cell is not None:
                        sheet.write(number, column, cell)


def _write_parquet(job: Job, part: str, prefix: str, tables: Sequence[Table]) -> None:
    import pyarrow
    import pyarrow.parquet

    def array(name: str, cells: Sequence[Any]) -> Any:
        try:
            is_empty = all(cell is None for cell in cells)
            return pyarrow.array(cells, _TYPES.get(name, "string" if is_empty else None))
        except (pyarrow.ArrowException, OverflowError):
            # Metadata from several sources can mix numbers and text.
            return pyarrow.array([None if cell is None else str(cell) for cell in cells])

    for table in tables:
        columns = zip_longest(table.columns, *table.rows)
        arrays = {name: array(name, cells) for name, *cells in columns}
        pyarrow.parquet.write_table(
            pyarrow.table(arrays), job.file(f"{prefix}{table.name}.parquet")
        )


WRITERS = {"csv": _write_csv, "xlsx": _write_xlsx, "parquet": _write_parquet}
