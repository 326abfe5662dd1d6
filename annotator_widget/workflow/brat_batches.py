"""Annotating a batch in brat: writing it out, and taking the corrected files back."""

from __future__ import annotations

import uuid
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sqlalchemy import Connection

from annotator_widget.corpus.annotations import Annotations, Entity, Relation
from annotator_widget.corpus.documents import Document, Status
from annotator_widget.corpus.errors import AnnotatorError
from annotator_widget.formats.brat.collection import Collection
from annotator_widget.formats.excerpts import lined_up
from annotator_widget.formats.loaded import Loaded
from annotator_widget.formats.manifest import Entry, Sent, checksum
from annotator_widget.formats.output import open_output
from annotator_widget.store import batches
from annotator_widget.store.batches import Item, Reason
from annotator_widget.store.sentences import StoredSentence, read_sentences
from annotator_widget.workflow.editing import store_edit
from annotator_widget.workflow.edits import Edit
from annotator_widget.workflow.renewal import claims
from annotator_widget.workflow.reports import Report, counted
from annotator_widget.workflow.screen import Card
from annotator_widget.workflow.sitting import Sitting
from annotator_widget.workflow.workspace import Workspace

# In place of its revision, a sentence has this once a later batch in the folder holds it.
_SENT_AGAIN = -1


def export_batch(workspace: Workspace, folder: Path) -> Report:
    """A document with a line for each unfinished sentence of the batch in hand, or of the next."""
    workspace.background.request()
    workspace.background.wait()
    sitting = Sitting(workspace)
    screen = sitting.screen()
    cards = [card for card in screen.cards if not card.item.finished]
    if not cards:
        raise AnnotatorError("Every sentence is done, so there is no batch to write.")
    sent = tuple(map(_as_sent, cards))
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
        sitting.visit(card.sentence.id, card.item.offer)
    suggestions = sum(one.origin == "suggested" for one in shown)
    return Report(
        f"Wrote {counted(len(cards), 'sentence')} with {counted(suggestions, 'suggestion')} to "
        f"{folder / document.name}.txt. {_next_step(folder)}",
        tuple(f"{folder / name}: left as you edited it" for name in kept),
    )


def _next_step(folder: Path) -> str:
    return f"Correct it in brat, then add {folder} to the project."


def _as_sent(card: Card) -> Sent:
    both = Annotations.joined([card.sentence.annotations, card.item.undecided])
    shown = Annotations.linked(both.entities, both.relations)
    return Sent(card.sentence.id, card.sentence.revision, shown, card.item.offer)


def _versions(sent: Sequence[Sent]) -> list[tuple[int, int]]:
    return [(one.sentence, one.revision) for one in sent]


def _superseded(entry: Entry, ids: set[int]) -> Entry:
    sent = (replace(s, revision=_SENT_AGAIN) if s.sentence in ids else s for s in entry.sent)
    return replace(entry, sent=tuple(sent))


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
            _with_known_ids(returned, Annotations.joined([sent.shown, sentence.annotations])),
            sent.offer,
            client=client,
            seq=(sentence.seq or 0) + 1 if sentence.client == client else 1,
        )
        _store(connection, annotator, sentence, edit)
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
    return claims(annotations), sorted(
        " ".join(one.note.split()) for one in annotations if one.note
    )


def _store(connection: Connection, annotator: str, sentence: StoredSentence, edit: Edit) -> None:
    recent = batches.read_batches(connection, annotator, 2)
    held = ((b, item) for b in recent for item in b.items if item.sentence_id == sentence.id)
    batch, item = next(held, (None, Item(sentence.id, Reason("unknown"))))
    stored = store_edit(connection, annotator, edit, item)
    if batch and stored.item:
        batches.write_item(connection, batch, stored.item)


def _with_known_ids(returned: Annotations, known: Annotations) -> Annotations:
    """Each under the id of what it was made from. brat reuses its own ids, so content decides."""
    free = {entity.id: entity for entity in known.entities}
    matched: dict[str, Entity] = {}
    for is_match in (
        lambda new, old: (new.label, new.spans) == (old.label, old.spans),
        lambda new, old: new.spans == old.spans,
        lambda new, old: new.label == old.label and new.start < old.end and old.start < new.end,
    ):
        for new in returned.entities:
            old = next((old for old in free.values() if is_match(new, old)), None)
            if old and new.id not in matched:
                origin = old.origin if new.claim == old.claim else "edited"
                matched[new.id] = replace(new, id=free.pop(old.id).id, origin=origin)
    entities = {e.id: matched.get(e.id) or replace(e, id=_new_id()) for e in returned.entities}
    links = {link.claim: link for link in known.relations}

    def linked(new: Relation) -> Relation:
        new = replace(new, source=entities[new.source].id, target=entities[new.target].id)
        old = links.pop(new.claim, None)
        return replace(new, id=old.id, origin=old.origin) if old else replace(new, id=_new_id())

    return Annotations(tuple(entities.values()), tuple(map(linked, returned.relations)))


def _new_id() -> str:
    return f"n{uuid.uuid4().hex[:12]}"
