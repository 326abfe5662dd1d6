"""CoNLL: a token a line with its tag, and a blank line after each sentence."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.formats.loaded import Loaded
from annotator_widget.formats.readers.building import Record, build
from annotator_widget.formats.readers.tokens import Tagged, tagged_record
from annotator_widget.formats.reading import Reading
from annotator_widget.formats.tagging import TAG
from annotator_widget.formats.text import BOM, lines_of

_NEW_DOCUMENT = re.compile(r"-DOCSTART-|###MEDLINE:(\d+)|#\s*newdoc(?:\s+id\s*=\s*(.*\S))?")
# CoNLL-U lists a word that spans several tokens, and a word that is left unsaid, beside the rest.
_NOT_A_TOKEN = re.compile(r"\d+[-.]\d+")
# A file that has been through a table has a header.
_NAMES_OF_TAGS = ("tag", "tags", "label", "labels", "ner", "ner_tag", "ner_tags")
_SAMPLE = 5_000


@dataclass(frozen=True)
class _Layout:
    width: int
    token: int
    tag: int | None
    # False when tags are bare labels.
    prefixed: bool = True


def looks_like_conll(head: str) -> bool:
    rows = list(islice(_sample(head), 200))[:-1]
    tags = [row[-1] for row in rows if len(row) == len(rows[0]) > 1 and TAG.fullmatch(row[-1])]
    is_telling = len(tags) >= 20 or any("-" in tag for tag in tags)
    return len(tags) >= 0.9 * len(rows) and is_telling and "O" in tags


def read_conll(path: Path, text: str, reading: Reading) -> Iterator[Loaded]:
    layout, has_several = _layout(path, text, reading), "-DOCSTART-" in text
    for number, record in enumerate(_records(path, text, layout, reading), 1):
        if record.id is None:
            record.id = f"{path.stem}-{number}" if has_several else path.stem
        yield build(record, reading)


def _fields(line: str) -> list[str]:
    # Other white space, such as a no-break space, can be part of a token.
    line = line.strip(f" \r\n{BOM}").rstrip("\t ")
    fields = line.split("\t" if "\t" in line else " ")
    return (
        [field.strip(" ") for field in fields if field] if " " in line or "" in fields else fields
    )


def _sample(text: str) -> Iterator[list[str]]:
    for line in lines_of(text):
        if line.strip() and line[0] != "#" and not _NEW_DOCUMENT.match(line):
            yield _fields(line)


def _layout(path: Path, text: str, reading: Reading) -> _Layout:
    rows = list(islice(_sample(text), _SAMPLE))
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 1
    columns = list(zip(*(row for row in rows if len(row) == width), strict=True))
    is_numbered = (
        width > 2
        and columns[0][0][:1] in ("0", "1")
        and all(re.fullmatch(r"\d+([-.]\d+)?", cell) for cell in columns[0])
    )
    later = range(is_numbered + 1, width)
    tagged = [i for i in later if sum(not TAG.fullmatch(c) for c in columns[i]) <= len(rows) / 4]
    bare = [i for i in later if "O" in columns[i]]
    if given := reading.options.columns:
        if given[0] not in [str(i + 1) for i in later]:
            told = f"{path} has {width} columns, and `column` must be the number of the tags' one"
            raise AnnotatorError(f"{told}, not {given[0]!r}.")
        tag = int(given[0]) - 1
    elif tagged or bare:
        tag = (tagged or bare)[-1]
        if len(tagged) > 1:
            told = f"read the tags in column {tag + 1}; column={tagged[-2] + 1} reads the others"
            reading.notes.append(f"{path}: {told}")
    else:
        reading.notes.append(f"{path}: no column has tags such as B-Drug, so only the text is read")
        return _Layout(width, is_numbered, None)
    prefixed = any(len(cell) > 2 and TAG.fullmatch(cell) for cell in columns[tag])
    return _Layout(width, is_numbered, tag, prefixed)


def _records(path: Path, text: str, layout: _Layout, reading: Reading) -> Iterator[Record]:
    sentences: list[Tagged] = []
    words: list[str] = []
    tags: list[str] = []
    known_tags = {"O"}
    id_, first_line = None, 1

    def finished() -> Iterator[Record]:
        if sentences or words:
            last = [(words, tags)] if words else []
            record = tagged_record(f"{path}, line {first_line}", sentences + last)
            record.id = id_
            yield record

    for number, line in enumerate(lines_of(text), 1):
        fields = _fields(line)
        if not fields:
            if words:
                sentences.append((words, tags))
                words, tags = [], []
            continue
        if fields[0][:1] in "-#":
            if new := _NEW_DOCUMENT.match(line.lstrip(f" {BOM}")):
                yield from finished()
                sentences, words, tags, id_, first_line = [], [], [], new[1] or new[2], number
                continue
            if _is_comment(fields, layout):
                continue
        if len(fields) != layout.width or not fields[layout.token].strip():
            if fields[-1] == "O" and not "".join(fields[:-1]).strip():
                reading.tally(f"{path}, line {number}", "passed over a tag with no token")
                continue
            raise AnnotatorError(
                f"{path}, line {number}: expected {layout.width} columns, as on other lines, "
                f"not {line.strip()!r:.60}."
            )
        if layout.token and _NOT_A_TOKEN.fullmatch(fields[0]):
            continue
        words.append(fields[layout.token])
        if layout.tag is not None:
            tag = fields[layout.tag]
            if tag not in known_tags and layout.prefixed and not TAG.fullmatch(tag):
                if number == 1 and tag.lower() in _NAMES_OF_TAGS:
                    words.pop()
                    continue
                told = f"expected a tag such as O or B-Drug, not {tag!r:.40}"
                raise AnnotatorError(f"{path}, line {number}: {told}.")
            known_tags.add(tag)
            tags.append(tag)
    yield from finished()


def _is_comment(fields: list[str], layout: _Layout) -> bool:
    """`#` is also a token."""
    if fields[0][:1] != "#":
        return False
    if len(fields) != layout.width or layout.token:
        return True
    return layout.tag is not None and layout.prefixed and not TAG.fullmatch(fields[layout.tag])
