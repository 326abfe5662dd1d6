"""The ways in which other programs count offsets, and turning those into code points."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import accumulate, product

from annotator_widget.corpus.annotations import Span
from annotator_widget.formats.text import BOM

_NOT_ASCII = re.compile(r"[^\0-\x7f]")
_UNITS: dict[str, Callable[[str], int]] = {
    "": len,
    "UTF-16 units": lambda text: len(text.encode("utf-16-le")) // 2,
    "UTF-8 bytes": lambda text: len(text.encode()),
}


@dataclass(frozen=True)
class Counting:
    """A way to count: where, by that count, each odd character ends, and the drift so far."""

    name: str
    ends: list[int]
    drifts: list[int]

    def moved(self, span: Span) -> Span:
        # A start skips characters that count for nothing; an end stops before them.
        start, end = span
        return (
            start - self.drifts[bisect_left(self.ends, 2 * start + 2)],
            end - self.drifts[bisect_left(self.ends, 2 * end + 1)],
        )


def other_countings(text: str) -> Iterator[Counting]:
    line_ends: dict[str, list[tuple[int, int]]] = {"": []}
    if "\r\n" in text:
        line_ends["LF line ends"] = [(m.start(), 0) for m in re.finditer("\r\n", text)]
    elif "\n" in text:
        line_ends["CRLF line ends"] = [(m.start(), 2) for m in re.finditer("\n", text)]
    has_mark = text.startswith(BOM)
    units = _UNITS if not text.isascii() else {"": len}
    for ending, unit, counts_mark in product(line_ends, units, (has_mark, not has_mark)):
        width = _UNITS[unit]
        widths = dict(line_ends[ending])
        if unit:
            widths.update((m.start(), width(m[0])) for m in _NOT_ASCII.finditer(text))
        if has_mark and not counts_mark:
            widths[0] = 0
        odd = sorted(widths.items())
        lead = width(BOM) if counts_mark and not has_mark else 0
        drifts = list(accumulate((count - 1 for _, count in odd), initial=lead))
        ends = [
            2 * (position + 1 + drift) + (count == 0)
            for (position, count), drift in zip(odd, drifts[1:], strict=True)
        ]
        mark = "" if counts_mark == has_mark else f"{'no' if has_mark else 'a'} byte order mark"
        if name := " and ".join(filter(None, (ending, unit, mark))):
            yield Counting(name, ends, drifts)
