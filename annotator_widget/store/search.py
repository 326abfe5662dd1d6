"""Finding sentences. Each condition is on the `sentences` table."""

from __future__ import annotations

import json
import re
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from sqlalchemy import ColumnElement, Connection, Text, cast, exists, or_, select

from annotator_widget.corpus.documents import STATUSES
from annotator_widget.store.annotations import IS_BEGUN, counts_for
from annotator_widget.store.bulk import chunks, plain_rows
from annotator_widget.store.tables import documents, entities, relations, remarks, sentences

Condition = ColumnElement[bool]
UNFINISHED = ("open", "draft", "skipped")


def find_sentences(
    connection: Connection, which: Iterable[Condition], document_ids: Collection[int] | None = None
) -> list[int]:
    """Ids in the order of the documents."""
    # With + 0, SQLite sorts the matches, and does not read the whole table through an index.
    query = select(sentences.c.id).where(*which)
    query = query.order_by(sentences.c.document_id + 0, sentences.c.start)
    if document_ids is None:
        return [id_ for (id_,) in plain_rows(connection, query)]
    parts = (
        query.where(sentences.c.document_id.in_(c)) for c in chunks(sorted(document_ids), 5_000)
    )
    return [id_ for part in parts for (id_,) in plain_rows(connection, part)]


def has_text(connection: Connection, text: str) -> Condition:
    """Contains `text`, in any case. Neither database folds the case of every script itself."""
    cases = [{one for one in (c, c.lower(), c.upper()) if len(one) == 1} for c in text]
    if connection.dialect.name == "postgresql":
        classes = (re.escape("".join(sorted(letters))) for letters in cases)
        return sentences.c.text.regexp_match("".join(f"[{letters}]" for letters in classes))
    if all(character.isascii() or len(c) == 1 for character, c in zip(text, cases, strict=True)):
        return sentences.c.text.contains(text, autoescape=True)
    # A pattern that starts with one character is found five times as fast as with a choice.
    rest = "".join(map(_glob, cases[1:]))
    return or_(*(sentences.c.text.bool_op("GLOB")(f"*{_glob({c})}{rest}*") for c in cases[0]))


def _glob(letters: set[str]) -> str:
    joined = "".join(sorted(letters))
    return joined if len(letters) == 1 and joined not in "*?[" else f"[{joined}]"


def has_status(statuses: Collection[str]) -> Condition:
    disputed = [IS_BEGUN & sentences.c.disputed] if "disputed" in statuses else []
    wanted = {*statuses, *(UNFINISHED if "unfinished" in statuses else ())}
    return or_(sentences.c.status.in_(sorted(wanted & {*STATUSES})), *disputed)


def has_annotation(**wanted: Collection[str]) -> Condition:
    """Has an entity or relation with one of the given values in each column, such as `label`."""
    return IS_BEGUN & or_(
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
