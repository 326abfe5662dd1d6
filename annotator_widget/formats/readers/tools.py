"""The annotations in a record, as doccano, Label Studio, Prodigy and spaCy's examples have them."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator
from typing import Any

from annotator_widget.corpus.annotations import Span
from annotator_widget.corpus.documents import Status
from annotator_widget.corpus.words import word_spans
from annotator_widget.formats.readers.building import Link, Mark, Record, whole_number
from annotator_widget.formats.reading import Reading

_SPAN_FIELDS = ("spans", "entities", "ents", "label", "labels", "annotations")
_ANNOTATION_FIELDS = (*_SPAN_FIELDS, "relations")
_ADDRESS = re.compile(r"(?:/data/|\w+://)\S+")
_ANSWERS: dict[str, Status] = {"accept": "done", "reject": "open", "ignore": "skipped"}
# In these Prodigy asks about one span, so "accept" says nothing of the rest of the text.
_YES_OR_NO_VIEWS = ("ner", "spans", "classification", "choice", "text")
# Label Studio allows a relation with no label, and Prodigy one between words with none.
_UNNAMED_RELATION, _UNNAMED_ENTITY = "related", "Word"


def fields_of(row: dict[str, Any]) -> dict[str, Any]:
    """A new mapping of the text and what lies beside it, wherever the tool has put them."""
    meta = row.get("meta")
    if _is_task(row):
        return {"id": row.get("id"), **(meta if isinstance(meta, dict) else {}), **row["data"]}
    if isinstance(meta, dict) or isinstance(meta := row.get("metadata"), dict):
        return meta | {name: value for name, value in row.items() if value is not meta}
    return dict(row)


def take_annotations(
    record: Record, row: dict[str, Any], fields: dict[str, Any], reading: Reading
) -> None:
    """Fill in the record, and take out of `fields` what is not metadata."""
    if _is_task(row):
        _label_studio(record, row, reading)
        return
    lists = [name for name, value in fields.items() if isinstance(value, list)]
    if not lists and "_input_hash" not in fields:
        return
    for name in lists:
        if _holds_spans(name, fields[name]) and not _counts_tokens(fields[name], record, fields):
            items = fields.pop(name)
            record.marks = [*record.marks, *(mark for item in items for mark in _marks(item))]
            record.counted_in_browser |= any(
                "start_offset" in item or (isinstance(item, list) and name != "entities")
                for item in items
            )
    if "relations" in lists and all(map(_is_link, fields["relations"])):
        record.links = [_link(item, record, reading) for item in fields.pop("relations")]
    if "_input_hash" in fields or (fields.get("answer") in tuple(_ANSWERS) and lists):
        _prodigy(record, fields, reading)
    if fields.get("Comments") == []:
        del fields["Comments"]


def note_unread(place: str, fields: dict[str, Any], reading: Reading) -> None:
    """Annotations in a layout that we do not know must not go unnoticed."""
    for name in _ANNOTATION_FIELDS if reading.options.annotations else ():
        value = fields.get(name)
        is_nested = isinstance(value, list) and value and isinstance(value[0], list | dict)
        if is_nested or (isinstance(value, str) and value.startswith(("[(", "[[", "[{"))):
            told = "is kept as metadata, as its layout is not one that is read as annotations"
            reading.tally(place, f"{name!r} {told}")


def _is_task(row: dict[str, Any]) -> bool:
    """Label Studio has the text within `data`."""
    return isinstance(row.get("data"), dict) and not isinstance(row.get("text"), str)


def _is_link(item: object) -> bool:
    return isinstance(item, dict) and not item.keys().isdisjoint(("from_id", "source", "head_span"))


def _counts_tokens(items: list[Any], record: Record, fields: dict[str, Any]) -> bool:
    """Whether the offsets fit a list of words, and would cut words if they counted characters."""
    tokens = fields.get("tokens")
    if not isinstance(tokens, list) or not all(isinstance(token, str) for token in tokens):
        return False
    offsets = {offset for item in items for mark in _marks(item) for offset in mark.span}
    edges = {edge for span in word_spans(record.text) for edge in span}
    return not offsets <= edges and max(offsets) <= len(tokens)


def _holds_spans(name: str, items: list[Any]) -> bool:
    if not items:
        return name in _SPAN_FIELDS
    first = items[0]
    if isinstance(first, dict):
        has_start = "start" in first or "start_offset" in first
        return (has_start and name in _SPAN_FIELDS) or ("start" in first and "labels" in first)
    return name in _SPAN_FIELDS and isinstance(first, list)


def _span(start: object, end: object) -> Span:
    return whole_number(start), whole_number(end)


def _marks(item: Any, key: Hashable = None) -> Iterator[Mark]:
    if isinstance(item, list):
        if len(item) < 3:
            raise ValueError(f"expected [start, end, label], not {item!r:.40}")
        yield Mark(None, item[2], _span(*item[:2]))
        return
    if "start_offset" in item:
        span = _span(item["start_offset"], item["end_offset"])
    else:
        span = _span(item["start"], item["end"])
    labels = item["labels"] if "labels" in item else [item.get("label") or item.get("type")]
    if labels == [None]:
        raise ValueError(f"a span has no 'label': {item!r:.80}")
    quoted = item["text"] if isinstance(item.get("text"), str) else None
    for label in labels if isinstance(labels, list) else [labels]:
        if item.get("answer") != "reject":
            yield Mark(key or item.get("id", span), label, span, quoted)


def _link(item: dict[str, Any], record: Record, reading: Reading) -> Link:
    label = item.get("type") or item.get("label") or _UNNAMED_RELATION
    if "from_id" in item:
        return Link(label, item["from_id"], item["to_id"])
    if "source" in item:
        return Link(label, item["source"], item["target"])
    ends = []
    for end in (item["head_span"], item["child_span"]):
        span = _span(end["start"], end["end"])
        same = (m for m in record.marks if m.span == span and end.get("label") in (None, m.label))
        if (mark := next(same, None)) is None:
            mark = Mark(span, end.get("label") or _UNNAMED_ENTITY, span)
            record.marks = [*record.marks, mark]
            if not end.get("label"):
                told = f"a related word with no label is labelled {_UNNAMED_ENTITY}"
                reading.tally(record.place, told)
        ends.append(mark.key)
    return Link(label, *ends)


def _prodigy(record: Record, fields: dict[str, Any], reading: Reading) -> None:
    tokens = [(_span(t["start"], t["end"]), t["text"]) for t in fields.pop("tokens", None) or ()]
    spans = [span for span, word in tokens if word.strip()]
    if spans == sorted(spans) and all(record.text[slice(*span)] == word for span, word in tokens):
        record.tokens = tuple(spans)
    record.status = _ANSWERS.get(fields.pop("answer", ""), "draft" if record.marks else "open")
    if record.status == "open" and record.marks:
        reading.tally(record.place, "its annotations were rejected, so only the text is read")
        record.marks, record.links = (), ()
    if record.status == "done" and fields.get("_view_id") in _YES_OR_NO_VIEWS:
        record.status = "draft" if record.marks else "open"
    for name in ("_input_hash", "_task_hash", "_view_id", "_is_binary"):
        fields.pop(name, None)


def _label_studio(record: Record, task: dict[str, Any], reading: Reading) -> None:
    given = task.get("annotations") or task.get("completions") or []
    submitted = [one for one in given if not one.get("was_cancelled")]
    guessed = [
        p for kind in ("predictions", "drafts") for p in task.get(kind) or () if isinstance(p, dict)
    ]
    if len(submitted) > 1:
        told = "it was annotated more than once; the ground truth or else the last is read"
        reading.tally(record.place, told)
    if submitted:
        record.status = "done"
        chosen = max(reversed(submitted), key=lambda one: bool(one.get("ground_truth")))
    else:
        chosen = guessed[-1] if guessed else {}
        record.status = "skipped" if given else "draft" if chosen.get("result") else "open"
    marks: list[Mark] = []
    links: list[Link] = []
    for result in chosen.get("result") or ():
        if "start" in (value := result.get("value") or {}) and "labels" in value:
            marks += _marks(value, result.get("id"))
        elif result["type"] == "relation":
            ends = (result["from_id"], result["to_id"])
            orders = {"left": [ends[::-1]], "bi": [ends, ends[::-1]]}
            for label in result.get("labels") or [_UNNAMED_RELATION]:
                links += [Link(label, *one) for one in orders.get(result.get("direction"), [ends])]
        else:
            reading.tally(record.place, f"left out a result of the type {result['type']!r:.40}")
            if "start" in value and record.status == "done":
                record.status = "draft"
    if _ADDRESS.fullmatch(record.text) and any(mark.quoted is None for mark in marks):
        raise ValueError("it has the address of its text; put the text itself in its place")
    if not marks and chosen.get("result") and record.status == "done":
        # It was read for something other than entities.
        record.status = "open"
    record.marks, record.links = marks, links
