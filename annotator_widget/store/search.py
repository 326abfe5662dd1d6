"""Finding sentences. Each condition is on the `sentences` table."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from sqlalchemy import ColumnElement, Connection, Text, cast, exists, or_, select

from annotator_widget.corpus.documents import STATUSES
from annotator_widget.store.annotations import counts_for
from annotator_widget.store.bulk import chunks
from annotator_widget.store.tables import documents, entities, relations, remarks, sentences

Condition = ColumnElement[bool]
UNFINISHED = ("open", "draft", "skipped")
# Spelled out, so that the index of statuses finds the few sentences that can have annotations.
_IS_BEGUN = sentences.c.status.in_(("draft", "done", "skipped"))


def find_sentences(
    connection: Connection,
    which: Iterable[Condition],
    document_ids: Collection[int] | None = None,
    limit: int | None = None,
) -> list[int]:
    """Ids in the order of the documents."""
    query = select(*sentences.c["document_id", "start", "id"]).where(*which).limit(limit)
    queries = [query]
    if document_ids is not None:
        queries = [query.where(sentences.c.document_id.in_(c)) for c in chunks(document_ids, 5_000)]
    # Sorted here: to sort them itself, SQLite would read the table in the order of an index.
    rows = sorted(tuple(row) for some in queries for row in connection.execute(some))
    return [row[2] for row in rows]


def has_text(connection: Connection, text: str) -> Condition:
    """Contains `text`, in any case. Neither database folds the case of every script itself."""
    cases = [{one for one in (c, c.lower(), c.upper()) if len(one) == 1} for c in text]
    if connection.dialect.name == "postgresql":
        classes = (re.escape("".join(sorted(letters))) for letters in cases)
        return sentences.c.text.regexp_match("".join(f"[{letters}]" for letters in classes))
    if all(character.isascii() or len(c) == 1 for character, c in zip(text, cases, strict=True)):
        return sentences.c.text.contains(text, autoescape=True)
    parts = (
        "".join(c) if len(c) == 1 and c.isdisjoint("*?[") else f"[{''.join(c)}]" for c in cases
    )
    return sentences.c.text.bool_op("GLOB")(f"*{''.join(parts)}*")


def has_status(statuses: Collection[str]) -> Condition:
    disputed = [_IS_BEGUN & sentences.c.disputed] if "disputed" in statuses else []
    wanted = {*statuses, *(UNFINISHED if "unfinished" in statuses else ())}
    return or_(sentences.c.status.in_(sorted(wanted & {*STATUSES})), *disputed)


def has_annotation(**wanted: Collection[str]) -> Condition:
    """Has an entity or relation with one of the given values in each column, such as `label`."""
    return _IS_BEGUN & or_(
        *(
            exists().where(counts_for(table), *(table.c[c].in_(v) for c, v in wanted.items()))
            for table in (entities, relations)
        )
    )


def is_flagged(flagged: bool) -> Condition:
    marked = sentences.c.id.in_(select(remarks.c.sentence_id).where(remarks.c.flagged))
    return marked if flagged else ~marked


def in_begun_document() -> Condition:
    done = sentences.alias("done")
    return sentences.c.document_id.in_(select(done.c.document_id).filter_by(status="done"))


def documents_named(connection: Connection, names: Collection[str]) -> dict[str, int]:
    query = select(*documents.c["name", "id"])
    parts = (query.where(documents.c.name.in_(some)) for some in chunks(names, 5_000))
    return {name: id_ for part in parts for name, id_ in connection.execute(part)}


def documents_with(connection: Connection, wanted: Mapping[str, Any]) -> set[int]:
    """Those whose metadata has each value, or one of a list. Values are compared as text."""
    choices = {key: _texts(values) for key, values in wanted.items()}
    written = cast(documents.c.metadata, Text)
    # The database passes over most rows; parsing them all would take several times as long.
    likely = (
        or_(False, *(written.icontains(json.dumps(text)[1:-1], autoescape=True) for text in texts))
        for texts in choices.values()
        if len(texts) < 100
    )
    query = select(*documents.c["id", "metadata"]).where(documents.c.metadata.is_not(None), *likely)
    return {
        id_
        for id_, metadata in connection.execute(query)
        if all(key in metadata and texts & _texts(metadata[key]) for key, texts in choices.items())
    }


def _texts(value: Any) -> set[str]:
    values = value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    return {str(int(v) if isinstance(v, float) and v.is_integer() else v) for v in values}
