"""Checking offsets against the text, and mending those that were counted another way."""

from __future__ import annotations

from dataclasses import replace
from unicodedata import normalize

from annotator_widget.corpus.annotations import Spans
from annotator_widget.corpus.splitting import LINE_BREAKS
from annotator_widget.formats.brat.lines import Line, parse_lines
from annotator_widget.formats.counting import Counting, other_countings

_BREAKS_AS_SPACES = str.maketrans(dict.fromkeys(LINE_BREAKS, " "))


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
    for reading in other_countings(text):
        if any(mismatch(_moved(line, reading), text) for line in fitting):
            continue
        fits = sum(not mismatch(_moved(line, reading), text) for line in quoting)
        # A reading that explains only a few lines is a coincidence.
        if fits > most and fits >= 0.8 * len(quoting):
            best, most = reading, fits
    if best is None:
        return None
    for line in lines:
        if line.kind == "T" and not mismatch(moved := _moved(line, best), text):
            _, _, tail = line.raw.partition("\t")[2].partition("\t")
            head = f"{line.id}\t{line.label} {format_spans(moved.spans)}\t"
            line.raw = head + (tail or "\n")
    return "".join(line.raw for line in lines), best.name


def format_spans(spans: Spans) -> str:
    return ";".join(f"{start} {end}" for start, end in spans)


def _moved(line: Line, counting: Counting) -> Line:
    return replace(line, spans=tuple(map(counting.moved, line.spans)))
