"""Writing what is done in a project, in any of the formats."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from tqdm import tqdm

from annotator_widget.corpus.documents import Document
from annotator_widget.corpus.errors import require_choice
from annotator_widget.formats.dealing import PARTS, deal
from annotator_widget.formats.excerpts import is_finished, sound_sentences
from annotator_widget.formats.garbage import collecting_seldom
from annotator_widget.formats.manifest import MANIFEST
from annotator_widget.formats.output import open_output
from annotator_widget.formats.writers.job import UNSPLIT, Job, Selection
from annotator_widget.store.bulk import chunks
from annotator_widget.store.documents import read_documents, read_progress
from annotator_widget.store.listings import list_document_ids
from annotator_widget.store.removal import removed_names
from annotator_widget.workflow.reports import Report, counted
from annotator_widget.workflow.workspace import Workspace

# The module in `formats.writers` for each; some are slow to import.
FORMATS = {name: name for name in ("brat", "jsonl", "conll", "spacy", "huggingface")}
FORMATS |= dict.fromkeys(("csv", "xlsx", "parquet"), "tables")
# These keep an imported line that does not fit its text; the others leave its sentence out.
_LOSSLESS = ("brat", "jsonl")
_DOCUMENTS_AT_ONCE = 200


def all_documents(workspace: Workspace, ids: Sequence[int] | None = None) -> Iterator[Document]:
    """Read in small transactions, so that a save never has long to wait."""
    if ids is None:
        with workspace.database.reading() as connection:
            ids = list_document_ids(connection)
    for some in chunks(ids, _DOCUMENTS_AT_ONCE):
        with workspace.database.reading() as connection:
            documents = read_documents(connection, some)
        yield from documents


@collecting_seldom()
def export_project(
    workspace: Workspace,
    folder: Path,
    format_: str,
    whole_documents: bool,
    splits: Sequence[float] | None,
    seed: int,
    quiet: bool,
) -> Report:
    require_choice("format", format_, FORMATS)
    with workspace.database.reading() as connection:
        progress, removed = read_progress(connection), removed_names(connection)
    export = _Export(format_, whole_documents)
    chosen = [row for row in progress if export.takes(row)]
    dealt = [UNSPLIT] * len(chosen)
    if splits is not None:
        dealt = deal([row.checksum for row in chosen], splits, seed)
    parts = [part for part in (*PARTS, UNSPLIT) if part in dealt] or [UNSPLIT]
    writer = import_module(f"annotator_widget.formats.writers.{FORMATS[format_]}")
    bar = tqdm(total=len(chosen), unit=" documents", delay=2, leave=False, disable=quiet)
    with bar, open_output(folder, workspace.id) as output:
        output.schema = workspace.schema
        job = Job(format_, output, output.schema, workspace.language, parts)
        for part in parts:
            ids = [row.id for row, own in zip(chosen, dealt, strict=True) if own == part]
            writer.write(job, part, export.selections(all_documents(workspace, ids), bar))
        outdated = output.finish(
            {*removed, *(r.name for r in progress)} if format_ == "brat" else ()
        )
    told = export.wrote(folder)
    if splits is not None:
        told += f" Documents: {', '.join(f'{dealt.count(part):,} {part}' for part in parts)}."
    if outdated:
        told += (
            f" Removed {len(outdated):,} outdated files of the last export, such as {outdated[-1]}."
        )
    if lost := [counted(number, what) for what, number in job.lost.items() if number]:
        told += f"\nThe format has no place for: {', '.join(lost)}."
    notes = (*export.unsound(progress), *dict.fromkeys(job.notes))
    return Report(told + _unfinished(progress, whole_documents), notes)


class _Export:
    """Which sentences are written."""

    def __init__(self, format_: str, whole_documents: bool) -> None:
        self._is_lossless, self._everything = format_ in _LOSSLESS, whole_documents
        self._counts: Counter[str] = Counter()

    def takes(self, row: Any) -> bool:
        if self._is_lossless and (self._everything or row.done == row.sentences):
            return True
        return bool(row.sentences if self._everything else row.sound)

    def selections(self, documents: Iterator[Document], bar: Any) -> Iterator[Selection]:
        for document in documents:
            if self._is_lossless and (self._everything or is_finished(document)):
                indexes: Sequence[int] = range(len(document.ranges))
            elif self._everything:
                indexes = [i for i in range(len(document.ranges)) if i not in document.incomplete]
            else:
                indexes = sound_sentences(document)
            selection = Selection(document, indexes)
            if selection.is_whole:
                self._counts["whole"] += 1
            elif indexes:
                self._counts.update(excerpts=1, sentences=len(indexes))
            else:
                continue
            bar.update()
            yield selection

    def wrote(self, folder: Path) -> str:
        told = f"Wrote {counted(self._counts['whole'], 'whole document')}"
        if excerpts := self._counts["excerpts"]:
            kind = "sentence" if self._everything else "done sentence"
            told += f", and {counted(self._counts['sentences'], kind)} of {excerpts:,} more"
            told += " as excerpts,"
        return f"{told} to {folder}."

    def unsound(self, progress: Sequence[Any]) -> list[str]:
        return [
            f"{row.name}: left out {row.done - row.sound} of its done sentences, in which an "
            "imported entity does not fit the text. Check and save them"
            for row in progress
            if row.sound < row.done
            and not (self._is_lossless and (self._everything or row.done == row.sentences))
        ]


def _unfinished(progress: Sequence[Any], whole_documents: bool) -> str:
    rows = [row for row in progress if row.done < row.sentences]
    if not rows:
        return ""
    left = counted(sum(row.sentences - row.done for row in rows), "unfinished sentence")
    left += f" in {counted(len(rows), 'document')}"
    disputed = sum(row.disputed for row in rows)
    review = f" Annotators disagree on {disputed:,} of them: see `project.review()`." * bool(
        disputed
    )
    if whole_documents:
        return (
            f"\nThat includes {left}, which may lack annotations; the records or {MANIFEST} "
            f"say which.{review}"
        )
    how = "partly_finished=True" if any(row.done for row in rows) else ""
    return (
        f"\nLeft out: {left}.{review} Finish them with `project.annotate({how})`.\n"
        "`whole_documents=True` (`--whole-documents`) writes them as they are."
    )
