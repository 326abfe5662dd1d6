"""Finding the sentences of a text, by rules that need no model."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import Literal, get_args

from annotator_widget.corpus.annotations import Span

Split = Literal["sentences", "lines", "paragraphs"]
SPLITS: tuple[Split, ...] = get_args(Split)
# Longer stretches are cut at white space: nobody can annotate them on one screen.
LONGEST_SENTENCE = 5_000

LINE_BREAKS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"
_LINE = re.compile(f"[^{LINE_BREAKS}]+")
_BREAK = f"(?>\r\n|[{LINE_BREAKS}])"
_BLANK_LINE = re.compile(f"{_BREAK}[^\\S{LINE_BREAKS}]*{_BREAK}|\u2029")
_CONTENT = re.compile(r"[^\s\ufeff](?:.*[^\s\ufeff])?", re.DOTALL)
_CLOSERS = r"[\"'”’»)\]」』）]*+"
# It starts with one set of characters, since the search skips quickly to those.
_ENDING = re.compile(
    rf"[.!?…؟।。！？](?:(?<=[。！？])[。！？]*+{_CLOSERS}"
    rf"|(?<![.!?…].)(?P<more>[.!?…؟।]*+){_CLOSERS}(?:\[[\d,–\- ]{{1,20}}\])?"
    r"(?=\s++(?P<next>\S{1,30})))"
)
_BRACKETED = re.compile(r"\([^()]{0,200}\)|\[[^\[\]]{0,200}\]")
_DOTTED = re.compile(r"(?:[^\W\d]{1,2}\.)+[^\W\d]{1,2}")
_LIST_MARK = re.compile(r"\s*(?:\d{1,3}(?:\.\d{1,3})*|[a-z]|[ivx]{1,4})")
_OPENING_PUNCTUATION = "\"'“‘«([¿¡"

# These stand before what they qualify, so they do not end a sentence.
_LEADING_ABBREVIATIONS = frozenset(
    """mr mrs dr drs dra prof sr sra srta mme mlle hr st mt vs cf viz e.g i.e approx aprox ca
    fig figs eq eqs ref refs vol pp p.ej ej z.b d.h bzw vgl ggf inkl incl excl abb nr pág
    núm рис см ул""".split()
)
# These end a sentence only when a new one plainly follows.
_ABBREVIATIONS = frozenset(
    """al etc inc ltd co corp jr no nos ms sp spp subsp var dept univ resp suppl conc temp cont
    tab tabs caps max min mins sec secs hrs yrs wks jan feb mar apr jun jul aug sep sept oct
    nov dec ee uu ud uds usw""".split()
)
_SENTENCE_OPENERS = frozenset(
    """a an the this these that those it its he she we they you i there in on at for to by with
    as if when while after before but however here our their both all no most some do el la
    los las un una en es si se por para der die das le les il""".split()
)


def split_sentences(text: str, split: Split, keep_whole: Iterable[Span] = ()) -> tuple[Span, ...]:
    """The ranges of the sentences in `text`, in order. None cuts a range in `keep_whole`."""
    pieces: list[Span] = []
    for start, end in _blocks(text, split):
        for cut in (end,) if split == "lines" else (*_endings(text, start, end), end):
            pieces += _trimmed(text, start, cut)
            start = cut
    return without_cuts(pieces, keep_whole) if keep_whole else tuple(pieces)


def without_cuts(ranges: Iterable[Span], keep_whole: Iterable[Span]) -> tuple[Span, ...]:
    """The ranges, joined and widened so that each of `keep_whole` lies within one."""
    joined: list[Span] = []
    for start, end in sorted([*ranges, *keep_whole]):
        if joined and start < joined[-1][1]:
            joined[-1] = (joined[-1][0], max(end, joined[-1][1]))
        else:
            joined.append((start, end))
    return tuple(joined)


def _blocks(text: str, split: Split) -> Iterator[Span]:
    if split != "paragraphs":
        yield from (line.span() for line in _LINE.finditer(text))
        return
    start = 0
    for gap in _BLANK_LINE.finditer(text):
        yield start, gap.start()
        start = gap.end()
    yield start, len(text)


def _endings(text: str, start: int, end: int) -> Iterator[int]:
    brackets: list[Span] | None = None
    for ending in _ENDING.finditer(text, start, end):
        if brackets is None:
            brackets = [match.span() for match in _BRACKETED.finditer(text, start, end)]
        index = bisect_right(brackets, (ending.start(), end)) - 1
        if index >= 0 and ending.end() < brackets[index][1]:
            continue
        if ending["next"] is None or _ends_sentence(text, start, ending):
            start = ending.end()
            yield start


def _ends_sentence(text: str, start: int, ending: re.Match[str]) -> bool:
    following = ending["next"].lstrip(_OPENING_PUNCTUATION)
    if following[:1] in ",;:.)":
        return False
    # "p53" and "mRNA" can open a sentence; "aureus" rarely does.
    runs_on = following[0].islower() and following.islower() and not re.search(r"\d", following)
    mark = text[ending.start() : ending.end("more")]
    if mark != ".":
        return not runs_on or (mark in "?!" and ending.end("more") == ending.end())
    stop = ending.start()
    if _LIST_MARK.fullmatch(text, start, stop):
        return False
    before = text[max(start, stop - 30) : stop].split()
    word = before[-1].lstrip(_OPENING_PUNCTUATION) if before else ""
    lowered = word.lower()
    if lowered in _LEADING_ABBREVIATIONS and not word.isupper():
        return False
    opens = following[0].isupper() and following.lower().rstrip(",") in _SENTENCE_OPENERS
    if len(word) == 1 and word.isalpha():
        # "vitamin D. Patients", but "by J. Smith" and "Dr. J. Smith".
        previous = before[-2] if len(before) > 1 else ""
        names_a_thing = len(previous) > 4 and previous[-1].isalpha() and not previous.istitle()
        is_unit = word.islower() and previous[-1:].isdigit()
        return opens or ((names_a_thing or is_unit) and following[0].isupper())
    if _DOTTED.fullmatch(word):
        return opens or (word.islower() and following.istitle())
    if lowered in _ABBREVIATIONS:
        return opens or (following.istitle() and following[0].isalpha() and word.islower())
    return not runs_on or len(word.rpartition("-")[2]) > 3


def _trimmed(text: str, start: int, end: int) -> Iterator[Span]:
    while start < end:
        stop = end
        if end - start > LONGEST_SENTENCE:
            limit = start + LONGEST_SENTENCE
            space = text.rfind(" ", start + LONGEST_SENTENCE // 2, limit)
            stop = space if space > 0 else limit
        if content := _CONTENT.search(text, start, stop):
            yield content.span()
        start = stop
