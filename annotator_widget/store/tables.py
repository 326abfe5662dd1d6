"""The tables. A change here needs a migration, and a new `REVISION`."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Dialect,
    Float,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
    false,
    text,
)

REVISION = "0001"
metadata = MetaData()
_JSON = JSON(none_as_null=True)


def _required(name: str, kind: Any, *constraints: Any, **options: Any) -> Column[Any]:
    return Column(name, kind, *constraints, nullable=False, **options)


class _Moment(TypeDecorator[datetime]):
    """In UTC on the way in and out: SQLite keeps no time zone, and a server has its own."""

    impl = DateTime(timezone=True)
    cache_ok = True

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and (value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC))


def _moment(name: str) -> Column[Any]:
    return _required(name, _Moment(), default=lambda: datetime.now(UTC))


def _annotation_columns() -> list[Column[Any]]:
    """Annotations belong to a document and an annotator; a sentence finds its own by range."""
    return [
        _required("document_id", Integer, ForeignKey("documents.id"), primary_key=True),
        _required("annotator", Text, primary_key=True),
        _required("id", Text, primary_key=True),
        _required("start", Integer),
        _required("end", Integer),
        _required("label", Text),
        _required("origin", Text),
        _required("author", Text),
        Column("confidence", Float),
        Column("note", Text),
        # What reaches beyond its sentence counts whoever made it, unless it is shelved.
        _required("shelved", Boolean, server_default=false()),
    ]


def _sentence_key() -> Column[Any]:
    key = ForeignKey("sentences.id", ondelete="CASCADE")
    return _required("sentence_id", Integer, key, primary_key=True)


properties = Table(
    "properties",
    metadata,
    _required("name", Text, primary_key=True),
    _required("value", JSON),
)

documents = Table(
    "documents",
    metadata,
    _required("id", Integer, primary_key=True),
    _required("name", Text, unique=True),
    # The name within its source, the file's path and the text's checksum identify a repeat.
    _required("source_name", Text),
    _required("path", Text),
    _required("checksum", Text),
    _moment("added_at"),
    _required("text", Text),
    _required("standoff", Text),
    Column("metadata", _JSON),
    # A source's own token boundaries.
    Column("tokens", _JSON),
    Index("documents_by_source_name", "source_name"),
    Index("documents_by_path", "path"),
)

sentences = Table(
    "sentences",
    metadata,
    _required("id", Integer, primary_key=True),
    _required("document_id", Integer, ForeignKey("documents.id")),
    _required("start", Integer),
    _required("end", Integer),
    # The version that counts for training and export: whose it is, and its status.
    Column("annotator", Text),
    _required("status", Text),
    _required("revision", Integer, default=0),
    # Imported with an entity that does not fit the text: not learned from until it is saved.
    _required("incomplete", Boolean),
    # Annotators' versions differ, and nobody has settled it: not learned from or exported.
    _required("disputed", Boolean, server_default=false()),
    # A hash of the text: it finds identical sentences and gives a fixed random order.
    _required("fingerprint", BigInteger),
    _required("text", Text),
    Index("sentences_by_place", "document_id", "start"),
    Index("sentences_by_fingerprint", "fingerprint", "status"),
    Index("sentences_by_status", "status"),
)

# Each annotator's status for a sentence, and the write that set it. No row means open.
statuses = Table(
    "statuses",
    metadata,
    _required("sentence_id", Integer, ForeignKey("sentences.id"), primary_key=True),
    _required("annotator", Text, primary_key=True),
    _required("status", Text),
    _required("action", Text),
    Column("client", Text),
    Column("seq", Integer),
    _required("revision", Integer, server_default=text("0")),
    # How it stands to the other annotators' versions: see `versions.Role`.
    _required("role", Text, server_default="own"),
    Index("statuses_by_action", "annotator", "action"),
)

entities = Table(
    "entities",
    metadata,
    *_annotation_columns(),
    # Only when discontinuous.
    Column("spans", _JSON),
    Column("attributes", _JSON),
    Index("entities_by_place", "document_id", "start"),
)

# A relation's range covers both its entities.
relations = Table(
    "relations",
    metadata,
    *_annotation_columns(),
    _required("source", Text),
    _required("target", Text),
    Index("relations_by_place", "document_id", "start"),
)

# Imported lines that are not drawn, by the annotation that they refer to.
dependents = Table(
    "dependents",
    metadata,
    _required("document_id", Integer, ForeignKey("documents.id")),
    _required("target", Text),
    _required("line", Text),
    Index("dependents_by_target", "document_id", "target"),
)

batches = Table(
    "batches",
    metadata,
    _required("id", Integer, primary_key=True),
    _required("annotator", Text),
    _required("number", Integer),
    # The search or list that it comes from; empty for the ranked queue.
    _required("lane", Text),
    # The sentence on screen.
    Column("position", Integer, ForeignKey("sentences.id", ondelete="SET NULL")),
    _moment("opened_at"),
    UniqueConstraint("annotator", "number", name="batch_numbers"),
    Index("batches_by_lane", "annotator", "lane", "number"),
)

batch_items = Table(
    "batch_items",
    metadata,
    _required("batch_id", Integer, ForeignKey("batches.id"), primary_key=True),
    _sentence_key(),
    _required("rank", Integer),
    _required("reason", JSON),
    # What was suggested, and what of it is still undecided. Offsets are into the sentence.
    _required("offer", JSON),
    _required("undecided", JSON),
    _required("pinned", Boolean),
    _required("finished", Boolean),
    _required("seconds", Float),
    _required("blind", Boolean),
    _required("reopened", Boolean),
    Index("batch_items_by_sentence", "sentence_id"),
)

# Who has a sentence in hand, and until when, in seconds since 1970.
holds = Table(
    "holds",
    metadata,
    _sentence_key(),
    _required("annotator", Text),
    _required("until", Float),
)

remarks = Table(
    "remarks",
    metadata,
    _sentence_key(),
    _required("note", Text),
    _required("flagged", Boolean),
)

# Changes to many sentences at once, with what it takes to undo them.
steps = Table(
    "steps",
    metadata,
    _required("id", Integer, primary_key=True),
    _required("annotator", Text),
    _required("summary", Text),
    _required("undone", Boolean),
    _required("changes", JSON),
)

# The user's term lists. `words` are a term's folded words, with spaces between.
terms = Table(
    "terms",
    metadata,
    _required("words", Text, primary_key=True),
    _required("source", Text, primary_key=True),
    _required("label", Text),
)

# What the user's own models found in a range of a document. Offsets are into the document.
predictions = Table(
    "predictions",
    metadata,
    _required("document_id", Integer, ForeignKey("documents.id"), primary_key=True),
    _required("start", Integer, primary_key=True),
    _required("source", Text, primary_key=True),
    _required("end", Integer),
    _required("annotations", JSON),
)

# How often a source's suggestion of these words was kept. Empty words: all its suggestions.
verdicts = Table(
    "verdicts",
    metadata,
    _required("words", Text, primary_key=True),
    _required("source", Text, primary_key=True),
    _required("shown", Integer),
    _required("kept", Integer),
)

# Offsets here are into the document, so a row stays true when sentence ranges change.
history = Table(
    "history",
    metadata,
    _required("id", Integer, primary_key=True),
    _required("sentence_id", Integer, ForeignKey("sentences.id"), index=True),
    _required("start", Integer),
    _required("end", Integer),
    _required("annotator", Text),
    _required("action", Text),
    _moment("at"),
    _required("status_before", Text),
    _required("before", JSON),
    _required("after", JSON),
    Column("reason", _JSON),
    Column("mode", Text),
    Column("suggestions", _JSON),
    Column("seconds", Float),
    Column("client", Text),
    Column("seq", Integer),
)
