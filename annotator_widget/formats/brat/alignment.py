"""Checking offsets against the text, and mending those that were counted another way."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, product
from unicodedata import normalize

from annotator_widget.corpus.annotations import Spans
from annotator_widget.corpus.splitting import LINE_BREAKS
from annotator_widget.formats.brat.lines import Line, parse_lines
from annotator_widget.formats.text import BOM

_BREAKS_AS_SPACES = str.maketrans(dict.fromkeys(LINE_BREAKS, " "))
_NOT_ASCII = re.compile(r"[^\0-\x7f]")
_UNITS: dict[str, Callable[[str], int]] = {
    "": len,
    "UTF-16 units": lambda text: len(text.encode("utf-16-le")) // 2,
    "UTF-8 bytes": lambda text: len(text.encode()),
}


def mismatch(line: Line, text: str) -> str:
    """Why a T line does not fit the text; empty if it does."""
    if any(not 0 <= start <= end <= len(text) for start, end in line.spans):
        return f"the offsets do not lie within the text, which has {len(text)} characters"
    fragments = [text[start:end] for start, end in line.spans]
    found = " ".join(fragments)
    if found == line.quoted or not line.quoted.strip():
        return ""
    # brat allows a tail after the text, and once joined fragments without a space.
    quoted = normalize("NFKC", line.quoted)
    for joiner in (" ", ""):
        spelling = normalize("NFKC", joiner.join(fragments)).rstrip(" \t")
        spelling = spelling.translate(_BREAKS_AS_SPACES)
        if spelling and quoted.startswith(spelling) and not quoted[len(spelling) :][:1].strip():
            return ""
    return f"it quotes {line.quoted[:80]!r}, but the text there is {found[:80]!r}"


def realign(standoff: str, text: str) -> tuple[str, str] | None:
    """The standoff with right offsets and how they had been counted, if one reading mends it."""
    lines = parse_lines(standoff)
    quoting = [line for line in lines if line.kind == "T" and line.quoted.strip()]
    fitting = [line for line in quoting if not mismatch(line, text)]
    best, most = None, len(fitting)
    for reading in _readings(text):
        if any(mismatch(reading.moved(line), text) for line in fitting):
            continue
        fits = sum(not mismatch(reading.moved(line), text) for line in quoting)
        # A reading that explains only a few lines is a coincidence.
        if fits > most and fits >= 0.8 * len(quoting):
            best, most = reading, fits
    if best is None:
        return None
    for line in lines:
        if line.kind == "T" and not mismatch(moved := best.moved(line), text):
            _, _, tail = line.raw.partition("\t")[2].partition("\t")
            head = f"{line.id}\t{line.label} {format_spans(moved.spans)}\t"
            line.raw = head + (tail or "\n")
    return "".join(line.raw for line in lines), best.name


def format_spans(spans: Spans) -> str:
    return ";".join(f"{start} {end}" for start, end in spans)


@dataclass(frozen=True)
class _Reading:
    """A way to count: where, by that count, each odd character ends, and the drift so far."""

    name: str
    ends: list[int]
    drifts: list[int]

    def moved(self, line: Line) -> Line:
        def move(offset: int, is_start: bool) -> int:
            # A start skips characters that count for nothing; an end stops before them.
            index = bisect_left(self.ends, 2 * offset + is_start + 1)
            return offset - self.drifts[index]

        return replace(line, spans=tuple((move(s, True), move(e, False)) for s, e in line.spans))


def _readings(text: str) -> Iterator[_Reading]:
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
            yield _Reading(name, ends, drifts)
