"""Labelling the other occurrences of a term, or of a pair of terms, in one step."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from sqlalchemy import Connection

from annotator_widget.corpus.annotations import Annotations, Entity
from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.corpus.schema import Schema
from annotator_widget.corpus.words import word_spans
from annotator_widget.store import search
from annotator_widget.store.annotations import annotation_rows
from annotator_widget.store.bulk import chunks
from annotator_widget.store.holds import held_by_others, in_hand_blind
from annotator_widget.store.late import extend_schema
from annotator_widget.store.properties import read_schema
from annotator_widget.store.rewriting import TABLES, Change
from annotator_widget.store.sentences import StoredSentence, read_sentences
from annotator_widget.store.steps import Step
from annotator_widget.store.versions import seconded, write_version
from annotator_widget.workflow.occurrences import Occurrence, Pattern, labelled, occurrences_in
from annotator_widget.workflow.reports import counted
from annotator_widget.workflow.steps import take_step
from annotator_widget.workflow.workspace import Workspace

MOST_PREVIEWED = 500


@dataclass(frozen=True)
class Preview:
    occurrences: tuple[Occurrence, ...]
    more: bool


def preview(
    workspace: Workspace, annotator: str, pattern: Pattern, limit: int | None = MOST_PREVIEWED
) -> Preview:
    """Where the pattern would change something; done sentences first."""
    with workspace.database.reading() as connection:
        schema, barred = read_schema(connection), _barred(connection, annotator)
        # The longest word of each term, since white space and case may differ.
        words = [max((t[a:b] for a, b in word_spans(t)), key=len) for t, _ in pattern.ends]
        which = [search.has_text(connection, word) for word in words]
    _require_allowed(pattern, schema)

    def occurrences(status: str) -> Iterator[Occurrence]:
        with workspace.database.reading() as connection:
            ids = search.find_sentences(connection, [search.has_status([status]), *which])
        for some in chunks((id_ for id_ in ids if id_ not in barred), 200):
            with workspace.database.reading() as connection:
                found = read_sentences(connection, some)
            for sentence in (found[id_] for id_ in some if id_ in found):
                yield from occurrences_in(sentence, pattern, schema)

    every = chain.from_iterable(map(occurrences, ("done", "unfinished")))
    return Preview(tuple(islice(every, limit)), next(every, None) is not None)


def apply(workspace: Workspace, annotator: str, pattern: Pattern, keys: Collection[str]) -> Step:
    """Label the occurrences with these keys. Done sentences stay done, and no other becomes so."""
    keys = set(keys)
    with workspace.database.writing() as connection:
        schema = read_schema(connection)
        _require_allowed(pattern, schema)
        ids = {int(key.partition(":")[0]) for key in keys} - _barred(connection, annotator)
        changes: list[Change] = []
        counts = []
        for some in chunks(sorted(ids), 500):
            _leave_readings_alone(connection, annotator, some)
            for sentence in read_sentences(connection, some).values():
                ticked = [o for o in occurrences_in(sentence, pattern, schema) if o.key in keys]
                annotations = sentence.annotations
                for occurrence in ticked:
                    annotations = labelled(annotations, pattern, occurrence.spans, annotator)
                changes += _changes(sentence, annotations, annotator)
                counts += [len(ticked)] * bool(ticked)
        if not changes:
            raise AnnotatorError("There is no occurrence left to label.")
        used = Schema(
            [label for _, label in pattern.ends], [pattern.relation] if pattern.relation else []
        )
        example = Annotations((Entity("", pattern.label, ((0, 1),), pattern.attributes),))
        extend_schema(connection, schema.merged(used).covering([example]))
        what = " → ".join(repr(text) for text, _ in pattern.ends)
        summary = (
            f"Labelled {what} as {pattern.relation or pattern.label} "
            f"{counted(sum(counts), 'time')} in {counted(len(counts), 'sentence')}."
        )
        step = take_step(connection, annotator, "everywhere", summary, changes)
    workspace.changed()
    return step


def _barred(connection: Connection, annotator: str) -> set[int]:
    """What a colleague has in hand, and what the annotator is to read blind."""
    return {*held_by_others(connection, annotator), *in_hand_blind(connection, annotator)}


def _require_allowed(pattern: Pattern, schema: Schema) -> None:
    if pattern.relation:
        (_, source), (_, target) = pattern.ends
        if not schema.relation(pattern.relation).allows(source, target):
            raise AnnotatorError(
                f"The schema allows no {pattern.relation} from {source} to {target}."
            )


def _leave_readings_alone(connection: Connection, annotator: str, ids: list[int]) -> None:
    """Where two annotators agree, the change goes into a settled version above theirs."""
    for sentence in read_sentences(connection, seconded(connection, ids)).values():
        if sentence.status == "done" and not sentence.disputed:
            own = sentence.annotations
            write_version(connection, sentence, annotator, own, status="done", action="save")


def _changes(sentence: StoredSentence, after: Annotations, annotator: str) -> Iterator[Change]:
    name = sentence.annotator or annotator
    old, new = (
        annotation_rows(name, sentence.document_id, annotations.shifted(sentence.start))
        for annotations in (sentence.annotations, after)
    )
    for table, old_rows, new_rows in zip(TABLES, old, new, strict=True):
        was, now = ({row["id"]: row for row in rows} for rows in (old_rows, new_rows))
        for id_ in was.keys() | now.keys():
            if was.get(id_) != now.get(id_):
                yield Change(table, was.get(id_), now.get(id_))
