"""spaCy's `Doc` and `DocBin`."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import Any

from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from annotator_widget.corpus.documents import STATUSES
from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.formats.doc_bins import codecs_looked_up_once
from annotator_widget.formats.loaded import Loaded
from annotator_widget.formats.readers.building import Link, Mark, Record, build, with_statuses
from annotator_widget.formats.readers.rows import MALFORMED
from annotator_widget.formats.readers.values import plain
from annotator_widget.formats.reading import Reading
from annotator_widget.formats.spacy_annotations import (
    OURS,
    RELATIONS,
    SPAN_GROUP,
    TUTORIAL_RELATIONS,
    text_of,
    token_spans,
)
from annotator_widget.formats.text import read_bytes


def read_doc_bin(path: Path, reading: Reading) -> Iterator[Loaded]:
    data = read_bytes(path)

    def docs() -> Iterator[Doc]:
        try:
            yield from _unpacked(DocBin(store_user_data=True).from_bytes(data))
        # A damaged file fails anywhere in the zlib, msgpack and spaCy layers.
        except Exception as error:
            raise AnnotatorError(f"{path} cannot be read as a spaCy DocBin ({error}).") from error

    return _read(docs(), f"{path}, document", reading, is_training_data=True)


def read_docs(source: Doc | DocBin | Iterable[Doc], reading: Reading) -> Iterator[Loaded]:
    """A `DocBin` is training data, and so done. A `Doc` is a pipeline's work, and so a draft."""
    if isinstance(source, DocBin):
        return _read(_unpacked(source), "Doc", reading, is_training_data=True)
    is_one = isinstance(source, Doc) or not isinstance(source, Iterable)
    return _read([source] if is_one else source, "Doc", reading, is_training_data=False)


def _unpacked(packed: DocBin) -> Iterator[Doc]:
    with codecs_looked_up_once():
        yield from packed.get_docs(Vocab())


def _read(
    docs: Iterable[Any], where: str, reading: Reading, is_training_data: bool
) -> Iterator[Loaded]:
    for number, item in enumerate(docs, 1):
        place = f"{where} {number}"
        # `nlp.pipe(..., as_tuples=True)` gives each with its context.
        doc, context = item if isinstance(item, tuple) and len(item) == 2 else (item, {})
        if not isinstance(doc, Doc):
            raise AnnotatorError(f"{place} is {doc!r:.40}, not a spaCy Doc.")
        try:
            record = _record(doc, context if isinstance(context, dict) else {"id": context}, place)
            statuses = [
                STATUSES[STATUSES.index(s)] for s in doc.user_data.get(OURS, {}).get("statuses", ())
            ]
        except MALFORMED as error:
            raise AnnotatorError(f"{place}: its user data cannot be read ({error}).") from error
        # spaCy marks a token that nobody has looked at as missing.
        was_read = doc.has_annotation("ENT_IOB", require_complete=True) or (
            bool(doc.spans) and not doc.has_annotation("ENT_IOB")
        )
        is_done = is_training_data and was_read
        record.status = "done" if is_done else "draft" if record.marks else "open"
        loaded = build(record, reading)
        yield (
            with_statuses(loaded, statuses) if statuses and reading.options.annotations else loaded
        )


def _record(doc: Doc, context: dict[str, Any], place: str) -> Record:
    ours = doc.user_data.get(OURS, {})
    given = dict(_fields(doc.user_data)) | context
    metadata = dict(json.loads(ours["metadata"])) if ours else given
    id_ = PurePosixPath(ours["id"]) if ours else given.get("id")
    record = Record(place, text := text_of(doc), id_, plain(metadata))
    spans = token_spans(doc)
    visible = [None if text[start:end].isspace() else (start, end) for start, end in spans]
    record.tokens = tuple(filter(None, visible))
    if doc.has_annotation("SENT_START"):
        words = (list(filter(None, visible[s.start : s.end])) for s in doc.sents)
        record.ranges = tuple((own[0][0], own[-1][1]) for own in words if own)
    marks = [Mark(span.start, span.label_, (span.start_char, span.end_char)) for span in doc.ents]
    for name, group in doc.spans.items():
        marks += [
            Mark((name, index), span.label_ or name, (span.start_char, span.end_char))
            for index, span in enumerate(group)
        ]
    record.marks, record.links = marks, list(_links(doc.user_data))
    return record


def _fields(user_data: dict[Any, Any]) -> Iterator[tuple[str, Any]]:
    """What the user has put there, directly or as a plain value such as `doc._.pmid`."""
    for key, value in user_data.items():
        match key, value:
            case (str(name), _) | (("._.", name, None, None), str() | int() | float()):
                yield name, value


def _links(user_data: dict[Any, Any]) -> Iterator[Link]:
    if RELATIONS in user_data:
        for link in user_data[RELATIONS]:
            yield Link(link["label"], (SPAN_GROUP, link["source"]), (SPAN_GROUP, link["target"]))
    else:
        for (source, target), scores in user_data.get(TUTORIAL_RELATIONS, {}).items():
            yield from (Link(name, source, target) for name, p in scores.items() if p >= 0.5)
