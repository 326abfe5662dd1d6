"""Storing an edit, with its history."""

from __future__ import annotations

from dataclasses import asdict, dataclass, replace

from sqlalchemy import Connection

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.documents import Sentence, Status
from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.corpus.schema import Schema
from annotator_widget.store.batches import Item, Reason
from annotator_widget.store.bulk import chunks
from annotator_widget.store.history import drafter, log_version, version_before_drafts, was_received
from annotator_widget.store.holds import held_by_others
from annotator_widget.store.late import extend_schema
from annotator_widget.store.pool import open_twins
from annotator_widget.store.properties import read_schema
from annotator_widget.store.remarks import Remark, read_remark, write_remark
from annotator_widget.store.sentences import StoredSentence, read_sentences
from annotator_widget.store.versions import read_for, write_version
from annotator_widget.workflow.edits import (
    Edit,
    checked,
    checked_note,
    labels_and_undecided,
    outcomes,
)

_STATUS_AFTER: dict[str, Status] = {
    "draft": "draft",
    "save": "done",
    "skip": "skipped",
    "undo": "done",
}


@dataclass(frozen=True)
class Stored:
    """What came of an edit."""

    # The batch item as it now stands; None if the edit changed nothing.
    item: Item | None = None
    # The sentence had been changed from elsewhere, so the edit went only into the history.
    clashed: bool = False
    # Whether the done sentences are different now.
    affects_models: bool = False
    # For a save: what was saved, its history entry, and how many open sentences are the same.
    content: Sentence | None = None
    history_entry: int = 0
    identical: int = 0


def store_edit(connection: Connection, annotator: str, edit: Edit, item: Item) -> Stored:
    seen = read_for(connection, annotator, [edit.sentence_id], [edit.sentence_id] * item.blind)
    sentence = _required(seen.get(edit.sentence_id))
    if edit.client and was_received(connection, sentence, edit.client, edit.seq or 0):
        return Stored()
    edit = replace(edit, on_screen=checked(edit.on_screen, sentence.text))
    last_saved, saved_status = version_before_drafts(connection, sentence, annotator)
    earlier = Annotations.joined([sentence.annotations, last_saved])
    labels, undecided = labels_and_undecided(edit, earlier, annotator)
    is_same = content_of(labels) == content_of(sentence.annotations)
    seconds = item.seconds + edit.seconds

    def log(action: str) -> int:
        return log_version(
            connection,
            sentence,
            annotator,
            action,
            labels,
            reason=asdict(item.reason),
            mode=edit.mode,
            suggestions=outcomes(edit, sentence.start),
            seconds=seconds,
            client=edit.client,
            seq=edit.seq,
        )

    if sentence.status == "done" and is_same and edit.action != "save":
        finished = item.finished or edit.action == "skip"
        return Stored(replace(item, finished=finished, offer=edit.offer, undecided=undecided))
    is_stale = edit.revision not in (None, sentence.revision) and edit.client != sentence.client
    if is_stale and not is_same:
        log("clash")
        return Stored(clashed=True)

    # Edits that were undone must not cost a done sentence its status.
    is_undone = saved_status == "done" and content_of(labels) == content_of(last_saved)
    action = "undo" if is_undone and edit.action != "save" else edit.action

    schema = read_schema(connection)
    if (wider := schema.merged(Schema().covering([labels]))) != schema:
        extend_schema(connection, wider)
    # Of a run of drafts only the first is logged: it holds the version that they replace.
    goes_on = action == sentence.action == "draft" and drafter(sentence, annotator) in (
        None,
        annotator,
    )
    entry = 0 if goes_on else log(action)
    write_version(
        connection,
        sentence,
        annotator,
        labels,
        status=_STATUS_AFTER[action],
        action=action,
        client=edit.client,
        seq=edit.seq,
    )
    is_draft = edit.action == "draft"
    item = replace(item, pinned=True, finished=not is_draft, seconds=seconds * is_draft)
    item = replace(item, offer=edit.offer, undecided=undecided)
    if edit.action != "save":
        return Stored(item, affects_models=sentence.status == "done" or is_undone)
    return Stored(
        # The offer has had its outcome: a later correction must not count it again.
        replace(item, offer=Annotations()),
        affects_models=True,
        content=Sentence(sentence.text, labels),
        history_entry=entry,
        identical=0 if sentence.apart else len(open_twins(connection, sentence)),
    )


def content_of(annotations: Annotations) -> set[object]:
    """What they say, whoever made them and how."""
    return {(one.id, one.claim, one.note) for one in annotations}


def finish_identical(connection: Connection, annotator: str, sentence_id: int) -> list[int]:
    """Give a done sentence's annotations to the open sentences with the same text."""
    model = require_sentence(connection, sentence_id)
    if model.status != "done" or model.disputed:
        raise AnnotatorError("Save this sentence before finishing the identical ones.")
    held = held_by_others(connection, annotator)
    ids = [id_ for id_ in open_twins(connection, model) if id_ not in held]
    reason = asdict(Reason("identical", f"Finished with sentence {model.id}."))
    accepted = model.annotations.credited(origin="accepted", author=annotator, note="")
    for some in chunks(ids, 500):
        for twin in read_sentences(connection, some).values():
            copied = accepted.with_id_prefix(f"n{twin.id}-")
            log_version(connection, twin, annotator, "save", copied, reason=reason, seconds=0.0)
            write_version(connection, twin, annotator, copied, status="done", action="copy")
    return ids


def store_remark(
    connection: Connection, sentence_id: int, note: str | None, flagged: bool | None
) -> None:
    old = read_remark(connection, require_sentence(connection, sentence_id).id)
    new = Remark(
        old.note if note is None else checked_note(note),
        old.flagged if flagged is None else bool(flagged),
    )
    write_remark(connection, sentence_id, new)


def require_sentence(connection: Connection, sentence_id: int) -> StoredSentence:
    return _required(read_sentences(connection, [sentence_id]).get(sentence_id))


def _required(sentence: StoredSentence | None) -> StoredSentence:
    if sentence is None:
        raise AnnotatorError("This sentence is no longer in the project. Run the cell again.")
    return sentence
