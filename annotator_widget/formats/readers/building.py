"""Making a document of what a record says, once its offsets and labels have been checked."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from annotator_widget.corpus.annotations import Annotations, Entity, Relation, Span, Spans
from annotator_widget.corpus.documents import NO_ANNOTATIONS, Document, Status
from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.corpus.schema import LONGEST_NAME
from annotator_widget.corpus.splitting import LONGEST_SENTENCE, split_sentences, without_cuts
from annotator_widget.corpus.words import word_spans
from annotator_widget.formats.counting import other_countings
from annotator_widget.formats.loaded import Loaded, require_storable
from annotator_widget.formats.placing import links_across_sentences, require_within_limits, touched
from annotator_widget.formats.reading import Reading


class Mark(NamedTuple):
    """An entity as a source gives it. Links name it by its `key`."""

    key: Hashable
    label: object
    span: Span
    quoted: str | None = None
    # The ids of concepts that it stands for.
    references: tuple[str, ...] = ()


class Link(NamedTuple):
    label: object
    source: Hashable
    target: Hashable


@dataclass(slots=True)
class Record:
    # For messages: the file and line.
    place: str
    text: str
    # A `PurePosixPath` keeps its folders in the document's name.
    id: object = None
    metadata: Mapping[str, Any] = field(default_factory=dict)
    marks: Sequence[Mark] = ()
    links: Sequence[Link] = ()
    # None is done if there are entities, and open otherwise.
    status: Status | None = None
    # The source's own sentences and tokens.
    ranges: Spans = ()
    tokens: Spans = ()
    # Whether a browser may have counted the offsets, and left no text to check them by.
    counted_in_browser: bool = False


def build(record: Record, reading: Reading) -> Loaded:
    text, options = record.text, reading.options
    require_storable(text, record.place)
    name = reading.name(record.id, text, record.place)
    annotations, standoff, misfits = NO_ANNOTATIONS, "", ()
    if options.annotations and (record.marks or record.links):
        annotations, standoff, misfits = _annotations(record, reading)
    status = (options.annotations and record.status) or ("done" if annotations else "open")
    if misfits and status != "skipped":
        status = "draft"
    extents = [entity.spans[0] for entity in annotations.entities]
    if record.ranges and options.split == "sentences":
        ranges = without_cuts(_short_enough(record, reading), extents)
    else:
        ranges = split_sentences(text, options.split, extents)
    document = Document(
        name,
        text,
        annotations,
        ranges,
        (status,) * len(ranges),
        standoff,
        touched(ranges, misfits) if misfits else frozenset(),
        record.metadata,
        record.tokens,
    )
    if not annotations:
        return Loaded(document)
    require_within_limits(document, record.place)
    return Loaded(document, dependents=tuple(links_across_sentences(document)))


def whole_number(written: object) -> int:
    """An offset or an index, which a pass through a table may have made 12.0 or "12"."""
    if type(written) is int:
        return written
    digits = str(written).removesuffix(".0")
    if not digits.removeprefix("-").isdecimal():
        raise ValueError(f"an offset must be a whole number, not {written!r:.40}")
    return int(digits)


def checked_label(label: object, place: str) -> str:
    name = str(label).strip() if isinstance(label, str | int) else ""
    if name.splitlines() != [name] or len(name) > LONGEST_NAME:
        told = f"a label must be one line of at most {LONGEST_NAME} characters"
        raise AnnotatorError(f"{place}: {told}, not {label!r:.40}.")
    require_storable(name, f"{place}: a label")
    return name


def _annotations(record: Record, reading: Reading) -> tuple[Annotations, str, Any]:
    """The annotations, standoff for what they have no place for, and the spans that do not fit."""
    text, place = record.text, record.place
    entities: dict[tuple[str, Span], Entity] = {}
    id_of: dict[Hashable, str] = {}
    misfits: list[Span] = []
    references: list[tuple[Entity, str]] = []
    for mark in _realigned(record, reading):
        label = checked_label(mark.label, place)
        if why := _mismatch(mark, text):
            reading.notes.append(f"{place}: left out a {label}, as {why}; the text is a draft")
            misfits.append(mark.span)
            continue
        covered = text[slice(*mark.span)]
        start = mark.span[1] - len(covered.lstrip())
        span = (start, start + len(covered.strip()))
        entity = entities.setdefault((label, span), Entity(f"T{len(entities) + 1}", label, (span,)))
        id_of.setdefault(mark.key, entity.id)
        references += [(entity, reference) for reference in mark.references]
    claims: dict[tuple[str, str, str], None] = {}
    for link in record.links:
        if link.source in id_of and link.target in id_of:
            claims[checked_label(link.label, place), id_of[link.source], id_of[link.target]] = None
        else:
            reading.tally(place, "left out a relation that names no entity of this text")
    relations = tuple(Relation(f"R{number}", *claim) for number, claim in enumerate(claims, 1))
    standoff = _with_references(references, text) if references else ""
    return Annotations(tuple(entities.values()), relations), standoff, misfits


def _with_references(references: list[tuple[Entity, str]], text: str) -> str:
    """Concept ids are kept as brat normalisations, which export writes back."""
    lines = {}
    for number, (entity, reference) in enumerate(dict.fromkeys(references), 1):
        label, quoted = "_".join(entity.label.split()), " ".join(entity.text_in(text).splitlines())
        lines[entity.id] = f"{entity.id}\t{label} {entity.start} {entity.end}\t{quoted}\n"
        lines[f"N{number}"] = f"N{number}\tReference {entity.id} {reference}\t{quoted}\n"
    return "".join(lines.values())


def _mismatch(mark: Mark, text: str) -> str:
    start, end = mark.span
    if not 0 <= start <= end <= len(text):
        return f"{start}–{end} does not lie within the text, which has {len(text)} characters"
    found = text[start:end]
    if mark.quoted and mark.quoted != found and _plain(mark.quoted) != _plain(found):
        return f"it quotes {mark.quoted[:80]!r}, but the text there is {found[:80]!r}"
    return "" if found.strip() else f"{start}–{end} covers no visible text"


def _plain(text: str) -> list[str]:
    # Label Studio quotes a line break as \n, and PubTator a quotation mark as a space.
    return text.replace("\\n", " ").replace("\\r", " ").replace('"', " ").split()


def _realigned(record: Record, reading: Reading) -> Sequence[Mark]:
    """The marks under the count that fits the most quotations, and then the most word edges."""
    text, marks = record.text, record.marks
    in_doubt = record.counted_in_browser and ("\r\n" in text or max(text, default="") > "\uffff")
    if not in_doubt and not any(mark.quoted and _mismatch(mark, text) for mark in marks):
        return marks
    words = word_spans(text) if in_doubt else []
    starts, ends = {start for start, _ in words}, {end for _, end in words}

    def fit(some: Sequence[Mark]) -> tuple[int, int]:
        edges = sum((mark.span[0] in starts) + (mark.span[1] in ends) for mark in some)
        return sum(not _mismatch(mark, text) for mark in some), edges

    best, how = marks, ""
    for counting in other_countings(text):
        if in_doubt and ("bytes" in counting.name or "mark" in counting.name):
            continue
        moved = [mark._replace(span=counting.moved(mark.span)) for mark in marks]
        # Where word edges cannot tell, as in Chinese, a browser's own count is the likelier.
        wins_ties = in_doubt and not how and counting.name == "UTF-16 units" and moved != best
        if fit(moved) > fit(best) or (wins_ties and fit(moved) == fit(best)):
            best, how = moved, counting.name
    if how:
        reading.tally(record.place, f"offsets were counted with {how}; they are realigned")
    return best


def _short_enough(record: Record, reading: Reading) -> list[Span]:
    ranges: list[Span] = []
    for start, end in record.ranges:
        if end - start <= LONGEST_SENTENCE:
            ranges.append((start, end))
        else:
            reading.tally(record.place, f"split a sentence of over {LONGEST_SENTENCE:,} characters")
            parts = split_sentences(record.text[start:end], "paragraphs")
            ranges += [(start + first, start + last) for first, last in parts]
    return ranges


def with_statuses(loaded: Loaded, statuses: Sequence[Status]) -> Loaded:
    """With a status for each sentence; as a draft if the sentences are no longer the same."""
    document = loaded.document
    if len(statuses) == len(document.ranges):
        return replace(loaded, document=replace(document, statuses=tuple(statuses)))
    return replace(
        loaded, document=document.with_status("done" if set(statuses) == {"done"} else "draft")
    )
