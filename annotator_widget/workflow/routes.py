"""Ways through a project other than the ranked queue: a search, or a list of sentences."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any, get_args

from sqlalchemy import Connection

from annotator_widget.corpus.annotations import Annotations, Origin
from annotator_widget.corpus.documents import STATUSES
from annotator_widget.corpus.errors import AnnotatorError, require_choice
from annotator_widget.store import search
from annotator_widget.store.database import Database
from annotator_widget.store.late import read_late
from annotator_widget.store.pool import find_text
from annotator_widget.store.properties import read_schema
from annotator_widget.store.sentences import existing
from annotator_widget.workflow.late_labels import needing
from annotator_widget.workflow.reports import counted

# One name, or several of which any will do.
Names = str | Iterable[str] | None
_ORIGINS = [origin for origin in get_args(Origin) if origin != "suggested"]
_LONGEST_TEXT = 1_000


@dataclass(frozen=True)
class Search:
    """The sentences for which all that is given holds, in the order of the documents."""

    text: str | None = None
    label: Names = None
    status: Names = None
    flagged: bool | None = None
    origin: Names = None
    document: Names = None
    metadata: Mapping[str, Any] | None = None
    partly_finished: bool = False
    # A label that was added late: the done sentences that probably need it, likeliest first.
    needs: str | None = None
    blind: bool = False

    def __post_init__(self) -> None:
        for name in ("label", "status", "origin", "document"):
            given = getattr(self, name)
            if given is not None:
                several = isinstance(given, Iterable) and not isinstance(given, str)
                names = dict.fromkeys(map(str, given if several else [given]))
                object.__setattr__(self, name, tuple(names))
        if self.text is not None and not (
            isinstance(self.text, str)
            and 0 < len(self.text) <= _LONGEST_TEXT
            and "\0" not in self.text
        ):
            raise AnnotatorError(f"Search for a text of 1 to {_LONGEST_TEXT:,} characters.")
        if not isinstance(self.metadata, Mapping | None):
            raise AnnotatorError("metadata takes a mapping, such as {'year': 2021}.")

    @property
    def title(self) -> str:
        def listed(names: Names) -> str:
            return " or ".join(names or ())

        parts = [
            self.text and f"text “{self.text}”",
            self.label and f"label {listed(self.label)}",
            self.origin and f"origin {listed(self.origin)}",
            self.document and f"document {listed(self.document)}",
            *(f"{key} {value}" for key, value in (self.metadata or {}).items()),
            listed(self.status),
            self.flagged is not None and ("flagged" if self.flagged else "not flagged"),
            self.partly_finished and "the rest of partly finished documents",
            self.needs and f"may need {self.needs}",
        ]
        return ", ".join(str(part) for part in parts if part) or "every sentence"


@dataclass(frozen=True)
class Picks:
    """Sentences by id or by text, in this order."""

    sentences: tuple[int | str, ...]
    blind: bool = False

    @classmethod
    def of(cls, given: Any, blind: bool = False) -> Picks:
        if hasattr(given, "columns"):
            columns = [name for name in ("sentence", "text") if name in given.columns]
            if not columns:
                raise AnnotatorError("The table needs a column named sentence or text.")
            given = given[columns[0]]
        several = isinstance(given, Iterable) and not isinstance(given, str)
        return cls(tuple(given) if several else (given,), blind)


@dataclass
class Route:
    """The sentences that a search or a list came to."""

    # The same for the same request, so that running a cell again goes on where it was.
    key: str
    title: str
    # In order, each with the suggestions that the route has for it.
    sentences: dict[int, Annotations | None] = field(default_factory=dict)
    is_picked: bool = False
    blind: bool = False
    # Those that were done at the start. One that is done later, elsewhere, is passed over.
    done: frozenset[int] = frozenset()


def choose_route(sentences: Any, search: Search) -> Search | Picks | None:
    """What the arguments of `annotate` ask for. None is the ranked queue."""
    is_search = search != Search(blind=search.blind)
    if sentences is not None and is_search:
        raise AnnotatorError("Pass either sentences or a search, not both.")
    if sentences is not None:
        return Picks.of(sentences, search.blind)
    if search.blind and not is_search:
        raise AnnotatorError("`blind` needs sentences or a search. For the queue, set `overlap`.")
    return search if is_search else None


def resolve(database: Database, wanted: Search | Picks) -> Route:
    if isinstance(wanted, Picks):
        with database.reading() as connection:
            ids = dict.fromkeys(_picked(connection, wanted))
        title = counted(len(ids), "picked sentence")
        return Route(_key(list(ids), wanted.blind), title, ids, True, wanted.blind)
    with database.reading() as connection:
        found: dict[int, Annotations | None] = dict.fromkeys(_matches(connection, wanted))
        done = frozenset(search.find_sentences(connection, [search.has_status(["done"])]))
    if wanted.needs:
        found = {id_: own for id_, own in needing(database, wanted.needs).items() if id_ in found}
    title = wanted.title
    short = title if len(title) <= 120 else f"{title[:119]}…"
    return Route(_key(title, wanted.blind), short, found, blind=wanted.blind, done=done)


def _key(*request: object) -> str:
    return hashlib.blake2b(repr(request).encode(), digest_size=8).hexdigest()


def _picked(connection: Connection, picks: Picks) -> list[int]:
    if not picks.sentences:
        raise AnnotatorError("No sentence was picked: the list or table is empty.")
    ids = [
        int(pick) if isinstance(pick, Integral) else find_text(connection, str(pick)) or 0
        for pick in picks.sentences
    ]
    known = existing(connection, (id_ for id_ in ids if 0 < id_ < 2**31))
    for pick, id_ in zip(picks.sentences, ids, strict=True):
        if id_ not in known:
            hint = " To search, pass it as text=." * isinstance(pick, str)
            raise AnnotatorError(
                f"The project has no sentence {pick!r:.80}. `sentences()` lists them.{hint}"
            )
    return ids


def _matches(connection: Connection, wanted: Search) -> list[int]:
    _require_known(connection, wanted)
    which = []
    if wanted.text:
        which.append(search.has_text(connection, wanted.text))
    columns = {"label": wanted.label, "origin": wanted.origin}
    if annotation := {name: [*values] for name, values in columns.items() if values is not None}:
        which.append(search.has_annotation(**annotation))
    if wanted.status is not None:
        which.append(search.has_status([*wanted.status]))
    if wanted.flagged is not None:
        which.append(search.is_flagged(wanted.flagged))
    if wanted.partly_finished:
        which += [search.in_begun_document(), search.has_status(["unfinished"])]
    if wanted.needs:
        which.append(search.has_status(["done"]))
    documents = _documents(connection, wanted)
    left = []
    if documents and not which and not wanted.blind:
        # A document alone means what is left of it, or all of it once it is finished.
        left = search.find_sentences(connection, [search.has_status(["unfinished"])], documents)
    return left or search.find_sentences(connection, which, documents)


def _require_known(connection: Connection, wanted: Search) -> None:
    schema = read_schema(connection)
    labels = [label.name for label in (*schema.entities, *schema.relations)]
    for what, given, choices in (
        ("label", [*(wanted.label or ()), *filter(None, [wanted.needs])], labels),
        ("status", wanted.status or (), (*STATUSES, "unfinished", "disputed")),
        ("origin", wanted.origin or (), _ORIGINS),
    ):
        for value in given:
            require_choice(what, value, choices)
    if wanted.needs and wanted.needs not in read_late(connection):
        raise AnnotatorError(f"No sentence was done before the label {wanted.needs!r} was added.")


def _documents(connection: Connection, wanted: Search) -> set[int] | None:
    ids = search.documents_with(connection, wanted.metadata) if wanted.metadata else None
    if wanted.document is None:
        return ids
    named = search.documents_named(connection, [*wanted.document])
    if unknown := [name for name in wanted.document if name not in named]:
        raise AnnotatorError(
            f"The project has no document {unknown[0]!r:.80}. `sentences()` lists their names."
        )
    return {id_ for id_ in named.values() if ids is None or id_ in ids}
