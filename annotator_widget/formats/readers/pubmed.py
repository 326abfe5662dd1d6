"""PubMed's MEDLINE text export, and PubTator. The text is the title, a line break, the abstract."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.formats.loaded import Loaded
from annotator_widget.formats.readers.building import Mark, Record, build
from annotator_widget.formats.reading import Reading
from annotator_widget.formats.text import BOM, lines_of

MEDLINE_START = re.compile(rf"[\s{BOM}]*PMID- *\d")
PUBTATOR_START = re.compile(rf"[\s{BOM}]*[^\s|]+\|t\|")
_FIELD = re.compile(r"([A-Z]{2,4}) {0,2}-(?: +(.*))?")
_PASSAGE = re.compile(r"([^\s|]+)\|([ta])\|(.*)", re.DOTALL)
_MENTION = re.compile(r"([0-9]{1,12})\t([0-9]{1,12})\t([^\t]*)\t([^\t]+)(?:\t([^\t]*).*)?")
# Fields that are lists even when a record has one of them.
_REPEATING = frozenset("AU FAU AD AUID MH OT PT RN LA GR IS AID LID PHST SB".split())


def read_medline(path: Path, text: str, reading: Reading) -> Iterator[Loaded]:
    for place, fields in _medline_fields(path, text):
        values = {tag: [" ".join(lines).strip() for lines in own] for tag, own in fields.items()}
        # A book has a title of its own, and some abstracts are the publisher's "other" one.
        title = values.pop("TI", None) or values.get("BTI", [])
        abstract = values.pop("AB", None) or values.pop("OAB", [])
        metadata = {t: v if t in _REPEATING or len(v) > 1 else v[0] for t, v in values.items()}
        if not any(title + abstract):
            reading.tally(place, "left out, as it has no title or abstract")
            continue
        if not abstract:
            reading.tally(place, "it has no abstract, so its title is the text")
        yield build(Record(place, "\n".join(title + abstract), metadata["PMID"], metadata), reading)


def _medline_fields(path: Path, text: str) -> Iterator[tuple[str, dict[str, list[list[str]]]]]:
    fields: dict[str, list[list[str]]] = {}
    place, lines = "", None
    for number, raw in enumerate(lines_of(text), 1):
        line = raw.lstrip(BOM).rstrip()
        field = _FIELD.fullmatch(line)
        if field and field[1] == "PMID":
            yield from [(place, fields)] if fields else []
            place, fields = f"{path}, line {number}", defaultdict(list)
        if field and place:
            lines = [field[2] or ""]
            fields[field[1]].append(lines)
        elif line[:1].isspace() and lines is not None:
            lines.append(line.strip())
        elif line:
            wanted = "a field such as 'TI  - …'" if place else "'PMID- ' and a number"
            raise AnnotatorError(f"{path}, line {number}: expected {wanted}, not {line!r:.60}.")
    yield from [(place, fields)] if fields else []


def read_pubtator(path: Path, text: str, reading: Reading) -> Iterator[Loaded]:
    record: Record | None = None
    marks: list[Mark] = []
    metadata: dict[str, Any] = {}
    for number, raw in enumerate(lines_of(text), 1):
        line = raw.lstrip(BOM).rstrip("\r\n")
        if not line.strip():
            continue
        place, passage = f"{path}, line {number}", _PASSAGE.fullmatch(line)
        id_, _, rest = line.strip().partition("\t")
        if passage and passage[2] == "t":
            yield from [_drafted(record, reading)] if record else []
            marks, metadata = [], {"PMID": passage[1]}
            record = Record(place, passage[3], passage[1], metadata, marks)
        elif record is None or (passage[1] if passage else id_) != record.id:
            raise AnnotatorError(
                f"{place}: expected a title such as '123|t|…', or a line that starts with the id "
                f"of the title above it, not {line!r:.60}."
            )
        elif passage:
            record.text += f"\n{passage[3]}"
        elif mention := _MENTION.fullmatch(rest):
            span = (int(mention[1]), int(mention[2]))
            marks.append(Mark(None, mention[4], span, mention[3], _concepts(mention[5] or "")))
        elif rest.count("\t") >= 2 and not rest[0].isdigit():
            metadata.setdefault("concept_relations", []).append(" ".join(rest.split("\t")))
            told = "a relation between concepts, not mentions, is kept as metadata"
            reading.tally(place, told)
        else:
            raise AnnotatorError(
                f"{place}: expected an id, a start, an end, a text and a type with tabs between, "
                f"not {line!r:.60}."
            )
    yield from [_drafted(record, reading)] if record else []


def _concepts(written: str) -> tuple[str, ...]:
    ids = (id_ for id_ in re.split(r"[|;,\s]+", written) if id_ not in ("", "-", "-1", "None"))
    # brat wants the name of a database before each.
    return tuple(id_ if ":" in id_ else f"PubTator:{id_}" for id_ in ids)


def _drafted(record: Record, reading: Reading) -> Loaded:
    title, separator, abstract = record.text.partition("\n")
    # An editor may have padded the title, which would move all that follows it.
    readings = (record.text, title.rstrip() + separator + abstract)
    record.text = max(
        readings, key=lambda t: sum(t[slice(*m.span)] == m.quoted for m in record.marks)
    )
    record.status = "draft" if record.marks else "open"
    return build(record, reading)
