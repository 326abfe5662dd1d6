"""Rows of cells as people lay them out: perhaps with a title above the header, and gaps."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice, zip_longest
from typing import Any

from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.formats.loaded import ReadOptions
from annotator_widget.formats.readers.columns import (
    could_be_name,
    is_number,
    mean_words,
    names_text,
)
from annotator_widget.formats.reading import Reading

# Its number in the file, and its cells.
Line = tuple[int, Sequence[Any]]
# Its place, for messages, and its values by column.
Row = tuple[str, dict[str, Any]]
SAMPLE = 100


def is_empty(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def extent(cells: Sequence[Any]) -> int:
    """The number of cells up to the last that is filled."""
    return next((len(cells) - i for i, cell in enumerate(reversed(cells)) if not is_empty(cell)), 0)


def filled(lines: Iterable[Line]) -> Iterator[Line]:
    return (line for line in lines if not all(map(is_empty, line[1])))


def find_header(sample: Sequence[Line], options: ReadOptions) -> tuple[int, bool]:
    """Its index in `sample`, and whether it was known by the name of the text column."""
    extents = [extent(cells) for _, cells in sample]
    later = Counter(extents[len(extents) // 2 :])
    usual = max(later, key=lambda width: (later[width], width))
    first = next(index for index, width in enumerate(extents) if width >= usual)
    categories = cache(lambda: _categories(sample[first + 1 :]))
    for index, (_, cells) in enumerate(sample):
        names = [cell for cell in cells if not is_empty(cell)]
        is_plain = bool(options.columns) or all(map(could_be_name, names))
        if is_plain and 2 * extents[index] > usual:
            named = {at for at, cell in enumerate(cells) if cell and names_text(cell, options)}
            if named and (index <= first or named - categories()):
                return index, True
    return first + _groups_columns(sample[first : first + 2]), False


def _groups_columns(lines: Sequence[Line]) -> bool:
    """Whether the first has merged cells, such as "Patient", above a full row of names."""
    if len(lines) < 2:
        return False
    upper, lower = (cells[: extent(cells)] for _, cells in lines)
    are_names = all(not is_empty(c) and could_be_name(c) and not is_number(c) for c in lower)
    return are_names and sum(map(is_empty, upper)) > 1


def _categories(lines: Sequence[Line]) -> set[int]:
    """The columns of a word or two beside longer texts, in which "comment" is just a value."""
    lengths = list(map(mean_words, zip_longest(*(cells for _, cells in lines))))
    longest = max(lengths)
    return {at for at, length in enumerate(lengths) if length < 3 and 2 * length <= longest}


def named_rows(
    lines: Iterable[Line], where: str, reading: Reading, closed: bool = False
) -> Iterator[Row]:
    """`where` goes before a line's number. In a `closed` table no row is wider than the header."""
    rest = filled(lines)
    sample = list(islice(rest, SAMPLE))
    if not sample:
        return
    index, is_named = find_header(sample, reading.options)
    number, header = sample[index]
    if not is_named and not reading.options.columns:
        _require_header(header, f"{where} {number}")
    if index:
        told = f"took this as the header, and passed over the {index} above it"
        reading.notes.append(f"{where} {number}: {told}")
    names = unique_names(header)
    for number, cells in chain(sample[index + 1 :], rest):
        if len(cells) > len(names) and extent(cells) > len(names):
            if closed:
                raise AnnotatorError(
                    f"{where} {number} has {extent(cells)} cells, but the header has {len(names)}. "
                    "A text that holds the separator needs quotation marks around it."
                )
            names = unique_names([*header, *[None] * (extent(cells) - len(header))])
        # Files that were joined repeat their header.
        if cells != header:
            yield f"{where} {number}", dict(zip(names, cells, strict=False))


def _require_header(cells: Sequence[Any], place: str) -> None:
    values = [cell for cell in cells if not is_empty(cell)]
    if not all(map(could_be_name, values)) or (len(values) > 1 and is_number(values[0])):
        raise AnnotatorError(
            f"{place} does not look like a header: {values!r:.120}. Add a row of column names "
            "above it or, if it is one, name the text's column with column=… (--column)."
        )


def unique_names(header: Sequence[Any]) -> list[str]:
    seen: Counter[str] = Counter()
    names = []
    for number, cell in enumerate(header, 1):
        name = f"column {number}" if is_empty(cell) else " ".join(str(cell).split())
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names
