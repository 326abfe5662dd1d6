"""Rows of tokens and tags, as Hugging Face datasets have them."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import PurePosixPath
from typing import Any

from annotator_widget.corpus.documents import STATUSES
from annotator_widget.formats.loaded import Loaded
from annotator_widget.formats.readers.building import (
    Link,
    Record,
    build,
    whole_number,
    with_statuses,
)
from annotator_widget.formats.readers.grids import Row
from annotator_widget.formats.readers.tokens import Tagged, tagged_record
from annotator_widget.formats.readers.values import plain
from annotator_widget.formats.reading import Reading

_TAG_COLUMNS = ("ner_tags", "ner", "tags", "labels")


def is_token_row(row: dict[str, Any]) -> bool:
    tokens = row.get("tokens")
    is_tagged = any(isinstance(row.get(name), list) for name in _TAG_COLUMNS)
    are_words = isinstance(tokens, list) and all(isinstance(token, str) for token in tokens)
    return are_words and (is_tagged or "text" not in row)


def read_token_rows(rows: Iterable[Row], reading: Reading) -> Iterator[Loaded]:
    """Rows that follow one another with the same `document` are the sentences of one."""
    checked = ((place, row, _tagged(row)) for place, row in rows)
    for _, group in groupby(checked, key=lambda one: one[1].get("document") or object()):
        own = list(group)
        place, first, _ = own[0]
        record = tagged_record(place, (tagged for _, _, tagged in own))
        if not record.ranges:
            reading.tally(place, "left out, as it has no tokens")
            continue
        _take_links(record, [row for _, row, _ in own])
        record.id = first.get("id")
        if first.get("document"):
            record.id = PurePosixPath(str(first["document"]))
        record.metadata = _metadata([row for _, row, _ in own])
        if record.status == "open" and reading.options.annotations:
            reading.tally(place, "only its text is read, as it has no 'ner_tags'")
        loaded = build(record, reading)
        statuses = [row.get("status") for _, row, _ in own]
        if reading.options.annotations and all(status in STATUSES for status in statuses):
            loaded = with_statuses(loaded, [STATUSES[STATUSES.index(s)] for s in statuses])
        yield loaded


def _metadata(rows: list[dict[str, Any]]) -> dict[str, Any]:
    """The other fields on which a document's rows agree. Our own export has them as JSON."""
    first = rows[0]
    if first.get("document") and isinstance(first.get("metadata"), str):
        return dict(json.loads(first["metadata"] or "{}"))
    read = ("tokens", _tag_column(first))
    return {
        name: plain(value)
        for name, value in first.items()
        if name not in read and all(row.get(name) == value for row in rows)
    }


def _tag_column(row: dict[str, Any]) -> str:
    return next((name for name in _TAG_COLUMNS if row.get(name)), _TAG_COLUMNS[0])


def _tagged(row: dict[str, Any]) -> Tagged:
    tokens = row["tokens"]
    tags: Any = row.get(_tag_column(row)) or []
    if not isinstance(tokens, list) or not all(isinstance(token, str) for token in tokens):
        raise ValueError("its tokens should be a list of texts")
    if tags and len(tags) != len(tokens):
        raise ValueError(f"it has {len(tokens)} tokens but {len(tags)} tags")
    if not all(isinstance(tag, str) for tag in tags):
        raise ValueError(
            "its tags are not names such as B-Drug. Add the dataset itself, or its Parquet file, "
            "which say what each number stands for"
        )
    return tokens, tags


def _take_links(record: Record, rows: list[dict[str, Any]]) -> None:
    """Our own export gives relations by the index of their entities within the sentence."""
    record.marks = [mark._replace(key=index) for index, mark in enumerate(record.marks)]
    links, before = [], 0
    for row in rows:
        for link in row.get("relations") or ():
            if isinstance(link, dict) and "source" in link:
                ends = (before + whole_number(link[end]) for end in ("source", "target"))
                links.append(Link(link["label"], *ends))
            else:
                # Another dataset's own layout: it is reported as left out.
                links.append(Link("", None, None))
        before += len(row.get("entities") or ())
    record.links = links
