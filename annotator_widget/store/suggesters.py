"""The user's term lists and stored predictions, and how their suggestions have fared."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping

from sqlalchemy import Connection, select

from annotator_widget.corpus.annotations import Annotations, Span
from annotator_widget.store.bulk import chunks, insert_rows
from annotator_widget.store.sentences import StoredSentence
from annotator_widget.store.tables import (
    documents,
    predictions,
    sentences,
    terms,
    verdicts,
)


def delete_source(connection: Connection, source: str) -> None:
    for table in (terms, predictions, verdicts):
        connection.execute(table.delete().filter_by(source=source))


def insert_terms(connection: Connection, source: str, labels: Mapping[str, str]) -> None:
    rows = ({"words": words, "source": source, "label": labels[words]} for words in sorted(labels))
    insert_rows(connection, terms, rows)


def look_up(connection: Connection, keys: Collection[str]) -> dict[str, dict[str, str]]:
    """By source, the label of each of the keys that it lists."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for some in chunks(keys, 5_000):
        for words, source, label in connection.execute(
            select(terms).where(terms.c.words.in_(some))
        ):
            found[source][words] = label
    return found


def insert_predictions(
    connection: Connection, source: str, found: Iterable[tuple[int, Span, Annotations]]
) -> None:
    """Each is (document id, range, annotations with offsets into the document)."""
    rows = (
        {"document_id": id_, "start": a, "end": b, "source": source, "annotations": own.to_json()}
        for id_, (a, b), own in found
    )
    insert_rows(connection, predictions, rows)


def read_predictions(
    connection: Connection, sentence: StoredSentence
) -> Iterator[tuple[str, Annotations]]:
    query = select(*predictions.c["source", "annotations"]).where(
        predictions.c.document_id == sentence.document_id,
        predictions.c.start < sentence.end,
        predictions.c.end > sentence.start,
    )
    for source, data in connection.execute(query).all():
        yield source, Annotations.from_json(data).by_range([(sentence.start, sentence.end)])[0]


def documents_by_checksum(connection: Connection, checksums: Collection[str]) -> dict[int, str]:
    rows = connection.execute(select(*documents.c["id", "checksum"]))
    return {id_: checksum for id_, checksum in rows if checksum in checksums}


def read_ranges(connection: Connection, document_ids: Iterable[int]) -> dict[int, list[Span]]:
    found: dict[int, list[Span]] = defaultdict(list)
    query = select(*sentences.c["document_id", "start", "end"]).order_by(sentences.c.start)
    for some in chunks(document_ids, 5_000):
        for id_, start, end in connection.execute(query.where(sentences.c.document_id.in_(some))):
            found[id_].append((start, end))
    return found


def places_of(
    connection: Connection, fingerprints: Iterable[int]
) -> Iterator[tuple[int, Span, str]]:
    """(document id, range, text) of the sentences that have these fingerprints."""
    query = select(*sentences.c["document_id", "start", "end", "text"])
    for some in chunks(fingerprints, 5_000):
        rows = connection.execute(query.where(sentences.c.fingerprint.in_(some))).all()
        yield from ((id_, (start, end), text) for id_, start, end, text in rows)


def read_verdicts(
    connection: Connection, keys: Collection[str]
) -> dict[tuple[str, str], tuple[int, int]]:
    """By (words, source), how often a suggestion was shown and how often it was kept."""
    rows = connection.execute(select(verdicts).where(verdicts.c.words.in_(keys)))
    return {(words, source): (shown, kept) for words, source, shown, kept in rows}


def add_verdict(connection: Connection, words: str, source: str, kept: bool) -> None:
    key = {"words": words, "source": source}
    more = {"shown": verdicts.c.shown + 1, "kept": verdicts.c.kept + int(kept)}
    if not connection.execute(verdicts.update().filter_by(**key).values(more)).rowcount:
        connection.execute(verdicts.insert(), key | {"shown": 1, "kept": int(kept)})
