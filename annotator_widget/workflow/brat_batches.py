"""Annotating a batch in brat: writing it out, and taking the corrected files back."""

from __future__ import annotations

import re
import uuid
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sqlalchemy import Connection

from annotator_widget.corpus.annotations import Annotations
from annotator_widget.corpus.claims import claims, with_ids_of
from annotator_widget.corpus.documents import Document, Status
from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.corpus.schema import Schema
from annotator_widget.formats.brat.collection import Collection
from annotator_widget.formats.excerpts import lined_up
from annotator_widget.formats.loaded import Loaded
from annotator_widget.formats.manifest import MANIFEST, Entry, Sent, checksum
from annotator_widget.formats.output import open_output
from annotator_widget.store import batches
from annotator_widget.store.batches import Item, Reason
from annotator_widget.store.pool import find_text
from annotator_widget.store.sentences import read_sentences
from annotator_widget.workflow.editing import store_edit
from annotator_widget.workflow.edits import A, Edit
from annotator_widget.workflow.reports import Report, counted
from annotator_widget.workflow.sitting import Sitting
from annotator_widget.workflow.workspace import Workspace

# In place of its revision, a sentence has this once a later batch in the folder holds it.
_SENT_AGAIN = -1
_BATCH_NAME = re.compile(r"(?:.*/)?batch-\d{3,}")


def export_batch(workspace: Workspace, folder: Path) -> Report:
    """A document with a line for each unfinished sentence of the batch in hand, or of the next."""
    workspace.background.request()
    workspace.background.wait()
    sitting = Sitting(workspace)
    screen = sitting.screen()
    waiting = [card for card in screen.cards if not card.item.finished]
    cards = [card for card in waiting if not card.sentence.apart]
    if not cards:
        told = "The batch in hand has only second readings, which need the widget."
        raise AnnotatorError(told if waiting else "Every sentence is done: there is no next batch.")
    sent = tuple(Sent(c.sentence.id, c.sentence.revision, c.shown, c.offer) for c in cards)
    text, ranges = lined_up([card.sentence.text for card in cards])
    shown = Annotations.joined(
        one.shown.shifted(start).with_id_prefix(f"{start}-")
        for one, (start, _) in zip(sent, ranges, strict=True)
    )
    with open_output(folder, workspace.id) as output:
        earlier = {name: entry for name, entry in output.earlier.texts.items() if entry.sent}
        for name, entry in earlier.items():
            if _versions(entry.sent) == _versions(sent) and (folder / name).exists():
                return Report(f"{folder / name} is still the batch in hand. {_next_step(folder)}")
        ids = {one.sentence for one in sent}
        output.texts = {name: _superseded(entry, ids) for name, entry in earlier.items()}
        last = max(
            (int(entry.document.rpartition("-")[2]) for entry in earlier.values()), default=0
        )
        document = Document(f"batch-{last + 1:03}", text, shown, ranges).with_status("draft")
        collection = Collection(screen.schema.covering([shown]), output, as_imported=False)
        collection.add_whole(document, sent)
        # In brat, the only way to add a label is to edit these.
        kept = [name for name in ("annotation.conf", "visual.conf") if output.spare_if_edited(name)]
        output.finish()
    for card in cards:
        sitting.visit(card.sentence.id, card.offer)
    suggestions = sum(one.origin == "suggested" for one in shown)
    notes = [f"{folder / name}: left as you edited it" for name in kept]
    if apart := len(waiting) - len(cards):
        notes.append(f"Left {counted(apart, 'second reading')} for the widget")
    return Report(
        f"Wrote {counted(len(cards), 'sentence')} with {counted(suggestions, 'suggestion')} to "
        f"{folder / document.name}.txt. {_next_step(folder)}",
        tuple(notes),
    )


def _next_step(folder: Path) -> str:
    return f"Correct it in brat, then add {folder} to the project."


def _versions(sent: Sequence[Sent]) -> list[tuple[int, int]]:
    return [(one.sentence, one.revision) for one in sent]


def _superseded(entry: Entry, ids: set[int]) -> Entry:
    sent = (replace(s, revision=_SENT_AGAIN) if s.sentence in ids else s for s in entry.sent)
    return replace(entry, sent=tuple(sent))


def refuse_stray_batch(connection: Connection, loaded: Loaded) -> None:
    """Away from its manifest, a batch would be a new document with its suggestions as labels."""
    document = loaded.document
    if loaded.from_standoff and not loaded.exported and _BATCH_NAME.fullmatch(document.name):
        lines = document.text.splitlines()
        if lines and all(find_text(connection, line) for line in lines):
            raise AnnotatorError(
                f"{loaded.path} is a batch of this project, but {MANIFEST} does not list it. Put "
                "its .ann file back in the folder that `batch` wrote, and add that folder. If it "
                "is no batch, rename it."
            )


def take_back(
    connection: Connection, annotator: str, loaded: Loaded, status: Status | None, notes: list[str]
) -> str:
    """Save what was changed, and leave the rest as drafts; `status` replaces both."""
    document, entry = loaded.document, loaded.exported and loaded.exported.batch
    assert entry
    if checksum(document.text.encode()) != entry.sha256:
        raise AnnotatorError(
            f"{loaded.path}: the text has been changed, so its annotations cannot be matched to "
            "the project's sentences. Undo that change; only the .ann file may be edited."
        )
    parts = document.annotations.by_range(entry.ranges)
    if beyond := len(document.annotations) - sum(map(len, parts)) + _unkept_lines(loaded):
        told = "which reach across the batch's sentences or are not entities or relations"
        notes.append(f"{loaded.path}: left out {counted(beyond, 'annotation')}, {told}")
    stored = read_sentences(connection, [sent.sentence for sent in entry.sent])
    client = f"brat {entry.document} {entry.sha256[:16]}"
    counts: Counter[str] = Counter()
    for index, (sent, returned) in enumerate(zip(entry.sent, parts, strict=True)):
        sentence = stored.get(sent.sentence)
        is_changed = _said(returned) != _said(sent.shown)
        if (
            sentence
            and sentence.status == "done"
            and _said(returned) == _said(sentence.annotations)
        ):
            continue
        if (
            sentence is None
            or sentence.text != document.text[slice(*entry.ranges[index])]
            or sent.revision == _SENT_AGAIN
            or (sentence.revision != sent.revision and sentence.client != client)
        ):
            if is_changed:
                why = "it has been edited, removed or put in a later batch since"
                notes.append(f"{loaded.path}, sentence {index + 1}: left out, as {why}")
            continue
        # A line that no longer fits the text may have cost the sentence an entity.
        is_done = (status == "done" if status else is_changed) and index not in document.incomplete
        edit = Edit(
            "save" if is_done else "draft",
            sentence.id,
            _as_edited(returned, Annotations.joined([sent.shown, sentence.annotations])),
            sent.offer,
            client=client,
            seq=(sentence.seq or 0) + 1 if sentence.client == client else 1,
        )
        _store(connection, annotator, edit)
        counts["done" if is_done else "draft"] += 1
    if not counts:
        return f"Nothing is new in {entry.document}."
    told = f"From {entry.document}: {counts['done']:,} done, {counts['draft']:,} draft."
    if counts["draft"] and status is None:
        told += " If the unchanged ones are right, add it again with status='done' (--status done)."
    return told


def _unkept_lines(loaded: Loaded) -> int:
    return len({line for _, line in loaded.dependents if not line.endswith("(across sentences)")})


def _said(annotations: Annotations) -> tuple[object, ...]:
    notes = sorted(" ".join(one.note.split()) for one in annotations if one.note)
    return set(claims(annotations, Schema())), notes


def _store(connection: Connection, annotator: str, edit: Edit) -> None:
    unbatched = (None, Item(edit.sentence_id, Reason("unknown")))
    batch, item = batches.last_with(connection, annotator, edit.sentence_id) or unbatched
    stored = store_edit(connection, annotator, edit, item)
    if batch and stored.item:
        batches.write_item(connection, batch, stored.item)


def _as_edited(returned: Annotations, known: Annotations) -> Annotations:
    """Each under the id of what it was made from. brat reuses its own ids, so content decides."""
    named = with_ids_of(returned, known, f"n{uuid.uuid4().hex[:8]}-")
    untouched = {(one.id, one.claim) for one in known if one.origin == "suggested"}

    def marked(one: A) -> A:
        return replace(one, origin="suggested") if (one.id, one.claim) in untouched else one

    return Annotations(tuple(map(marked, named.entities)), tuple(map(marked, named.relations)))
