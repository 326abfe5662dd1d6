"""The records of our own JSON Lines export, which come back exactly as they were."""

from __future__ import annotations

from itertools import pairwise
from typing import Any, get_args

from annotator_widget.corpus.annotations import Annotations, Entity, Origin, Relation, Spans
from annotator_widget.corpus.documents import STATUSES, Document
from annotator_widget.corpus.splitting import without_cuts
from annotator_widget.formats.brat.standoff import read_standoff
from annotator_widget.formats.loaded import Exported, Loaded, require_storable
from annotator_widget.formats.placing import links_across_sentences, require_within_limits
from annotator_widget.formats.readers.building import checked_label, whole_number
from annotator_widget.formats.reading import Reading, safe_path


def is_own_record(row: dict[str, Any]) -> bool:
    sentences = row.get("sentences")
    has_statuses = isinstance(sentences, list) and all(
        isinstance(sentence, dict) and "status" in sentence for sentence in sentences
    )
    return has_statuses and {"id", "text", "entities", "relations"} <= row.keys()


def own_document(place: str, row: dict[str, Any], reading: Reading) -> Loaded:
    text, sentences = _text(row["text"], place), row["sentences"]
    name = safe_path(_text(row["id"], place))
    ranges = _spans([(sentence["start"], sentence["end"]) for sentence in sentences], text)
    metadata = dict(row.get("metadata") or {})
    tokens = _spans(row.get("tokens") or (), text)
    if not reading.options.annotations:
        bare = Document(name, text, ranges=ranges, metadata=metadata, tokens=tokens)
        return Loaded(bare.with_status("open"))
    annotations = _annotations(row, text, place)
    if without_cuts(ranges, [(e.start, e.end) for e in annotations.entities]) != ranges:
        raise ValueError("an entity does not lie within one of its sentences")
    if unknown := [s["status"] for s in sentences if s["status"] not in STATUSES]:
        raise ValueError(f"a status is one of {', '.join(STATUSES)}, not {unknown[0]!r:.40}")
    document = Document(
        name,
        text,
        annotations,
        ranges,
        tuple(sentence["status"] for sentence in sentences),
        _text(row.get("brat") or "", place),
        frozenset(index for index, s in enumerate(sentences) if s.get("incomplete")),
        metadata,
        tokens,
        tuple(
            (index, _text(s.get("note") or "", place), bool(s.get("flagged")))
            for index, s in enumerate(sentences)
            if s.get("note") or s.get("flagged")
        ),
    )
    require_within_limits(document, place)
    dependents = (
        *read_standoff(document.standoff, text, {}).dependents(),
        *links_across_sentences(document),
    )
    whole = row.get("excerpt_of")
    return Loaded(document, "", "", dependents, Exported("", str(whole or name), bool(whole)))


def _text(value: object, place: str) -> str:
    if not isinstance(value, str):
        raise ValueError(f"expected a text, not {value!r:.40}")
    require_storable(value, place)
    return value


def _spans(written: Any, text: str) -> Spans:
    spans = tuple((whole_number(start), whole_number(end)) for start, end in written)
    for start, end in spans:
        if not 0 <= start < end <= len(text):
            raise ValueError(f"{start!r:.20}–{end!r:.20} is no span of its {len(text)} characters")
    if any(before[1] > after[0] for before, after in pairwise(spans)):
        raise ValueError("its spans overlap or are out of order")
    return spans


def _annotations(row: dict[str, Any], text: str, place: str) -> Annotations:
    def shared(item: dict[str, Any]) -> dict[str, Any]:
        origin, confidence = item.get("origin", "imported"), item.get("confidence")
        if origin not in get_args(Origin):
            raise ValueError(
                f"an origin is one of {', '.join(get_args(Origin))}, not {origin!r:.40}"
            )
        if not _text(item["id"], place):
            raise ValueError("an annotation has an empty id")
        return {
            "id": item["id"],
            "label": checked_label(item["label"], place),
            "origin": origin,
            "author": _text(item.get("author", ""), place),
            "confidence": None if confidence is None else float(confidence),
            "note": _text(item.get("note", ""), place),
        }

    def entity(item: dict[str, Any]) -> Entity:
        spans = _spans(item.get("spans") or [(item["start"], item["end"])], text)
        attributes = sorted(
            (checked_label(name, place), value is True or checked_label(value, place))
            for name, value in (item.get("attributes") or {}).items()
            if value not in (None, False)
        )
        found = Entity(spans=spans, attributes=tuple(attributes), **shared(item))
        if item.get("text", found.text_in(text)) != found.text_in(text):
            told = f"but the text there is {found.text_in(text)!r:.80}"
            raise ValueError(f"{found.id} quotes {item['text']!r:.80}, {told}")
        return found

    links = [
        Relation(source=r["source"], target=r["target"], **shared(r)) for r in row["relations"]
    ]
    annotations = Annotations.linked(map(entity, row["entities"]), links)
    if len(annotations.relations) < len(links):
        raise ValueError("a relation names an entity that it does not have")
    if len({one.id for one in annotations}) < len(annotations):
        raise ValueError("two of its annotations have the same id")
    return annotations
